"""The outside services, one file each."""

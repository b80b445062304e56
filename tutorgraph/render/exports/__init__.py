"""A book or report as one file to hand out."""

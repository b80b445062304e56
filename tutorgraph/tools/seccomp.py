"""A system-call filter that keeps sandboxed code to one process, whose memory limit is then the whole limit.

RLIMIT_NPROC would be simpler, but it does not bind root, which is the usual user in a container.
"""

import errno
import struct

# Processor: its audit code, `clone`, and the calls refused outright: fork and vfork where they exist, then those
# that hold memory outside the address space (memfd_create, shmget, msgget, semget), then the keyring's three.
CALLS = {
    "x86_64": (0xC000003E, 56, (57, 58, 319, 29, 68, 64, 248, 249, 250)),
    "aarch64": (0xC00000B7, 220, (279, 194, 186, 190, 217, 218, 219)),
}
FIRST_NEW_CALL = 425  # io_uring, clone3 and later ones; the C library falls back when they seem to be missing
CLONE_THREAD = 0x10000
LOAD, IF_EQUAL, IF_AT_LEAST, IF_SET, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
NUMBER, PROCESSOR, FIRST_ARGUMENT = 0, 4, 16
ALLOW, REFUSE, UNKNOWN = 0x7FFF0000, 0x50000 | errno.EPERM, 0x50000 | errno.ENOSYS


def one_process_filter(machine: str) -> bytes:
    """Classic BPF: each step is (operation, steps to skip if true, steps to skip if false, operand)."""
    processor, clone, refused = CALLS[machine]
    steps = [(LOAD, 0, 0, PROCESSOR), (IF_EQUAL, 1, 0, processor), (RETURN, 0, 0, REFUSE)]
    steps += [(LOAD, 0, 0, NUMBER), (IF_AT_LEAST, 0, 1, FIRST_NEW_CALL), (RETURN, 0, 0, UNKNOWN)]
    for call in refused:
        steps += [(IF_EQUAL, 0, 1, call), (RETURN, 0, 0, REFUSE)]
    steps += [(IF_EQUAL, 0, 3, clone), (LOAD, 0, 0, FIRST_ARGUMENT), (IF_SET, 1, 0, CLONE_THREAD)]
    steps += [(RETURN, 0, 0, REFUSE), (RETURN, 0, 0, ALLOW)]
    return b"".join(struct.pack("HBBI", *step) for step in steps)

"""The process in which parsers run. A request is a line of JSON and then the file's bytes; a reply is a line of JSON.

An error that no reader expects ends the process, as a crash in native code would, and costs only that file.
"""

import faulthandler
import gc
import json
import os
import signal
import sys
from pathlib import Path

from tutorgraph.sources.formats import parse
from tutorgraph.sources.limits import MAX_PARSER_MEMORY, is_worker, restart_watchdog
from tutorgraph.sources.parts import SourceFile, Unreadable
from tutorgraph.sources.selection import Selection


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for a reply
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to every process on the console
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # and systemd stops every process of a service; the parent decides
    sys.setrecursionlimit(10_000)  # old web pages nest deeply, by never closing a tag
    gc.set_threshold(100_000)  # a parser makes many small objects and few cycles
    limit_memory()
    is_worker.set()
    while line := sys.stdin.buffer.readline():
        request = json.loads(line)
        request |= {key: Path(request[key]) for key in ("folder", "top") if request[key]}
        request["data"] = sys.stdin.buffer.read(request["data"])
        upload = SourceFile(**request | {"selection": Selection(**request["selection"])})
        restart_watchdog(len(upload.data))
        try:
            reply = vars(parse(upload))
        except Unreadable as error:
            reply = {"reason": str(error)}
        faulthandler.cancel_dump_traceback_later()
        replies.write(json.dumps(reply, default=vars).encode() + b"\n")
        replies.flush()


def limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        if most == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_PARSER_MEMORY, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


if __name__ == "__main__":
    serve()

"""Reading a file in another process, so that a parser which hangs or crashes costs only that file."""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import IO, Any, Self, cast

from tutorgraph.sources.chunking import cut_passages
from tutorgraph.sources.formats import check_suffix
from tutorgraph.sources.limits import MAX_FILE_BYTES, TIMEOUT_VARIABLE, patience, worker_environment
from tutorgraph.sources.parts import Reading, SourceFile, Unreadable
from tutorgraph.sources.records import passage_from, source_from
from tutorgraph.state.passages import Passage, Source

__all__ = ["Crashed", "ParserProcess", "Unreadable", "check_size", "read_bytes", "read_markdown"]

# A fresh interpreter, since multiprocessing would rerun the script that embeds us, and forking is unsafe in threads.
WORKER = [sys.executable, "-P", "-m", "tutorgraph.sources.worker"]


class Crashed(Unreadable):
    """The parser died or ran out of time."""


class ParserProcess:
    """One worker process, started when first needed and again after it dies. For one thread at a time."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def read(self, upload: SourceFile) -> Reading:
        check_suffix(upload.suffix)
        check_size(len(upload.data))
        patience()
        request = vars(upload) | {"data": len(upload.data), "selection": vars(upload.selection)}
        reply = self.exchange(json.dumps(request, default=str).encode() + b"\n", upload.data)
        if "reason" in reply:
            raise Unreadable(reply["reason"])
        passages = [passage_from(fields) for fields in reply["passages"]]
        return Reading(source_from(reply["source"]), passages, reply["note"], reply["linked"])

    def exchange(self, *request: bytes) -> Any:
        process = self.process or self.start()
        requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        with suppress(OSError):  # it has died, which the missing reply shows
            requests.writelines(request)
            requests.flush()
        line = replies.readline()
        if line.endswith(b"\n"):
            return json.loads(line)
        process.wait()
        self.log.seek(0)
        said = self.log.read().decode(errors="replace").strip()
        self.stop()
        if "Timeout (" in said:
            raise Crashed(f"reading it timed out; save a fresh copy, or allow more seconds in {TIMEOUT_VARIABLE}")
        cause = said.rpartition("\n")[2][:200] if "Traceback" in said else f"exit code {process.returncode}"
        raise Crashed(f"its parser crashed ({cause}); the file may be damaged, so save a fresh copy")

    def start(self) -> subprocess.Popen[bytes]:
        self.log = self.resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        # In its own session, since a signal to our process group is no fault of the file. It ends when its input does.
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            WORKER, stdin=pipe, stdout=pipe, stderr=self.log, env=worker_environment(), start_new_session=True
        )
        self.process = self.resources.enter_context(process)
        return self.process

    def kill(self) -> None:
        """May be called from another thread, to end a read."""
        if process := self.process:
            process.kill()

    def stop(self) -> None:
        self.kill()
        self.process = None
        with suppress(OSError):  # bytes still waiting for a pipe that has closed
            self.resources.close()


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB; split it")
    if not size:
        raise Unreadable("it is empty")


def read_bytes(data: bytes, source: str, suffix: str) -> tuple[Source, list[Passage]]:
    with ParserProcess() as parser:
        reading = parser.read(SourceFile(data, suffix.lower()))
    return replace(reading.source, source=source), [replace(passage, source=source) for passage in reading.passages]


def read_markdown(text: str, source: str, page: int | None = None) -> list[Passage]:
    """For text that is already in memory, such as a retriever's; it is parsed in this process."""
    from tutorgraph.sources.readers.markdown import markdown_draft

    parts = markdown_draft(text.replace("\r\n", "\n"), SourceFile(b"", ".md")).parts
    return cut_passages([replace(part, page=page) for part in parts], source)

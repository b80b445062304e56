"""The scripted model behind the meter, and the command line run against it."""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen


def options(description: str, needs_meter: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=lambda text: Path(text).resolve(), required=True, help="holds corpora/")
    if needs_meter:
        parser.add_argument("--meter", type=Path, required=True, help="the provider meter, meter.py")
    return parser


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(*command: object, **popen):
    """Starts a server on a free port, which it gives once the server listens."""
    port = free_port()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*map(str, command), "--port", str(port)], **quiet, **popen) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@dataclass
class Ran:
    result: dict
    seconds: float
    cpu_seconds: float
    megabytes: float


@dataclass
class Rig:
    folder: Path
    url: str

    @property
    def environment(self) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("TUTORGRAPH_", "OPENAI_"))}
        return kept | {"TUTORGRAPH_HOME": str(self.folder / "home")}

    @property
    def model(self) -> list[str]:
        return ["--model", "scripted", "--base-url", f"{self.url}/v1"]

    def run(self, *command: object) -> Ran:
        began = time.monotonic()
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            [sys.executable, *map(str, command)], cwd=self.folder, env=self.environment, **pipes
        ) as child:
            printed = child.stdout.read()
            *_, used = os.wait4(child.pid, 0)
        result = json.loads(printed) if printed[:1] in (b"{", b"[") else {}
        return Ran(result, time.monotonic() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)

    def cli(self, *arguments: object, expect: str | None = None) -> Ran:
        ran = self.run("-m", "tutorgraph", *arguments, "--json")
        if expect and ran.result.get("status") != expect:
            raise SystemExit(f"{arguments} did not end {expect}: {ran.result}")
        return ran

    def meter(self, page: str = "report"):
        with urlopen(f"{self.url}/{page}", data=b"" if page == "reset" else None) as reply:
            return json.load(reply)

    def take_reading(self) -> dict:
        report = self.meter()
        self.meter("reset")
        return report

    def document(self, out: str, kind: str = "book") -> dict:
        return json.loads((self.folder / out / f"{kind}.json").read_text(encoding="utf-8"))


@contextmanager
def rig(meter: Path | None, *meter_options: object):
    """A new home and a new meter; with no meter, the model answers at once."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(serving(sys.executable, "-m", "benchmarks.scripted_model"))
        if meter:
            url = stack.enter_context(serving(sys.executable, meter, "--upstream", f"{url}/v1", *meter_options))
        yield Rig(folder, url)


def blocks(document: dict) -> list[dict]:
    return [block for c in document["chapters"] if c["content_type"] != "overview" for block in c["blocks"]]


def print_table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)

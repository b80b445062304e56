"""Live progress on standard error: a line for each thing that is done and, on a terminal, a bar beneath them."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from tutorgraph.checkpoints.threads import Thread, save_thread
from tutorgraph.cli.console import harmless, one_line, say


class Progress:
    def __init__(self, thread: Thread, said: set[str]) -> None:
        self.thread, self.said = thread, said
        self.phase = "starting"
        self.chapters = 0
        self.chapters_ready = 0
        # Blocks or topics, as far as this process has heard of them.
        self.planned = 0
        self.begun: set[str] = set()
        self.ended: set[str] = set()
        self.bar: Any = start_bar() if sys.stderr.isatty() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.bar:
            with suppress(OSError):  # the terminal was closed
                self.bar.stop()

    def show(self, event: dict[str, Any]) -> None:
        self.count(event)
        if line := self.describe(event):
            say(line)
        if self.bar:
            total = max(self.planned, len(self.begun | self.ended))
            counted = f" {len(self.ended)}/{total}" if total else ""
            description = harmless(f"{self.thread.id}: {self.phase}{counted}")
            self.bar.update(0, description=description, completed=len(self.ended), total=total or None)

    def count(self, event: dict[str, Any]) -> None:
        part = f"{event.get('chapter')}/{event.get('block') or event.get('topic')}"
        match event.get("event"):
            case "phase" if event["phase"] != self.phase:
                self.phase, self.planned, self.begun, self.ended = event["phase"], 0, set(), set()
            case "writing_started":
                self.chapters = event["chapters"]
                if event["out_dir"] and event["out_dir"] != self.thread.out_dir:
                    self.thread.out_dir = event["out_dir"]
                    save_thread(self.thread)
            case "chapter_planned":
                self.planned += event["blocks"]
            case "chapter_ready":
                self.chapters_ready += 1
            case "block_started" | "topic_started":
                self.begun.add(part)
            case "block_ready" | "block_failed" | "topic_completed" | "topic_failed":
                self.ended.add(part)

    def describe(self, event: dict[str, Any]) -> str | None:
        title = one_line(event.get("title", ""))
        match event.get("event"):
            case "phase":
                return f"[{self.thread.id}] {event['phase'].replace('_', ' ')}"
            case "warning" if event["message"] not in self.said:
                self.said.add(event["message"])
                return f"Warning: {event['message']}"
            case "update_planned":
                return f"\n{event['summary']}\n"
            case "exploration_ready":
                return f"  {len(event['queries'])} searches found {event['passages']} passages"
            case "spine_round":
                issues = "".join(f"\n    - {one_line(issue, 110)}" for issue in event["issues"])
                return f"  round {event['round']}: {event['step']}{issues}"
            case "writing_started" if event["out_dir"]:
                return f"  chapters can be read as they finish, in {Path(event['out_dir']) / 'index.html'}"
            case "chapter_ready":
                return f"  ready{f' ({self.chapters_ready}/{self.chapters})' if self.chapters else ''}: {title}"
            case "topic_started" | "topic_completed" | "topic_failed" | "topic_appended" | "topic_refused":
                return f"  {event['event'].replace('_', ' ')}: {title}"
            case "tool_call":
                found = (
                    f"failed: {one_line(event['error'], 110)}" if event["error"] else f"{event['passages']} passages"
                )
                return f'    {event["tool"]} "{one_line(event["query"], 60)}": {found}'
        return None


def start_bar() -> Any:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.SpinnerColumn("line"),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
    )
    bar.add_task("starting", total=None)
    bar.start()
    return bar

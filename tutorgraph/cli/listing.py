"""`runs`, `show` and `delete`."""

import argparse
import json
from contextlib import closing, suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from tutorgraph.checkpoints.housekeeping import erase
from tutorgraph.checkpoints.journal import Journal
from tutorgraph.checkpoints.locks import locked, truthful
from tutorgraph.checkpoints.threads import Thread, all_threads, find_thread
from tutorgraph.cli.console import Result, one_line, table
from tutorgraph.cli.outcome import file_to_open, next_step, run_json, usage_by_stage, usage_table, waiting_for
from tutorgraph.errors import InputError
from tutorgraph.updates.versions import list_versions

Json = dict[str, Any]


def runs(arguments: argparse.Namespace) -> Result:
    threads = [truthful(thread) for thread in all_threads()]
    rows = [["THREAD", "KIND", "STATUS", "LAST ACTIVE", "TITLE"]]
    for thread in threads:
        status = f"waiting ({kind})" if (kind := waiting_for(thread)) else thread.status
        rows.append([thread.id, thread.kind, status, local_time(thread.updated), one_line(thread.title, 50)])
    text = table(rows) if threads else "There are no threads yet. Start one with `tutorgraph book FOLDER`."
    return [listed(thread) for thread in threads], text, 0


def listed(thread: Thread) -> Json:
    return {
        "thread_id": thread.id,
        "kind": thread.kind,
        "status": thread.status,
        "waiting_for": waiting_for(thread),
        "title": thread.title,
        "model": thread.settings.get("model"),
        "out_dir": thread.out_dir,
        "created": thread.created,
        "updated": thread.updated,
    }


def delete(arguments: argparse.Namespace) -> Result:
    thread = find_thread(arguments.thread)
    with locked(thread):
        erase(thread)
    kept = f" Its output stays in {thread.out_dir}." if thread.out_dir else ""
    return {"thread_id": thread.id, "deleted": True, "out_dir": thread.out_dir}, f"Deleted {thread.id}.{kept}", 0


def show(arguments: argparse.Namespace) -> Result:
    thread = truthful(find_thread(arguments.thread))
    stages, document = usage_by_stage(thread), latest_document(thread)
    if (arguments.chapter, arguments.block) != (None, None):
        return block_to_edit(document, arguments.chapter, arguments.block)
    chapters = contents(document)
    value = listed(thread) | run_json(thread, stages)
    value |= {"settings": thread.settings, "chapters": chapters, "gaps": gaps(chapters, document)}
    value["versions"] = versions(thread)
    value["usage_by_stage"] = {stage: asdict(usage) for stage, usage in stages.items()}
    settings = [
        [name.replace("_", " "), str(setting)] for name, setting in ({"model": "none"} | thread.settings).items()
    ]
    parts = [
        f"{thread.title}\n" + table([["thread", thread.id], ["status", thread.status], *settings]),
        "\n".join(map(chapter_lines, chapters)),
        bullets("Gaps", value["gaps"]),
        version_table(value["versions"], thread),
        bullets("Warnings", thread.warnings),
        usage_table(stages) if stages else "",
        value["summary"],
        "" if thread.status in ("complete", "running") else next_step(thread),
        file_to_open(thread),
    ]
    return value, "\n\n".join(filter(None, parts)), 0


def block_to_edit(document: Json, chapter: int | None, number: int | None) -> Result:
    from tutorgraph.blocks.registry import BLOCK_TYPES
    from tutorgraph.cli.editable import as_yaml

    chapters = [one["blocks"] for one in document.get("chapters", []) if one["content_type"] != "overview"]
    if not (block := dict(enumerate(dict(enumerate(chapters, 1)).get(chapter or 0, []), 1)).get(number or 0)):
        raise InputError("There is no such block. Give --chapter and --block as `tutorgraph show THREAD` numbers them.")
    if not block.get("data"):
        return block["markdown"], block["markdown"], 0
    data = BLOCK_TYPES[block["type"]].model_validate(block["data"]).as_reply()
    return data, as_yaml("block", data).removesuffix("\n"), 0


def versions(thread: Thread) -> list[Json]:
    with closing(Journal(thread.run_id)) as journal:
        listed = list_versions(journal)
    return [entry | {"current": entry["number"] == thread.version} for entry in listed]


def version_table(listed: list[Json], thread: Thread) -> str:
    rows = [["VERSION", "MADE", "BY", "CHAPTERS"]]
    for entry in listed:
        number = f"{entry['number']}{' (current)' * entry['current']}"
        rows.append([number, local_time(entry["time"]), entry["made_by"], str(entry["chapters"])])
    return f"{table(rows)}\nBring one back with: tutorgraph restore {thread.id} --to N" if listed[1:] else ""


def local_time(stamp: str) -> str:
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M")


def latest_document(thread: Thread) -> Json:
    """While chapters are being written, the published file is ahead of the thread's top checkpoint."""
    if thread.out_dir and not thread.finished:
        with suppress(OSError, ValueError):
            return dict(json.loads((Path(thread.out_dir) / f"{thread.product}.json").read_text(encoding="utf-8")))
    if not thread.finished:
        return {}
    from tutorgraph.checkpoints.savers import stored_document

    return stored_document(thread) or {}


def contents(document: Json) -> list[Json]:
    """Numbered as `revise` counts: from 1, and without the overview, which code makes."""
    chapters = [chapter for chapter in document.get("chapters", []) if chapter["content_type"] != "overview"]
    return [
        {
            "number": number,
            "title": chapter["title"],
            "blocks": [
                {"number": place, **{key: block[key] for key in ("id", "type", "title", "status", "origin")}}
                for place, block in enumerate(chapter["blocks"], 1)
            ],
        }
        for number, chapter in enumerate(chapters, 1)
    ]


def gaps(chapters: list[Json], document: Json) -> list[str]:
    return [
        f"chapter {chapter['number']}, block {block['number']} ({block['type']}) {block['title']}".rstrip()
        for chapter in chapters
        for block in chapter["blocks"]
        if block["status"] == "failed"
    ] + [
        f"topic {topic['title']}: {topic['problem']}"
        for topic in document.get("topics", [])
        if topic["status"] == "failed"
    ]


def chapter_lines(chapter: Json) -> str:
    lines = [f"Chapter {chapter['number']}: {one_line(chapter['title'])}"]
    for block in chapter["blocks"]:
        note = f" [{block['status']}]" if block["status"] != "ready" else " [yours]" * (block["origin"] == "user")
        lines.append(f"  {block['number']:>2}  {block['type']:<12} {one_line(block['title'], 55)}{note}".rstrip())
    return "\n".join(lines)


def bullets(heading: str, items: list[str]) -> str:
    return "\n  - ".join([f"{heading}:", *items]) if items else ""

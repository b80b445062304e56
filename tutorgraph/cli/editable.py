"""Plans and blocks as short, commented YAML for a person to edit."""

from typing import Any

import yaml

CHAPTER_KEYS = ("id", "title", "summary", "sources")
CHAPTERS = """\
Reorder, rename, add or delete chapters. A new one needs only a title.
Keep each id: what is not shown here is kept by it.
sources: the files that a chapter draws on; file#heading names part of one.
A chapter also takes objectives, covers and content_type (theory, derivation, history, practice or concept)."""
COMMENTS = {
    "proposal": "Change any value. Delete a file from the list to keep it out of the book.",
    "spine": CHAPTERS,
    "update": f"{CHAPTERS}\nA chapter that keeps its id and its sources is not written again.",
    "outline": "Reorder, reword, add or delete topics. A new one needs only a title.",
    "block": "Change, add or delete entries, then pass this file to `tutorgraph revise --text`.\n"
    "[^...] is a citation, which stays on what you leave as it is.",
}


class Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    def represent_on_one_line(self, items: tuple[str, ...]) -> yaml.SequenceNode:
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)


Dumper.add_representer(tuple, Dumper.represent_on_one_line)


def as_yaml(kind: str, value: Any) -> str:
    comments = COMMENTS[kind].splitlines()
    if kind in ("spine", "update"):
        chapters = [one | {"sources": tuple(one["sources"])} for one in value["chapters"]]
        chapters = [{key: one[key] for key in CHAPTER_KEYS if one.get(key)} for one in chapters]
        # A thread that was waiting before plans had ids keeps nothing by id, so it shows everything.
        value = {"title": value["title"], "chapters": chapters} if all("id" in one for one in chapters) else value
    if kind == "block" and "questions" in value:
        comments.append("answer counts a question's options from 0.")
    text = yaml.dump(value, Dumper=Dumper, allow_unicode=True, sort_keys=False, width=1_000_000)
    return "".join(f"# {line}\n" for line in comments) + text

"""What happened to the sources' passages since a document was finished."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher

GROWTH_BYTES = 150  # a passage that gained this much, about 25 words, holds new material, whether or not it was cited
Sizes = dict[str, int]  # a source's passages in reading order, with their bytes


@dataclass
class Differences:
    gone: set[str] = field(default_factory=set)
    came: set[str] = field(default_factory=set)
    moved: set[str] = field(default_factory=set)  # cited passages whose headings or pictures have changed
    edited: set[str] = field(default_factory=set)  # files
    successors: dict[str, list[str]] = field(default_factory=dict)  # what an edited passage became
    added: dict[str, list[str]] = field(default_factory=dict)  # new material, with its file's passages nearest first
    new_sources: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def sizes(listing: str) -> Sizes:
    return {key: int(size) for key, _, size in (entry.rpartition(":") for entry in listing.split())}


def differences(known: Mapping[str, str], present: Mapping[str, str]) -> Differences:
    before, after = ({name: sizes(listing) for name, listing in side.items()} for side in (known, present))
    old_home = {key: name for name, passages in before.items() for key in passages}
    keys = {key for passages in after.values() for key in passages}
    found = Differences(gone=old_home.keys() - keys, came=keys - old_home.keys())
    lost = dict.fromkeys(name for name in before if name not in after)
    for name, passages in after.items():
        shared = Counter(old_home[key] for key in passages if old_home.get(key) in lost)
        origin = name if name in before else shared.most_common(1)[0][0] if shared else None
        if origin is None:
            if passages.keys() - old_home.keys():
                found.new_sources.append(name)
                found.notes.append(f"Added: {name}")
            continue
        if origin != name:
            del lost[origin]
            found.renamed[origin] = name
            found.notes.append(f"Renamed: {origin} to {name}")
        if list(passages) != list(before[origin]):
            found.edited.add(name)
            found.notes.append(f"Edited: {name}")
            trace_edits(before[origin], passages, old_home, found)
    found.notes += [f"Deleted: {name}" for name in lost]
    return found


def trace_edits(before: Sizes, after: Sizes, old_home: Mapping[str, str], found: Differences) -> None:
    old, new = list(before), list(after)
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        went = [key for key in old[start:end] if key in found.gone]
        came = [key for key in new[new_start:new_end] if key not in old_home]
        # Like for like when the counts agree; otherwise the cuts moved, and any of them may hold the old words.
        pairs = zip(went, ([key] for key in came), strict=True) if len(went) == len(came) else ((k, came) for k in went)
        found.successors |= dict(pairs)
        if not went or sum(after[key] for key in came) - sum(before[key] for key in went) >= GROWTH_BYTES:
            nearest = [*went, *reversed(old[max(0, start - 5) : start]), *old[end : end + 5]]
            found.added |= dict.fromkeys(came, nearest)

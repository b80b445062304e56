"""Joins or divides the author's chapters until there are as many as were asked for. Their order never changes."""

from collections import Counter
from itertools import accumulate

from tutorgraph.extractive.outline import Unit, joined, split_at_headings
from tutorgraph.extractive.titles import joint_title
from tutorgraph.render.labels import label


def resized(units: list[Unit], count: int, language: str) -> list[Unit]:
    """The longest chapters are given the most parts. A passage is never cut, so there may be fewer."""
    if count <= len(units):
        groups = even_groups(units, count)
        return [joined(run, joint_title([unit.title for unit in run], language)) for run in groups]
    shares = dict.fromkeys(units, 1)
    for _ in range(count - len(units)):
        if roomy := [unit for unit in units if shares[unit] < len(unit.passages)]:
            shares[max(roomy, key=lambda unit: unit.words / shares[unit])] += 1
    return [part for unit in units for part in divided(unit, shares[unit], language)]


def divided(unit: Unit, count: int, language: str) -> list[Unit]:
    if count == 1:
        return [unit]
    parts = unit.members or split_at_headings(unit)
    if not parts[1:]:
        parts = [Unit(unit.title, [passage], unit.source) for passage in unit.passages]
    return resized(parts, count, language)


def even_groups(units: list[Unit], count: int) -> list[list[Unit]]:
    """Cut the list into runs of about the same number of words."""
    totals, groups, start = [0, *accumulate(unit.words for unit in units)], [], 0
    for left in range(count, 0, -1):
        target = totals[start] + (totals[-1] - totals[start]) / left
        _, end = min((abs(totals[end] - target), -end) for end in range(start + 1, len(units) - left + 2))
        groups.append(units[start:-end])
        start = -end
    return groups


def distinct_titles(units: list[Unit], language: str) -> list[str]:
    """Chapters of the same title are numbered."""
    counts, seen, titles = Counter(unit.title for unit in units), Counter[str](), []
    for unit in units:
        seen[unit.title] += 1
        numbered = label(language, "edition_part", title=unit.title, number=seen[unit.title])
        titles.append(numbered if counts[unit.title] > 1 else unit.title)
    return titles

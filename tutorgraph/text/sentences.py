"""Where sentences begin and end. In doubt two sentences stay together, since half of one can say the opposite."""

import re

from tutorgraph.text.prose import mask

LONGEST_ROW = 2000  # characters; a table's row is one unit, however many sentences it holds
MARKS = r"(?:(?:[ ]|\n)?\[[\w^][\w.,; -]*\](?![(:]))*"
SENTENCE_END = re.compile(
    rf"""(?P<stop>[.!?])["”’')*_]*{MARKS}(?=\s+(?P<next>[^\sa-z]))
      |[。！？][”’」）]*(?:\*++(?![^\W_]))?{MARKS}
      |\n(?=\s*\n|\s*(?:[-*+]\ |[>|\#]|\d+[.)]\ ))
      |(?P<heading>^\#+\ .*)""",
    re.VERBOSE | re.MULTILINE,
)
# Initials, short titles such as Mt and Mrs, a list's number, and the longer abbreviations of scholarly prose.
ABBREVIATION = re.compile(
    r"(?:(?<![\w$`])(?:[A-Z][a-z]{0,2}|(?:[a-zA-Z]\.)+[a-z]|al|vs|cf|ca|viz|incl|approx|resp|esp|bzw|vgl|sog|[fF]igs?|eqs?"
    r"|Prof|Capt|Corp|Dept|Univ|Sept|Chap|Sect|Mme|Mlle)|(?:^|\n)[ >]*\d{1,3})\Z"
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence, heading, list item or table row, with the marks that follow it."""
    masked = mask(text)
    ends = [match.end() for match in SENTENCE_END.finditer(masked) if is_an_end(match)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = masked[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(stripped)))
    return spans


def is_an_end(match: re.Match[str]) -> bool:
    text, start = match.string, match.start()
    if match["heading"] or match[0] == "\n":
        return True
    if text.startswith("|", text.rfind("\n", max(0, start - LONGEST_ROW), start) + 1):
        return False
    if match["stop"] != "." or match[0].endswith("]") or text.endswith("]", 0, start):
        return True
    return not (match["next"].isdigit() or ABBREVIATION.search(text, max(0, start - 12), start))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]

"""Where sentences begin and end."""

import re

# Code and formulas are matched first, so that a full stop inside them ends nothing.
SENTENCE_END = re.compile(
    r"""(?=[`$.!?。！？\nA-Zeivc])  # where anything below can start, which spares trying it all at every letter
    (?:(?P<atom>`[^`\n]+`|\$\$[^$]+\$\$|\$(?=\S)[^$\n]{1,400}(?<=\S)\$(?!\d)
        |\b(?:e\.g|i\.e|et\ al|vs|cf|Fig|Eq|Sec|Dr|Mr|Mrs|Ms|Prof|St|No|[A-Z])\.(?!\s*\[))
      |(?:[.!?]["”’')*_]*(?:\ ?\[[\w^][\w.,;\ -]*\](?!\())*(?=\s+[^\sa-z]|\s*$)
        |[。！？][”’」）]*(?:\*++(?![^\W_]))?(?:\ ?\[[\w^][\w.,;\ -]*\](?!\())*
        |\n(?=\s*\n|\s*(?:[-*+>|\#]|\d+[.)]\ ))))""",
    re.VERBOSE,
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence, list item or table row, with the citation marks that follow it."""
    ends = [match.end() for match in SENTENCE_END.finditer(text) if not match["atom"]]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(stripped)))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]

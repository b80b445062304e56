"""Measures of text that hold for spaced and unspaced scripts alike."""

import hashlib
import re
from functools import cache, lru_cache
from typing import Any

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
CJK_CHARACTER = re.compile(f"[{CJK}]")
WORD = re.compile(rf"[^\W{CJK}]+(?:['’-][^\W{CJK}]+)*")
SPACED_WORD = re.compile(r"\w+(?:['’-]\w+)*")  # the same, and faster, where there is no CJK
CHARACTERS_PER_WORD = 1.6  # a Chinese translation has about this many characters for each English word
UNSPACED = ("zh", "ja", "ko")  # lengths in these are given in characters
DETECTED_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "pl", "cs", "tr", "ru", "uk", "ar", "hi", "vi"]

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


@lru_cache(maxsize=4096)  # a passage or a draft is measured by step after step
def count_words(text: str) -> int:
    """Length in English words, or their equivalent."""
    if not CJK_CHARACTER.search(text):
        return len(SPACED_WORD.findall(text))
    return len(WORD.findall(text)) + round(len(CJK_CHARACTER.findall(text)) / CHARACTERS_PER_WORD)


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer: four characters, or one CJK character."""
    wide = 0 if text.isascii() else len(CJK_CHARACTER.findall(text))
    return wide + (len(text) - wide + 3) // 4


def digest(*parts: object, length: int = 12) -> str:
    joined = "\x1f".join(map(str, parts))
    return hashlib.sha256(joined.encode(errors="replace")).hexdigest()[:length]


def slug(text: str, length: int = 60) -> str:
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-")[:length].rstrip("-")


def detect_language(text: str) -> str | None:
    """A two-letter code, or None when the text is too short to tell."""
    sample = text[:3000]
    wide, words = "".join(CJK_CHARACTER.findall(sample)), WORD.findall(sample.lower())
    if len(wide) > len(words):
        if re.search("[\uac00-\ud7af]", wide):
            return "ko"
        return "ja" if len(re.findall("[\u3040-\u30ff]", wide)) > len(wide) / 20 else "zh"
    # These words settle most English without the half second that the classifier takes to load.
    if sum(word in ("the", "and", "that", "with", "what", "how", "why", "does") for word in words) > len(words) / 20:
        return "en"
    if len(words) < 3:
        return None
    language, confidence = language_classifier().classify(sample)
    return str(language) if confidence > 0.9 else None


@cache
def language_classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    classifier.set_languages(DETECTED_LANGUAGES)
    return classifier

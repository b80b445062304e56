"""Which language a text is in."""

import re
from functools import cache
from typing import Any

from tutorgraph.text.measures import CJK_CHARACTER, WORD

DETECTED_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "pl", "cs", "tr", "ru", "uk", "ar", "hi", "vi"]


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

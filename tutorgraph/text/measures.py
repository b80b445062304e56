"""Measures of text that hold for spaced and unspaced scripts alike."""

import re
from functools import lru_cache

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
CJK_CHARACTER = re.compile(f"[{CJK}]")
WORD = re.compile(rf"[^\W{CJK}]+(?:['’-][^\W{CJK}]+)*")
SPACED_WORD = re.compile(r"\w+(?:['’-]\w+)*")  # the same, and faster, where there is no CJK
CHARACTERS_PER_WORD = 1.6  # a Chinese translation has about this many characters for each English word
UNSPACED = ("zh", "ja", "ko")  # lengths in these are given in characters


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

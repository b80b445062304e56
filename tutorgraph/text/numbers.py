"""The numbers that a text states, however they are written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
WORDS = {word: value for value, word in enumerate(f"{UNITS} seventeen eighteen nineteen".split())}
WORDS |= {word: value for value, word in enumerate(ORDINALS.split())}
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
WORDS |= {word: 10 * value for value, word in enumerate(TENS, start=2)} | {"twice": 2, "both": 2, "dozen": 12}
SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "bn": 1e9}
SCALES |= {"十": 10, "百": 1e2, "千": 1e3, "万": 1e4, "百万": 1e6, "千万": 1e7, "亿": 1e8, "万亿": 1e12}
HANZI = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
NUMBER = re.compile(
    rf"""(?:(?P<minus>(?<![^\s(=$为是])[-−])?(?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?
             |(?P<comma>(?<![\d,(\[{{])\d+,\d\d?(?![\d,)\]]))|\d+(?:\.\d+)?|(?<![\w.])\.\d+)
           |\b(?:(?P<tens>{"|".join(TENS)})[- ])?(?P<word>{"|".join(WORDS)})\b)
         (?:\ ?(?P<scale>{"|".join(sorted(SCALES, key=len, reverse=True))})(?![a-rt-z克米]))?
       |(?P<hanzi>[{"".join(HANZI)}十][{"".join(HANZI)}十百千万亿]*)""",
    re.VERBOSE,
)
# 一 is also the article, and 十分 means "very": a Chinese numeral asserts a count only before a unit.
COUNTED = re.compile("[个年月日天倍次层种类位名人元米维条项章步岁%]")


class Number(NamedTuple):
    value: float
    unscaled: float  # the 2 of "2 million", which is all that a table or a range may say
    sure: bool  # "one", "two" and "first" are as often figures of speech
    start: int
    end: int

    def agrees_with(self, other: "Number") -> bool:
        one_is_bare = self.value == self.unscaled or other.value == other.unscaled
        return self.value == other.value or (one_is_bare and self.unscaled == other.unscaled)


def numbers(text: str) -> Iterator[Number]:
    """The text must be in lower case."""
    for match in NUMBER.finditer(text):
        if hanzi := match["hanzi"]:
            value = chinese_value(hanzi)
            sure = value > 2 and bool(COUNTED.match(text, match.end()) or text.endswith("百分之", 0, match.start()))
        elif word := match["word"]:
            value = WORDS[word] + WORDS.get(match["tens"], 0)
            sure = value > 2 and word not in ORDINALS.split()
        else:
            value, sure = (
                float(match["digits"].replace(",", "." if match["comma"] else "")) * (-1 if match["minus"] else 1),
                True,
            )
        yield Number(round(value * SCALES.get(match["scale"], 1), 9), value, sure, *match.span())


def chinese_value(numeral: str) -> float:
    if all(character in HANZI for character in numeral):  # digit by digit, as years are
        return float("".join(str(HANZI[character]) for character in numeral))
    total = group = digit = 0.0
    for character in numeral:
        if character in HANZI:
            digit = HANZI[character]
        elif character in "万亿":
            scale, group = SCALES[character], group + digit
            total = (total + group) * scale if total < scale else total + group * scale
            group = digit = 0
        else:
            group, digit = group + (digit or 1) * SCALES[character], 0
    return total + group + digit

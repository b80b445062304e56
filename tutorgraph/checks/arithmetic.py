"""Recomputing the sums that a sentence states, in text or in LaTeX. Anything but plain arithmetic is the judge's."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from tutorgraph.render.expressions import evaluate, parse
from tutorgraph.text.prose import mask, verbatim_spans

NUMBER = r"\d+(?:\.\d+)?"
SPELLINGS = [
    (r"\\(?:left|right|[bB]igg?[lr]?)\b|\\[,;!: ]|[&~]|\\displaystyle|\\boxed|\\mathbf", ""),
    (
        r"\\?\$(?=\d)|\*\*(?!\d)|(?<=\s)\*\*",
        "",
    ),
    (r"(?<![\d.,])\d{1,3}(?:(?:,|\{,\}|[\u202f\u2009])\d{3})+(?!\d)", lambda found: re.sub(r"\D", "", found[0])),
    (r"\\times|\\cdot|[×·⋅]|(?<=\d) x (?=\d)", "*"),
    (r"\\sqrt\[(\d)\]\{([^{}]*)\}", r"((\2)^(1/\1))"),
    (r"\\div|÷", "/"),
    (r"−|(?<= )–(?= )", "-"),
    (r"\\approx|\\simeq", "≈"),
    (r"\\%", "%"),
    (r"[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: f"^({found[0].translate(str.maketrans('⁻⁰¹²³⁴⁵⁶⁷⁸⁹', '-0123456789'))})"),
]
GROUP = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}|(\\sqrt|\^)\{([^{}]*)\}")
OPERAND = rf"(?:-?(?:√?\( ?-?)*{NUMBER}%?(?: ?\)%?)*)"
SUM = rf"{OPERAND}(?: ?[-+*/^] ?{OPERAND})*"
CHAIN = re.compile(rf"{SUM}(?: ?[=≈] ?{SUM})+")
# A chain that goes on to the left or right is only a part of some larger expression.
CONTINUES_LEFT = re.compile(
    r"(?:[-+*/^_%{}|)\]<>√!]|\\[a-zA-Z]+|\b(?:of|log|ln|sin|cos|tan|plus|minus|times)|\d[,.:]?) *$|[A-Za-zα-ω(\\]$"
)
CONTINUES_RIGHT = re.compile(r" *(?:[-+*/^_!({\[]|[,.:]\d|\d|\\(?!text|mathrm|q?quad|end|\\))|[A-Za-zα-ω]")
UNIT = re.compile(r" *(?:\\text|\\mathrm|[A-Za-zµμ°\u4e00-\u9fff])")
OTHER_ARITHMETIC = re.compile(
    r"\bp?mod|binary|base[- ]\d|hexadecimal|octal|boolean|\bXOR\b|GF\(|进制|模\s?\d|同余", re.I
)
CONVERSIONS = (1e3, 1e6, 1e9, 1024, 1024**2, 60, 3600)


def wrong_sum(sentence: str) -> str | None:
    """Return the first stated result that does not follow within the rounding shown, with what it should be."""
    if not re.search(r"[=≈]|\\approx", sentence) or OTHER_ARITHMETIC.search(sentence):
        return None
    for text in stretches(sentence):
        for chain in CHAIN.finditer(text):
            parts = re.split(r" ?([=≈]) ?", chain[0])
            sides, signs = parts[::2], parts[1::2]
            first = 1 if CONTINUES_LEFT.search(text, 0, chain.start()) else 0
            last = len(sides) - bool(CONTINUES_RIGHT.match(text, chain.end()))
            for place, (left, right) in list(enumerate(pairwise(sides)))[first : last - 1]:
                has_unit = place == len(signs) - 1 and bool(UNIT.match(text, chain.end()))
                if (due := mismatch(left, right, signs[place] == "≈", has_unit)) is not None:
                    return f"{left} is {due:.6g}, not {right}"
    return None


def stretches(sentence: str) -> Iterator[str]:
    """Yield the sentence's prose and each line of its formulas, in one spelling."""
    formulas = [sentence[start:end].strip("$") for start, end, kind in verbatim_spans(sentence) if "math" in kind]
    for text in [re.sub(r"\${2,}", "_", mask(sentence)), *(re.sub(r"^\\[(\[]|\\[)\]]$", "", one) for one in formulas)]:
        text = re.sub(r"\\\\\s*&?\s*(?==|\\approx)", " ", text)  # an aligned line that goes on from the last
        for pattern, new in SPELLINGS:
            text = re.sub(pattern, new, text)  # type: ignore[call-overload]
        while (flat := GROUP.sub(flattened, text)) != text:
            text = flat
        yield " ".join(text.split())


def flattened(group: re.Match[str]) -> str:
    return f"(({group[1]})/({group[2]}))" if group[3] is None else f"{'^' if group[3] == '^' else '√'}({group[4]})"


def value(side: str) -> float:
    try:
        return evaluate(parse(re.sub(rf"({NUMBER})%", r"(\1/100)", side).replace("√", "sqrt"), []), {})
    except ValueError:
        return math.nan


def mismatch(left: str, right: str, is_rough: bool, has_unit: bool) -> float | None:
    """Return the value of the left side, if the right side cannot be that."""
    due, stated = value(left), value(right)
    is_sum = any(not re.fullmatch(rf"-?{NUMBER}%?", side) for side in (left, right))
    if not (is_sum and math.isfinite(due) and math.isfinite(stated)):
        return None
    slack = (
        rounding(left)
        + rounding(right, is_result=due != round(due) or is_rough or "^" in right)
        + abs(due) * (0.05 * is_rough + 1e-9)
    )
    scales = [1.0, *([100.0] if "%" in left + right or has_unit else []), *(CONVERSIONS if has_unit else ())]
    agrees = any(abs(due * factor - stated) <= slack for scale in scales for factor in (scale, 1 / scale))
    return None if agrees else due


def rounding(side: str, is_result: bool = False) -> float:
    """Return how far the value moves if its numbers were rounded. Short ones are exact, except in a result."""
    found = list(re.finditer(NUMBER, side))
    moved = 0.0
    for number in found:
        decimals, digits = len(number[0].partition(".")[2]), len(number[0].replace(".", "").lstrip("0"))
        is_stated = is_result and number is found[0] and (len(found) == 1 or "*10^" in side.replace(" ", ""))
        if is_stated or (decimals and (digits > 2 or decimals > 1)):
            nudged = float(number[0]) + 10.0**-decimals * (0.999 if is_stated else 0.5)  # a result may be cut short
            moved += abs(value(f"{side[: number.start()]}{nudged:.12f}{side[number.end() :]}") - value(side))
    return moved

"""The numeric answer of an exercise: computed by code, and looked for in the worked solution."""

import math
import re
from collections.abc import Iterator

from tutorgraph.checks.arithmetic import SUM, stretches, value
from tutorgraph.render.expressions import evaluate, parse
from tutorgraph.text.numbers import numbers
from tutorgraph.tools.sandbox import run_python

MOST_VALUES = 24
DRIFT = 0.005  # what rounding along the way may cost a result
ROUGHEST = 0.05  # a result that is rounded further than this is another number


def compute(calculation: str) -> list[float]:
    """Return the value of an expression, or the numbers that a program prints. ValueError says why there are none."""
    if "print(" not in calculation:
        values = [evaluate(parse(one, []), {}) for one in calculation.split(";") if one.strip()]
    elif (execution := run_python(calculation)).status != "ran":
        raise ValueError(execution.reason)
    else:
        try:
            values = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", execution.output)]
        except ValueError:
            raise ValueError("it must print numbers and nothing else.") from None
    if not (0 < len(values) <= MOST_VALUES and all(map(math.isfinite, values))):
        raise ValueError(f"it must give from 1 to {MOST_VALUES} finite numbers.")
    return [float(f"{one:.15g}") + 0.0 for one in values]


def stated_values(markdown: str) -> Iterator[float]:
    """Yield each number, and the value of each fraction or power that is left as it stands."""
    for text in stretches(markdown.replace("`", "")):  # a result may be set as code
        for number in numbers(text.lower()):
            yield from (number.value, number.unscaled)
        for found in re.finditer(SUM, text):
            if not text[found.end() :].lstrip().startswith(("=", "≈")):
                yield value(found[0])


def is_rounding_of(stated: float, due: float) -> bool:
    if due.is_integer() and abs(due) < 1e4:  # a count or a year is exact
        return math.isclose(stated, due, abs_tol=1e-9)
    if not math.isclose(stated, due, rel_tol=ROUGHEST, abs_tol=1e-300):
        return False
    digits = len(f"{abs(stated):.11e}".partition("e")[0].replace(".", "").rstrip("0"))
    has_drifted = not due.is_integer() and math.isclose(stated, due, rel_tol=DRIFT)
    return has_drifted or math.isclose(stated, float(f"{due:.{digits}g}"))


def reaches(solution: str, values: list[float]) -> bool:
    stated = list(stated_values(solution))
    return all(any(is_rounding_of(one, due) for one in stated) for due in values)


def result_text(due: float) -> str:
    """Whole numbers in full, and others to four or more figures, with a sign where that rounds them."""
    figures = max(4, len(f"{abs(due):.0f}")) if abs(due) < 1e15 else 4
    if math.isclose(float(f"{due:.6g}"), due, rel_tol=1e-12):
        figures = max(figures, 6)
    text = f"{due:.{figures}g}"
    sign = "" if math.isclose(float(text), due, rel_tol=1e-12) else "≈ "
    mantissa, _, exponent = text.partition("e")
    return sign + (rf"${mantissa} \times 10^{{{int(exponent)}}}$" if exponent else text.replace("-", "−"))

"""A model's arithmetic, parsed into a tree of plain data. Python and the page each walk the tree; neither runs text."""

import ast
import math
import operator
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from tutorgraph.state.drawings import Plot

Tree = float | str | list[Any]  # a number, a variable, or [operation, *operands]
MAX_LENGTH = 300
SAMPLES = 200
NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
CONSTANTS = {"pi": math.pi, "e": math.e}
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%"}
FUNCTIONS: tuple[str, ...] = ("sin", "cos", "tan", "exp", "log", "sqrt", "tanh", "abs", "min", "max")
FUNCTIONS += ("asin", "acos", "atan", "log2", "log10", "cbrt", "floor", "ceil")
OPERATIONS: dict[str, Callable[..., float]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow},
    **{"%": operator.mod, "abs": abs, "min": min, "max": max},
    **{name: getattr(math, name) for name in FUNCTIONS if hasattr(math, name)},
}


def check_plot(plot: Plot) -> list[str]:
    """What is wrong with the plot, in words for the model that wrote it."""
    names = [slider.name for slider in plot.sliders]
    problems = [] if 0 < plot.x_max - plot.x_min < math.inf else ["x_min must be less than x_max."]
    for slider in plot.sliders:
        if not NAME.fullmatch(slider.name) or slider.name in ("x", *FUNCTIONS) or names.count(slider.name) > 1:
            problems.append(f"Slider name {slider.name!r} must be one word, used once, and neither x nor a function.")
        if not (slider.min <= slider.value <= slider.max and slider.min < slider.max):
            problems.append(f"Slider {slider.name!r} needs min < max, and a value between them.")
    for curve in plot.curves:
        try:
            tree = parse(curve.expression, ["x", *names])
        except ValueError as error:
            problems.append(f"Expression {curve.expression!r}: {error}")
            continue
        if sum(math.isfinite(y) for _, y in sample(tree, plot)) < SAMPLES / 10:
            problems.append(f"Expression {curve.expression!r} has no finite value for most x in the range.")
    used = {name for curve in plot.curves for name in NAME.findall(curve.expression)}
    return problems or [f"Slider {name!r} appears in no expression." for name in names if name not in used]


def parse(expression: str, variables: Collection[str]) -> Tree:
    if len(expression) > MAX_LENGTH:
        raise ValueError(f"it is longer than {MAX_LENGTH} characters.")
    # Names are swapped for numbered ones, so that a slider may be called lambda.
    names = NAME.findall(expression)
    text = NAME.sub(lambda name: f" v{names.index(name[0])}", " ".join(expression.split())).replace("^", "**")

    def convert(node: ast.expr) -> Tree:
        match node:
            case ast.Constant(value=int() | float() as value) if abs(value) < 1e300:
                return float(value)
            case ast.Name(id=alias):
                name = names[int(alias[1:])]
                if name not in variables and name not in CONSTANTS:
                    raise ValueError(f"{name!r} is not one of {', '.join([*variables, *CONSTANTS])}.")
                return name if name in variables else CONSTANTS[name]
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign):
                return ["-" if isinstance(sign, ast.USub) else "+", 0.0, convert(node.operand)]
            case ast.BinOp(op=operation) if type(operation) in SIGNS:
                return [SIGNS[type(operation)], convert(node.left), convert(node.right)]
            case ast.Call(func=ast.Name(id=alias), keywords=[]) if (name := names[int(alias[1:])]) in FUNCTIONS:
                several = name in ("min", "max")
                if not node.args or (len(node.args) > 1) != several:
                    raise ValueError(f"{name} takes {'two or more arguments' if several else 'one argument'}.")
                return [name, *map(convert, node.args)]
        raise ValueError(f"use only numbers, names, + - * / ^ % and the functions {', '.join(FUNCTIONS)}.")

    try:
        return convert(ast.parse(text.strip(), mode="eval").body)
    except SyntaxError:
        raise ValueError("it is not plain arithmetic. Write every product with *, and leave out 'y ='.") from None


def evaluate(tree: Tree, values: Mapping[str, float]) -> float:
    """NaN where the expression is undefined."""
    if not isinstance(tree, list):
        return values[tree] if isinstance(tree, str) else tree
    operands = [evaluate(operand, values) for operand in tree[1:]]
    try:
        return math.nan if any(map(math.isnan, operands)) else float(OPERATIONS[tree[0]](*operands))
    except (ArithmeticError, ValueError):
        return math.nan


def sample(tree: Tree, plot: Plot, moved: Mapping[str, float] | None = None) -> list[tuple[float, float]]:
    """The curve's points, with the sliders where they start unless they are `moved`."""
    values = {slider.name: slider.value for slider in plot.sliders} | dict(moved or {})
    xs = (plot.x_min + (plot.x_max - plot.x_min) * step / SAMPLES for step in range(SAMPLES + 1))
    return [(x, evaluate(tree, values | {"x": x})) for x in xs]

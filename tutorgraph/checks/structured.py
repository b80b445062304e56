"""Rules for the blocks that a model gives as JSON. Each raises BadReply, so that the block alone is redone."""

import random
import re
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

from rapidfuzz import fuzz

from tutorgraph.errors import BadReply
from tutorgraph.render.expressions import check_plot
from tutorgraph.render.figures import figure_svg
from tutorgraph.state.blocks import Animation, Cards, Figure, Interactive, Quiz
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Json

DEPENDS_ON_ORDER = re.compile(r"\b(?:all|none|both) of the above\b|以上(?:都|均|皆)", re.IGNORECASE)
OPTION_LETTER = re.compile(r"\(?[A-Fa-f][.)、．] *")


def alike(one: str, other: str) -> bool:
    """Two questions that differ in their numbers are two exercises."""
    same_numbers = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    return same_numbers and fuzz.token_sort_ratio(one.casefold(), other.casefold()) >= 92


def same_question(one: Json, other: Json) -> bool:
    if one["question"].casefold() == other["question"].casefold():
        return True
    answers = (item["options"][item["answer"]] for item in (one, other))
    return alike(one["question"], other["question"]) and alike(*answers)


def check_quiz(quiz: Quiz) -> None:
    for number, item in enumerate(quiz.questions, 1):
        if all(OPTION_LETTER.match(option) for option in item.options):
            item.options = [OPTION_LETTER.sub("", option, count=1) or option for option in item.options]
        if not 0 <= item.answer < len(item.options):
            raise BadReply(f'Question {number} has no right answer: "answer" counts its options from 0.')
        if len({option.casefold().strip(" .。") for option in item.options}) < len(item.options):
            raise BadReply(f"Question {number} has the same option twice.")
        if any(map(DEPENDS_ON_ORDER.search, item.options)):
            raise BadReply(f"Question {number} has an option that depends on the others' order.")
    if any(same_question(one.dump(), other.dump()) for one, other in combinations(quiz.questions, 2)):
        raise BadReply("Two questions ask the same thing. Make each test a different idea.")


def check_cards(cards: Cards) -> None:
    if len({card.front.casefold() for card in cards.cards}) < len(cards.cards):
        raise BadReply("Two cards have the same front. Give each a different idea.")


def check_figure(figure: Figure) -> None:
    chart = figure.chart
    if figure.kind == "chart" and (not chart or any(len(series.values) != len(chart.x) for series in chart.series)):
        raise BadReply('A chart needs "chart", with one value in each series for each x.')
    if figure.kind == "comparison" and (len(figure.rows) < 2 or len({len(row) for row in figure.rows}) > 1):
        raise BadReply('A comparison needs "rows": a header and at least one row, all of the same length.')
    if figure.kind in ("diagram", "mindmap") and not figure.links:
        raise BadReply(f'A {figure.kind} needs "links".')
    try:
        figure_svg(figure)
    except ValueError as error:
        raise BadReply(f"The figure cannot be drawn: {error}") from None


def check_animation(animation: Animation) -> None:
    animation.video = None  # only we name files
    for step in animation.steps:
        step.formula = step.formula.strip().strip("$")
    if not any(step.formula or step.links for step in animation.steps):
        raise BadReply('The steps show nothing. Give them a "formula" or "links".')


def check_interactive(interactive: Interactive) -> None:
    if not (interactive.plot or interactive.tasks):
        raise BadReply('There is nothing to try. Give a "plot" or "tasks".')
    if interactive.plot and (problems := check_plot(interactive.plot)):
        raise BadReply(" ".join(problems))


CHECKS: dict[str, Callable[[Any], None]] = {
    "quiz": check_quiz,
    "flash_cards": check_cards,
    "figure": check_figure,
    "animation": check_animation,
    "interactive": check_interactive,
}


def shuffled(question: Json) -> Json:
    """Models favour one position for the right answer. The question is the seed, so that runs agree."""
    order = list(range(len(question["options"])))
    random.Random(question["question"]).shuffle(order)
    return question | {"options": [question["options"][i] for i in order], "answer": order.index(question["answer"])}


def values_stand_in(chart: Json, passages: Sequence[Passage]) -> bool:
    text = " ".join(passage.text for passage in passages).replace(",", "")
    stated = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)}
    return all(abs(value) in stated for series in chart["series"] for value in series["values"])

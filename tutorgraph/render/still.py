"""The Markdown form of each structured block: what is left of it on paper."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from tutorgraph.render.labels import label
from tutorgraph.state.blocks import (
    PAYLOADS,
    Animation,
    Block,
    Cards,
    Chart,
    Code,
    Figure,
    Interactive,
    Link,
    Plot,
    Quiz,
    Timeline,
)
from tutorgraph.state.record import Record
from tutorgraph.text.markdown import FORMULA


def payload(block: Block) -> Record | None:
    return PAYLOADS[block.type].model_validate(block.data) if block.data and block.type in PAYLOADS else None


def still_markdown(block: Block, language: str, *, answers: bool = True) -> str:
    match data := payload(block):
        case Quiz():
            parts = [numbered(questions(data, answer_key(data, language) if answers else []))]
        case Cards():
            colon = label(language, "colon")
            parts = [bullets(f"{strong(card.front)}{colon}{card.back}" for card in data.cards)]
        case Timeline():
            colon = label(language, "colon")
            parts = [bullets(f"{strong(event.date)}{colon}{event.text}" for event in data.events)]
        case Figure():
            parts = [data.caption, figure_content(data, language)]
        case Animation():
            steps = (paragraphs([step.text, display(step.formula), arrows(step.links)]) for step in data.steps)
            parts = [data.caption, numbered(steps)]
        case Interactive():
            parts = [data.instructions, plot_content(data.plot), numbered(tasks(data, language, answers))]
        case Code():
            parts = [data.explanation, fenced(data.code, data.language), code_result(data, language)]
        case _:
            parts = [block.markdown]
    return paragraphs(parts)


def answers_markdown(block: Block, language: str) -> str:
    """What `answers=False` leaves out, numbered as the questions are. Empty for a block that asks nothing."""
    data = payload(block)
    return numbered(answer_key(data, language)) if isinstance(data, Quiz | Interactive) else ""


def answer_key(data: Quiz | Interactive, language: str) -> list[str]:
    answer = label(language, "answer") + label(language, "colon")
    if isinstance(data, Quiz):
        return [f"{strong(answer + ascii_uppercase[item.answer])}. {item.explanation}" for item in data.questions]
    return [f"{lead_in(language, 'answer')}{task.answer}" for task in data.tasks]


def questions(quiz: Quiz, key: list[str]) -> Iterable[str]:
    for index, item in enumerate(quiz.questions):
        options = bullets(f"({letter}) {option}" for letter, option in zip(ascii_uppercase, item.options, strict=False))
        yield paragraphs([item.question, options, *key[index : index + 1]])


def tasks(data: Interactive, language: str, answers: bool) -> Iterable[str]:
    for task, answer in zip(data.tasks, answer_key(data, language), strict=True):
        yield paragraphs([task.question, task.hint and lead_in(language, "hint") + task.hint, answer * answers])


def figure_content(figure: Figure, language: str) -> str:
    if figure.kind == "chart" and figure.chart:
        note = f"*{label(language, 'illustrative')}*" if figure.chart.illustrative else ""
        return paragraphs([table(chart_rows(figure.chart)), note])
    return table(figure.rows) if figure.kind == "comparison" else arrows(figure.links)


def chart_rows(chart: Chart) -> list[list[str]]:
    rows = [[chart.x_label, *(series.name for series in chart.series)]]
    for index, x in enumerate(chart.x):
        rows.append([x, *(f"{one.values[index]:.12g}" if index < len(one.values) else "" for one in chart.series)])
    return rows


def plot_content(plot: Plot | None) -> str:
    if not plot:
        return ""
    curves = [f"{curve.label}: `{one_line(curve.expression)}`" for curve in plot.curves]
    sliders = [f"{one.label}: `{one.name}` = {one.value:g} ({one.min:g} … {one.max:g})" for one in plot.sliders]
    return bullets(curves + sliders)


def code_result(code: Code, language: str) -> str:
    if code.ran and code.output.strip():
        return f"{lead_in(language, 'output').strip()}\n\n{fenced(code.output, 'text')}"
    return f"*{code_status(code, language)}*"


def code_status(code: Code, language: str) -> str:
    if code.ran:
        return label(language, "output" if code.output.strip() else "no_output")
    reason = one_line(code.not_run_because)
    return label(language, "not_run") + (label(language, "colon") + reason if reason else "")


def arrows(links: Sequence[Link]) -> str:
    return bullets(f"{link.start} → {link.end}" + (f" ({link.label})" if link.label else "") for link in links)


def table(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    lines = [[*map(cell, row), *[""] * (width - len(row))] for row in rows]
    lines.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def cell(text: str) -> str:
    text = FORMULA.sub(lambda found: found[0].replace(r"\|", r"\Vert ").replace("|", r"\vert{}"), one_line(text))
    return re.sub(r"(?<!\\)\|", r"\\|", text)


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    name = re.sub(r"[^\w+#-]", "", language)
    return f"{fence}{name}\n{text.rstrip()}\n{fence}"


def display(latex: str) -> str:
    return f"$$\n{latex.strip()}\n$$" if latex.strip() else ""


def lead_in(language: str, key: str, **values: object) -> str:
    return strong(label(language, key, **values)) + label(language, "colon")


def strong(text: str) -> str:
    return one_line(text) if "**" in text else f"**{one_line(text)}**"


def one_line(text: str) -> str:
    return " ".join(text.split())


def paragraphs(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))


def bullets(items: Iterable[str]) -> str:
    return "\n".join(list_item("- ", item) for item in items)


def numbered(items: Iterable[str]) -> str:
    return paragraphs(list_item(f"{number}. ", item) for number, item in enumerate(items, 1))


def list_item(marker: str, text: str) -> str:
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text)

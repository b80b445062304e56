"""Replies to the prompts that write, check and mend blocks. Each is of the size that a real model gives."""

import re
from itertools import pairwise

from benchmarks.scripted_model.reading import Request
from tutorgraph.blocks.quiz import keeps_order, shuffled_order
from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.text.sentences import sentences

PROGRAM = '''def grow(start, rate, periods):
    """The value after each period, when it grows by a fixed share of itself."""
    values = [start]
    for _ in range(periods):
        values.append(values[-1] * (1 + rate))
    return values


def describe(name, values):
    change = 100 * (values[-1] - values[0]) / values[0]
    print(f"{name}: from {values[0]:.1f} to {values[-1]:.1f}, a change of {change:.1f}%")


# The same start under three rates, to show how a small difference adds up.
for name, rate in [("slow", 0.01), ("middling", 0.03), ("fast", 0.06)]:
    describe(name, grow(100.0, rate, 10))
'''
SIMULATION = """level = 20.0
for day in range(61):
    print(1, day, level)
    if level > 80:
        level /= 4
        print(1, day, level)
    level *= 1.08
"""


def write_section(request: Request) -> str:
    heading = f"## {request.phrase(3).capitalize()}\n\n" if "## " in request.instructions.replace("### ", "") else ""
    instruction = re.search(r"(?:length changes: |其余保持不变：)(.*)", request.instructions)
    return heading + request.prose(request.words, shuffled=bool(instruction))


def write_text(request: Request) -> str:
    return " ".join(request.made_up(20) for _ in range(max(1, request.words // 20)))


def write_callout(request: Request) -> str:
    return request.prose(request.words - 8, shuffled=True)


def write_quiz(request: Request) -> dict:
    questions = [
        {
            "question": request.made_up(16, "?"),
            "options": [f"{request.phrase(6)} {option}" for option in range(1, 5)],
            "answer": 0,
            "explanation": fact,
            "objective": 1 + number % 2,
        }
        for number, fact in enumerate(request.facts(request.size))
    ]
    return {"questions": questions}


def write_exercises(request: Request) -> dict:
    """Sums, of which the second is a program, and last a question on a quotation."""
    problems = []
    for number in range(request.size):
        start, rate = request.random.randint(2, 40), request.random.randint(2, 9)
        part = {
            "solution": f"{request.made_up(22)} ${start} \\times {rate} = {start * rate}$.",
            "calculation": f"print(sum([{start}] * {rate}))" if number == 1 else f"{start} * {rate}",
            "unit": "kg",
        }
        level = ("routine", "applied", "transfer")[3 * number // request.size]
        asked = {"problem": request.made_up(26, "?"), "level": level, "hint": request.made_up(10)}
        problems.append(asked | {"parts": [part], "objective": 1 + number % 2})
    if excerpts := re.findall(r"^\[(P\d+)\] (.*)", request.instructions, re.M):
        label, words = excerpts[0]
        part = {"solution": request.made_up(16), "criteria": [request.made_up(6), request.made_up(6)]}
        quotation = f"{sentences(words)[0]} [{label}]" if request.speaks(words) else ""
        problems[-1] |= {"quotation": quotation, "parts": [part]}
    return {"problems": problems}


def write_flash_cards(request: Request) -> dict:
    return {"cards": [{"front": request.made_up(7, "?"), "back": fact} for fact in request.facts(request.size)]}


def write_summary(request: Request) -> str:
    return "\n".join(f"- {fact}" for fact in request.facts(max(3, request.words // 25)))


def write_key_terms(request: Request) -> dict:
    named = re.split(", ", request.field("Begin with these", "先写这些"))
    terms = [*filter(None, named), *(f"{request.phrase(2)} {number}" for number in range(request.size))]
    return {
        "terms": [
            {"term": term, "definition": fact} for term, fact in zip(terms, request.facts(request.size), strict=False)
        ]
    }


def answer_quiz(request: Request) -> dict:
    """It cannot reason, but it knows that write_quiz puts the right option first."""
    questions = re.findall(r"^(\d+)\. (.*)((?:\n   [A-F]\) .*)+)", request.instructions, re.M)
    places = []
    for _, question, listed in questions:
        options = re.findall(r"\n   [A-F]\) (.*)", listed)
        stays = keeps_order(options)
        places.append(0 if stays else shuffled_order(question, len(options)).index(0))
    return {"answers": [f"{number} {'ABCDEF'[place]}" for number, place in enumerate(places, 1)]}


def write_timeline(request: Request) -> dict:
    return {"events": [{"date": str(number), "text": fact} for number, fact in enumerate(request.facts(5), 1)]}


def write_figure(request: Request) -> dict:
    kind = request.field("The kind wanted", "希望的类型")
    boxes = [f"{request.phrase(2)} {number}" for number in range(6)]
    figure = {"caption": request.made_up(28)}
    if kind == "source" and (found := re.search(r'figures="((P\d+)\.1)', request.text)):
        said = next((text for text, label in request.quotable if label == found[2]), request.made_up())
        return {"kind": kind, "picture": found[1], "caption": request.cite(said, found[2])}
    if kind == "plot":
        plot = {
            "x": {"label": boxes[0], "unit": "d", "min": 0, "max": 60},
            "y": {"label": boxes[1], "unit": "kg", "min": 0},
            "curves": [{"label": boxes[2]}, {"label": boxes[3], "expression": "80 - 60*exp(-x/15)"}],
            "program": SIMULATION,
            "events": [{"label": boxes[4], "at": 19}],
            "levels": [{"label": boxes[5], "at": 80}],
        }
        return figure | {"kind": kind, "plot": plot}
    if kind in ("sequence", "state"):
        turns = [{"start": boxes[n % 3], "end": boxes[(n + 1) % 3], "label": request.phrase(3)} for n in range(5)]
        body = {"messages": turns} if kind == "sequence" else {"links": turns, "initial": boxes[0]}
        return figure | {"kind": kind} | body
    if kind == "comparison":
        return figure | {
            "kind": kind,
            "rows": [["", *boxes[:2]], *([box, request.phrase(4), request.phrase(4)] for box in boxes[2:])],
        }
    if kind == "chart":
        series = [{"name": box, "values": [request.random.randint(1, 9) for _ in range(4)]} for box in boxes[:2]]
        return figure | {
            "kind": kind,
            "chart": {"x_label": boxes[2], "y_label": boxes[3], "x": list("1234"), "series": series},
        }
    links = [{"start": boxes[(n - 1) // 2], "end": boxes[n], "label": request.phrase(1)} for n in range(1, 6)]
    return figure | {"kind": "mindmap" if kind == "mindmap" else "diagram", "links": links}


def write_animation(request: Request) -> dict:
    formulas = [r"y = a x + b", r"y - b = a x", r"\frac{y - b}{a} = x", r"x = \frac{y}{a} - \frac{b}{a}"]
    shown, names = request.random.choice(["formula", "rows", "links"]), [f"{request.phrase(1)} {n}" for n in range(5)]
    states = {
        "formula": formulas,
        "rows": [[{"label": names[0], "cells": list(cells)}] for cells in ("4132", "1432", "1342", "1324")],
        "links": [[{"start": start, "end": end}] for start, end in pairwise(names)],
    }
    steps = [{"text": request.made_up(22), shown: state} for state in states[shown]]
    return {"caption": request.made_up(), "steps": steps}


def write_interactive(request: Request) -> dict:
    slider = {"name": "a", "label": request.phrase(2), "min": 0, "max": 3, "value": 1}
    plot = {
        "x_min": 0,
        "x_max": 10,
        "sliders": [slider],
        "curves": [{"label": request.phrase(2), "expression": "a*sin(x)"}],
    }
    tasks = [
        {"question": request.made_up(14, "?"), "hint": request.made_up(8), "answer": request.made_up(14)}
        for _ in range(2)
    ]
    return {"instructions": request.made_up(25), "plot": plot, "tasks": tasks}


def write_code(request: Request) -> dict:
    if "scaffold" in request.field("Its purpose", "用途"):
        solution = PROGRAM.partition("\n\n\n")[0]
        stub = f"{solution.partition('    values = ')[0]}    raise NotImplementedError"
        checks = "assert grow(8, 0.5, 0) == [8]\nassert grow(8, 0.5, 2) == [8, 12, 18]\nprint('All checks pass.')"
        words = {"explanation": f"{request.made_up(22)} {request.made_up(22)}", "hint": request.made_up(14)}
        return {"language": "python", "code": stub, "checks": checks, "solution": solution} | words
    return {"language": "python", "code": PROGRAM, "explanation": f"{request.made_up(22)} {request.made_up(22)}"}


def cited_claims(request: Request) -> dict[int, Claim]:
    listed = re.findall(r"^(\d+)\. ((?:\[[\w-]+\])+) (.*)", request.instructions, re.M)
    claims = {int(number): Claim(f"{text}{marks}") for number, marks, text in listed}
    pieces = re.split(r"(?:^|(?<=\s|[。！？”」）\]]))\{(\d+)\} ", request.shown)[1:] if not listed else []
    claims |= {
        int(n): next(iter(claims_in(text)), Claim("")) for n, text in zip(pieces[::2], pieces[1::2], strict=True)
    }
    return {number: claims.get(number, Claim("")) for number in numbers_after(request, "These cite", "这些带有引用")}


def numbers_after(request: Request, *names: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", request.field(*names))))


def check_claims(request: Request) -> dict:
    """It cannot reason, so it passes what stands in the passage or is in another language, and all that is uncited."""
    verdicts, doubted = [], numbers_after(request, 'After a "yes"', "这些若判为")
    for number, claim in cited_claims(request).items():
        cited = " ".join(request.passages.get(label, "") for label in claim.labels)
        said = "".join(claim.text.split())
        holding = [one for one in sentences(cited) if said.endswith("".join(one.split())[-60:])]
        if number not in doubted:
            verdicts.append(f"{number} yes")
        elif holding or not request.quotable:
            verdicts.append(f"{number} yes: {' '.join([*holding, cited][0].split()[:6])[:40]}")
        else:
            verdicts.append(f"{number} no: the passage does not say so")
    return {"verdicts": verdicts}


def mend(request: Request) -> dict:
    """Takes out what each fault names, and adds a paragraph for new passages or for length."""
    draft, _, faults = re.split(r"\n(Mend these faults:|请修正这些问题：)\n", request.instructions)
    numbered = {int(n): text.strip() for n, text in re.findall(r"^\((\d+)\) (.*?)(?=^\(\d+\) |\Z)", draft, re.M | re.S)}
    named = re.findall(r'^- "(.*)": ', faults, re.M) + re.findall(r"^- The formula (.*) does not parse", faults, re.M)
    changes = {}
    for number, text in numbered.items():
        if text.startswith("|"):
            rows = [
                f"| {request.phrase(2)} | {fact} | {request.phrase(3)} |"
                for fact in request.facts(text.count("\n") + 1)
            ]
            changes[number] = "\n".join(
                new if "[P0]" in old else old for old, new in zip(text.splitlines(), rows, strict=True)
            )
            continue
        is_list = text.startswith("- ")
        parts = text.splitlines() if is_list else sentences(text)
        kept = [part for part in parts if not any(name in re.sub(r" ?\[[\w-]+\]", "", part) for name in named)]
        if len(kept) < len(parts):
            changes[number] = "\n".join(kept or [f"- {request.made_up(8)}"]) if is_list else " ".join(kept)
    new = re.findall(
        r"P\d+|CIT-\d+-\d+", "".join(re.findall(r"^- (?:The sources have changed|资料有了变化).*", faults, re.M))
    )
    added = [request.cite(text, label) for text, label in request.quotable if label in new and text[:-1] not in draft]
    if short := re.search(r"It has (\d+) \w+ of the (\d+)", faults):
        added += [request.made_up(20) for _ in range(2 + (int(short[2]) - int(short[1])) // 20)]
    added += request.facts(2) if "It cites nothing" in faults else []
    if added:
        first = min(numbered)
        changes[first] = f"{changes.get(first, numbered[first])}\n\n{' '.join(added)}"
    return {"paragraphs": [{"number": number, "text": text} for number, text in changes.items()]}

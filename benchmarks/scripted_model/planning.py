"""Replies to the prompts that plan a book or a research run."""

import json
import re
import zlib

from benchmarks.scripted_model.reading import Request
from tutorgraph.retrieval.source_sections import stretches
from tutorgraph.state.topics import same_topic
from tutorgraph.text.terms import terms

ASPECTS = {
    "en": ["Definitions", "Mechanisms", "Evidence", "Limits", "Uses", "History", "Costs", "Rivals", "Risks", "Outlook"],
    "zh": ["定义", "机制", "证据", "局限", "应用", "历史", "成本", "替代方案", "风险", "展望"],
}


def files(request: Request) -> list[list[str]]:
    """The title and headings of each file."""
    lines = re.findall(r"^\d+\. [^:\n]+: (.*)", request.text.partition("<task")[0], re.MULTILINE)
    return [
        [name.strip()[:70] for name in re.split(r" \| |; ", line) if "…" not in name] or [line[:40]] for line in lines
    ]


def in_language(request: Request, names: list[str]) -> list[str]:
    return names if request.speaks(" ".join(names)) else [request.phrase(3) for _ in names]


def feedback(request: Request) -> str:
    return request.field("The user's feedback", "用户的反馈")


def propose(request: Request) -> dict:
    previous = json.loads(request.field("Your last proposal", "你上一次的方案") or "{}")
    names = in_language(request, [headings[0] for headings in files(request)])
    title = request.field("The request", "用户的要求")[:60] or names[len(names) // 2]
    count = request.size or previous.get("chapters") or min(8, max(2, len(names) // 2))
    scope = f"{request.made_up()} {feedback(request)}".strip()
    return {
        "title": title,
        "description": request.prose(35),
        "scope": scope,
        "level": request.phrase(3),
        "chapters": count,
    }


def design_queries(request: Request) -> dict:
    names = [headings[0] for headings in files(request)] or [request.field("This book", "正在策划")[:60]]
    return {"queries": names[:: max(1, len(names) // request.size)][: request.size]}


def translate_chapters(request: Request) -> dict:
    # It cannot translate, so it gives words that any source in either language holds.
    return {"queries": ["example change time result model 例如 模型 变化"] * request.size}


def sum_up(request: Request) -> dict:
    return {"themes": [request.phrase(5) for _ in range(6)], "concepts": [request.phrase(2) for _ in range(20)]}


def draft_spine(request: Request) -> dict:
    previous = json.loads(request.field("The present spine", "现有的主干") or "null")
    if previous:
        previous["chapters"][0]["summary"] += f" {feedback(request)}".rstrip()
        return previous
    outlines, count, chapters, used = files(request), request.size, [], set()
    for index in range(count):
        first = index * len(outlines) // count
        numbers = range(first, max(first + 1, (index + 1) * len(outlines) // count)) if outlines else []
        names = [outlines[n][0] for n in reversed(numbers)] + [name for n in numbers for name in outlines[n][1:]]
        fresh = [name for name in dict.fromkeys(in_language(request, names)) if name.casefold() not in used][:4]
        fresh += [f"{request.phrase(2)} {index + 1}.{spare}" for spare in range(4 - len(fresh))]
        used.update(name.casefold() for name in fresh)
        concepts = [" ".join(name.split()[-4:]) for name in fresh[1:]]
        chapter = {
            "title": fresh[0],
            "summary": request.made_up(14),
            "objectives": [request.phrase(7) for _ in range(2)],
        }
        chapters.append(chapter | {"content_type": "theory", "covers": concepts, "files": [n + 1 for n in numbers]})
    concepts = list(dict.fromkeys(name for chapter in chapters for name in chapter["covers"]))
    pairs = zip(concepts[::2], concepts[2::2], strict=False)
    return {
        "chapters": chapters,
        "edges": [{"before": a, "after": b, "rationale": request.phrase(5)} for a, b in pairs],
    }


def critique_spine(request: Request) -> dict:
    return {"verdict": "ok", "issues": []}


def plan_blocks(request: Request) -> dict:
    layout = re.search(r"[:：] ?(section .*)", request.instructions)[1]
    headings = re.findall(r"^(\d+)\. (.*?) \([^\n]*?, (\d+)\): ", request.text.partition("<task")[0], re.MULTILINE)
    sizes = [int(size) for size in re.findall(r"section \w+ (\d+)", layout)]
    homes = stretches([int(words) for *_, words in headings], sizes)
    blocks, sections = [], 0
    for entry in layout.split("; "):
        kind, *rest = entry.split()
        block = {"type": kind} | {
            "size" if part.isdigit() else "role": int(part) if part.isdigit() else part for part in rest
        }
        if kind == "section":
            own = [heading for heading, home in zip(headings, homes, strict=True) if home == sections]
            titles = [title[:70] for _, title, _ in own] or [request.phrase(4)]
            block |= {
                "title": in_language(request, titles[:1])[0],
                "focus": " ".join(" ".join(titles).split()[:10])[:80],
            }
            block["headings"] = [int(number) for number, *_ in own]
            sections += 1
        blocks.append(block)
    return {"blocks": blocks}


def question(request: Request) -> str:
    return request.field("The question", "问题")


def clarify(request: Request) -> dict:
    return {"topic": f"{question(request)} {request.field('What you asked', '你的提问')}".strip(), "questions": []}


def decompose(request: Request) -> dict:
    wanted = set(terms(question(request)))
    names = list(dict.fromkeys(name for headings in files(request) for name in headings))
    names = in_language(request, sorted(names, key=lambda name: -len(wanted & set(terms(name)))))
    titles = []
    for name in [
        *names,
        *(f"{aspect}: {question(request)[:40]}" for aspect in ASPECTS.get(request.language, ASPECTS["en"])),
    ]:
        if len(titles) < request.size and not any(same_topic(name, title) for title in titles):
            titles.append(name)
    titles += re.split(r"\(\d+\) ", feedback(request))[1:]
    subtopics = [{"title": title, "overview": f"{title}: {question(request)}"[:160]} for title in titles]
    return {"title": question(request)[:80], "subtopics": subtopics}


def research_turn(request: Request) -> dict:
    """Two turns of two searches, then it finishes."""
    turn = int(re.search(r"\d+", request.instructions)[0])
    if turn > 2:
        return closing_turn(request) | {"finish": True}
    tools = re.findall(r"^- (\w+)[:：]", request.text.partition("<passage")[0], re.MULTILINE)
    searches = [tool for tool in tools if tool != "code_execution"]
    topic = request.field("Your subtopic", "你的子课题")
    angles = [topic.partition(". ")[0], topic[:120], f"{topic[:60]} example 例如", f"{topic[:60]} result 结果"]
    calls = [{"tool": searches[n % len(searches)], "query": angles[n]} for n in (2 * turn - 2, 2 * turn - 1)]
    if "code_execution" in tools and turn == 2:
        calls.append({"tool": "code_execution", "query": "print('Ratio of the two:', round(27 / 12, 2))"})
    return {"thought": request.made_up(14), "calls": calls}


def closing_turn(request: Request) -> dict:
    return {"thought": request.made_up(30), "discard": []}


def transcribe(request: Request) -> str:
    # It cannot see, so each picture gets words of its own that fit the kind asked for.
    number = zlib.crc32(json.dumps(request.body["messages"]).encode()) % 1000
    if re.search("shows a page|是一页", request.text):
        return f"# Scanned page {number}\n\n" + f"The tide at station {number} rises twice a day. " * 3
    is_table = re.search("shows a table|是一张表格", request.text)
    return f"| Port | Range |\n| --- | --- |\n| Dover | {number} |" if is_table else f"$$h = \\frac{{{number}}}{{d}}$$"

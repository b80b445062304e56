"""Replies to the prompts that outline and write a report."""

import re

from benchmarks.scripted_model.reading import Request
from tutorgraph.retrieval.source_sections import stretches


def outline_report(request: Request) -> dict:
    """As many sections as it is asked for, one with a figure; a table if the question compares; verdicts and limits."""
    findings = re.findall(r"^(\d+)\. .*?, (\d+)\): ", request.text.partition("<task")[0], re.MULTILINE)
    homes = stretches([int(words) for _, words in findings], [1] * request.size)

    def part(points: int) -> dict:
        return {"title": request.made_up(5)[:-1], "points": [request.phrase(4) for _ in range(points)]}

    sections = [
        part(3) | {"findings": [int(n) for (n, _), home in zip(findings, homes, strict=True) if home == number]}
        for number in range(request.size)
    ]
    sections[0]["figure"] = request.made_up(14)
    compares = re.search("(?i)compar|differ|versus|比较|区别", request.field("The question", "问题"))
    closing = {"comparison": part(5) if compares else None, "conclusion": part(4), "limits": part(3)}
    return {"thesis": request.made_up(25), "sections": sections, **closing, "left_out": []}


def write_findings(request: Request) -> str:
    task = request.instructions
    text = request.prose(request.words, shuffled=bool(re.search("length changes: |其余保持不变：", task)))
    if "### Key takeaways" in task or "### 要点" in task:
        points = "\n".join(f"- {fact}" for fact in request.facts(3))
        heading = "要点" if request.language == "zh" else "Key takeaways"
        return f"**{request.phrase(2)}**: {request.made_up(8)}\n\n{text}\n\n### {heading}\n\n{points}"
    if "Checkpoint" in task:
        return f"{text}\n\n### Checkpoint\n\n- {request.made_up(8, '?')}\n- {request.made_up(8, '?')}"
    return text


def write_comparison(request: Request) -> str:
    rows = "\n".join(f"| {request.phrase(2)} | {fact} | {request.phrase(3)} |" for fact in request.facts(5))
    return f"| | A | B |\n|---|---|---|\n{rows}\n\n{request.prose(request.words // 2, shuffled=True)}"


def write_conclusion(request: Request) -> str:
    return request.prose(request.words, shuffled=True)


write_introduction = write_limits = write_conclusion

"""The code_execution tool: a computation whose code and output can be cited."""

import re

from tutorgraph.errors import ServiceError
from tutorgraph.state.passages import Passage, Source
from tutorgraph.text.identifiers import digest
from tutorgraph.tools.findings import Findings
from tutorgraph.tools.sandbox import run_python


def code_execution(code: str) -> Findings:
    outcome = run_python(code)
    if outcome.status != "ran":
        raise ServiceError(f"The code {'failed' if outcome.status == 'failed' else 'was not run'}: {outcome.reason}")
    if not outcome.output.strip():
        raise ServiceError("The code printed nothing; print the result.")
    text = f"{fenced(code, 'python')}\n\n{fenced(outcome.output, 'text')}"
    name = f"computation-{digest(text, length=6)}"
    return Findings([Passage(digest(text), name, text, kind="computation")], [Source(name)])


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    body = text.strip("\n")
    return f"{fence}{language}\n{body}\n{fence}"

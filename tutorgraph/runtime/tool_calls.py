"""Calling a tool. An answer from outside is journaled, so that no search is paid for twice."""

import asyncio
from collections.abc import Callable, Sequence

from pydantic import TypeAdapter

from tutorgraph.errors import ServiceError
from tutorgraph.runtime.searching import retrieve
from tutorgraph.runtime.session import Session, run_in_pool
from tutorgraph.state.options import ResearchRun
from tutorgraph.text.identifiers import digest
from tutorgraph.tools.code_execution import code_execution
from tutorgraph.tools.findings import Findings
from tutorgraph.tools.paper_search import paper_search
from tutorgraph.tools.rag import rag
from tutorgraph.tools.web_search import web_search

STORED = TypeAdapter(Findings)


def search_tools(tools: Sequence[str]) -> list[str]:
    return [tool for tool in tools if tool != "code_execution"]


async def call_tool(session: Session, tool: str, query: str, k: int, seen: int = 0) -> tuple[Findings, str]:
    """The findings, and the error if the call failed. Local search goes deeper by the `seen` that may come again."""
    run = session.run
    assert isinstance(run, ResearchRun)
    outside: dict[str, Callable[[], Findings]] = {
        "web_search": lambda: web_search(query, k=k),
        "paper_search": lambda: paper_search(query, k=k, since=run.since),
        "code_execution": lambda: code_execution(query),
    }
    try:
        if tool not in run.tools:
            raise ServiceError(f"There is no such tool here. Use {' or '.join(run.tools)}.")
        if tool in outside:
            return await run_in_pool(
                lambda: journaled(session, digest(tool, query, k, run.since, length=32), outside[tool])
            ), ""
        retrieved = await retrieve(session, query)
        findings = await asyncio.to_thread(lambda: rag(session.library, query, k=k + seen))
        return Findings([*retrieved, *findings.passages], findings.sources, findings.problems), ""
    except ServiceError as error:
        return Findings([], [], []), str(error)


def journaled(session: Session, key: str, search: Callable[[], Findings]) -> Findings:
    if stored := session.journal.recall(key):
        findings = STORED.validate_python(stored)
    else:
        findings = search()
        if findings.passages:  # a search that found nothing is worth another try
            session.journal.keep(key, STORED.dump_python(findings, mode="json"))
    session.library.remember(findings.sources, findings.passages, listed=False)
    return findings

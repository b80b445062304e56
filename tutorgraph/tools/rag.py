"""The rag tool: search the user's own documents."""

from tutorgraph.retrieval.library import Library
from tutorgraph.tools.findings import Findings


def rag(library: Library, query: str, *, k: int = 5) -> Findings:
    passages = library.search(query, k)
    return Findings(passages, [library.describe(name) for name in dict.fromkeys(p.source for p in passages)])

"""The paper_search tool: ask the paper indexes at once, merge what they find, and read the open PDFs."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial, reduce

from tutorgraph.errors import ServiceError
from tutorgraph.retrieval.merging import best_of_each
from tutorgraph.state.passages import Source
from tutorgraph.text.identifiers import slug
from tutorgraph.tools.downloads import MAX_DOCUMENTS, PageText, best_findings, download, mentions, summary_only
from tutorgraph.tools.findings import Findings
from tutorgraph.tools.services import arxiv, openalex, semantic_scholar
from tutorgraph.tools.services.hits import Paper
from tutorgraph.tools.services.service import Service

Index = tuple[Service, Callable[[str, int, int | None], list[Paper]]]

ARXIV: Index = (arxiv.SERVICE, arxiv.search)
OPENALEX: Index = (openalex.SERVICE, openalex.search)
SEMANTIC_SCHOLAR: Index = (semantic_scholar.SERVICE, semantic_scholar.search)
ARXIV_DOI = "10.48550/"
RETRACTED = re.compile(r"(?i)\[?(?:retracted|withdrawn)(?: article)?\s*[:\]]\s*")
MAX_WORDS = 30


def paper_search(query: str, *, k: int = 5, since: int | None = None) -> Findings:
    """The best k passages of the top papers."""
    # Each index reads some punctuation as an operator, and Semantic Scholar matches nothing with a hyphen.
    query = " ".join(list(dict.fromkeys(re.findall(r"[^\W_]+", query[:400])))[:MAX_WORDS])
    if not query:
        return Findings()
    lists, problems = ask_indexes(query, since)
    papers = merge([paper for paper in best_of_each(lists, key=id) if paper.title])
    papers = [paper for paper in papers if (paper.summary or paper.pdf) and (paper.year or 0) >= (since or 0)]
    papers = papers[:MAX_DOCUMENTS]
    with ThreadPoolExecutor(MAX_DOCUMENTS) as pool:
        problems += flag_retractions(papers)
        readings = list(pool.map(partial(read_paper, query), papers))
    return best_findings(query, readings, k, problems)


def chosen_indexes() -> list[Index]:
    # Without a key, Semantic Scholar shares one allowance among all its callers, so it is only a stand-in.
    wanted = [ARXIV, OPENALEX, *([SEMANTIC_SCHOLAR] if semantic_scholar.SERVICE.key or openalex.SERVICE.off else [])]
    return [index for index in wanted if not index[0].off]


def ask_indexes(query: str, since: int | None) -> tuple[list[list[Paper]], list[str]]:
    def ask(index: Index) -> list[Paper] | ServiceError:
        service, search = index
        try:
            return service.call(partial(search, query, 2 * MAX_DOCUMENTS, since))
        except ServiceError as error:
            return error

    indexes = chosen_indexes()
    with ThreadPoolExecutor() as pool:
        answers = dict(zip(indexes, pool.map(ask, indexes), strict=True))
    stand_in_free = SEMANTIC_SCHOLAR not in answers and not semantic_scholar.SERVICE.off
    if isinstance(answers.get(OPENALEX), ServiceError) and stand_in_free:
        answers[SEMANTIC_SCHOLAR] = ask(SEMANTIC_SCHOLAR)
    lists = [answer for answer in answers.values() if isinstance(answer, list)]
    problems = [str(answer) for answer in answers.values() if isinstance(answer, ServiceError)]
    if not lists:
        raise ServiceError(". ".join(problems) or "Every paper index is turned off.")
    return lists, problems


def merge(papers: list[Paper]) -> list[Paper]:
    """One record for each paper, at its best rank."""
    groups: list[list[Paper]] = []
    for paper in papers:
        paper.retracted = True if RETRACTED.match(paper.title) else paper.retracted
        twins = [place for place, group in enumerate(groups) if any(same_paper(known, paper) for known in group)]
        joined = [paper]
        for place in reversed(twins):
            joined = groups.pop(place) + joined
        groups.insert(twins[0] if twins else len(groups), joined)
    return [reduce(combine, group) for group in groups]


def same_paper(one: Paper, other: Paper) -> bool:
    if one.doi and one.doi == other.doi:
        return True
    if len({slug(RETRACTED.sub("", paper.title), 300) for paper in (one, other)}) > 1:
        return False
    # Different papers share titles such as "Deep learning", but not their authors too.
    ours, theirs = ({word for word in slug(" ".join(p.authors), 999).split("-") if len(word) > 1} for p in (one, other))
    return not ours or not theirs or bool(ours & theirs)


def combine(one: Paper, other: Paper) -> Paper:
    """The published version gives the reference; a preprint fills its gaps."""
    first, second = sorted((one, other), key=lambda paper: (paper.doi or ARXIV_DOI).startswith(ARXIV_DOI))
    fields = {name: value or getattr(second, name) for name, value in first}
    # Publishers often turn programs away, and arXiv does not.
    fields["pdf"] = next((p.pdf for p in (one, other) if p.pdf and "//arxiv.org/" in p.pdf), fields["pdf"])
    fields["retracted"] = max((p.retracted for p in (one, other) if p.retracted is not None), default=None)
    return Paper(**fields)


def flag_retractions(papers: list[Paper]) -> list[str]:
    unknown = {p.doi: p for p in papers if p.doi and p.retracted is None and not re.search(f"^{ARXIV_DOI}|[,|]", p.doi)}
    if not unknown:
        return []
    try:
        records = openalex.SERVICE.call(partial(openalex.look_up, list(unknown)))
    except ServiceError as error:
        return [f"Retractions were not checked: {error}"]
    for record in records:
        if record.doi in unknown:
            unknown[record.doi].retracted = record.retracted
    return []


def read_paper(query: str, paper: Paper) -> PageText:
    source = Source(
        paper.url, paper.title, tuple(paper.authors), paper.year, paper.doi, retracted=bool(paper.retracted)
    )
    if not paper.pdf:
        return summary_only(source, paper.summary)
    try:
        body = download(paper.pdf, only=".pdf")
    except ServiceError as error:
        return summary_only(source, paper.summary, f"{error}; only its abstract was read")
    if not mentions(body, query):
        return summary_only(source, paper.summary)
    # Page numbers are those of this PDF, so it is what gets cited.
    return PageText(replace(source, source=paper.pdf, language=body.source.language), body.passages)

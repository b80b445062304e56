"""`tutorgraph kb add|search|list|remove`. Each handler imports what it needs, so that a search starts quickly."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import closing
from dataclasses import asdict
from typing import Any

from tutorgraph.errors import InputError

Result = tuple[Any, str, int]


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="kb_action", required=True, metavar="ACTION")

    def action(name: str, handler: object, summary: str) -> ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(handler=handler)
        command.add_argument("--json", action="store_true", help="print one JSON value and nothing else")
        if name != "list":
            command.add_argument("name", metavar="NAME", help="the knowledge base")
        return command

    adding = action("add", add, "add files, folders or URLs, and bring earlier ones up to date")
    adding.add_argument("paths", nargs="*", metavar="PATH", help="with none, only the update is done")
    adding.add_argument("--exclude", action="append", default=[], metavar="GLOB", help="leave matching files out")
    adding.add_argument("--notes", action=BooleanOptionalAction, help="read speaker notes too; it is remembered")
    adding.add_argument("--include", action="append", default=[], metavar="GLOB", help="let held-back files in")
    adding.add_argument("--forget", action="append", default=[], metavar="PATH", help="drop an earlier path or glob")
    adding.add_argument("--embeddings", metavar="MODEL", help="also search by meaning; 'none' stops that")
    adding.add_argument("--embeddings-url", metavar="URL", help="its OpenAI-compatible server (OPENAI_BASE_URL)")
    searching = action("search", search, "show the passages that best match a query")
    searching.add_argument("query", metavar="QUERY")
    searching.add_argument("-k", type=int, default=10, metavar="N", help="how many (10)")
    action("list", list_all, "list the knowledge bases")
    action("remove", remove, "delete a knowledge base; its files are not touched")


def add(args: Namespace) -> Result:
    from tutorgraph.retrieval.account import failure_lines, sorting_lines
    from tutorgraph.retrieval.kb import add_to_kb
    from tutorgraph.retrieval.vectors import named_endpoint

    endpoint = named_endpoint(args.embeddings, args.embeddings_url)
    if args.embeddings_url and not endpoint:
        raise InputError("--embeddings-url needs --embeddings MODEL.")
    account = add_to_kb(
        args.name,
        args.paths,
        exclude=args.exclude,
        include=args.include,
        notes=args.notes,
        forget=args.forget,
        embeddings=endpoint,
        drop_embeddings=args.embeddings == "none",
    )
    counts = f"{len(account.indexed)} indexed, {len(account.unchanged)} unchanged, {len(account.removed)} removed"
    lines = [*failure_lines(account.skipped), *sorting_lines(account.skipped)]
    lines += [*account.notes, f"{args.name}: {counts}, {len(account.skipped)} skipped."]
    return asdict(account), "\n".join(lines), 0


def search(args: Namespace) -> Result:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting numpy's threads takes longer than the search
    from tutorgraph.retrieval.kb import kb_index
    from tutorgraph.retrieval.library import Library

    if not args.query.strip():
        raise InputError("The query is empty. Say what to look for.")
    if args.k < 1:
        raise InputError(f"-k must be 1 or more, not {args.k}.")
    with closing(Library([kb_index(args.name)])) as library:
        scored = library.scored(args.query, args.k, copies=True)
        hits = [(hit, library.excerpt(hit), score) for hit, score in scored]
    found, shown = [], []
    for number, (hit, text, score) in enumerate(hits, 1):
        place = {"source": hit.source, "page": hit.page, "headings": list(hit.headings)}
        found.append({**place, "id": hit.id, "text": text, "score": round(score, 6)})
        where = [hit.source, f"page {hit.page}" if hit.page else "", " > ".join(hit.headings[-2:])]
        shown.append(f"{number}. {', '.join(filter(None, where))} ({score:.2f})\n{text}")
    return found, "\n\n".join(shown) or "No passage holds those words.", 0


def list_all(args: Namespace) -> Result:
    from tutorgraph.retrieval.kb import describe_kb, kb_names

    found, lines = [], []
    for name in kb_names():
        try:
            found.append(kb := describe_kb(name))
            lines.append(f"{name}: {kb['files']} files, {kb['passages']} passages, from {', '.join(kb['paths'])}")
        except InputError as error:
            found.append({"name": name, "error": str(error)})
            lines.append(f"{name}: {error}")
    return found, "\n".join(lines) or "There are no knowledge bases. Make one with `tutorgraph kb add NAME PATH`.", 0


def remove(args: Namespace) -> Result:
    from tutorgraph.retrieval.kb import remove_kb

    remove_kb(args.name)
    return {"removed": args.name}, f"Removed {args.name}. Its files were not touched.", 0

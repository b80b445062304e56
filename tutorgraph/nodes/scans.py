"""Transcribing scanned pages: a few before the plan is confirmed, so that there can be a plan, and then the rest."""

import asyncio

from tutorgraph.nodes.ingest import index
from tutorgraph.runtime.session import Session, warn
from tutorgraph.runtime.transcribing import read_scans, unread_crops, with_pictures
from tutorgraph.state.estimate import Estimate
from tutorgraph.state.threads import ThreadState, Update

OPENING_PAGES, MOST_UNCONFIRMED = 3, 12  # of each file, and in all


async def transcribe_openings(state: ThreadState, session: Session) -> Update:
    """Also settle the language, which may show only in these pages."""
    files = await asyncio.to_thread(unread_crops, session, "page")
    first = [page for pages in files for page in pages[:OPENING_PAGES]][:MOST_UNCONFIRMED]
    update: Update = {}
    if first and await read_scans(first, session):
        every = [page for pages in files for page in pages]
        expected = with_pictures(Estimate(), every, session)
        warn(f"Scanned pages for the model to transcribe: {len(every)}, {len(first)} of them for the plan. {expected}")
    elif first:
        update = await asyncio.to_thread(index, state, session)  # which now names the scans that cannot be read
    found = await asyncio.to_thread(session.source_language)
    language = session.run.language or found or "en"
    return update | {"run": state.run.dump() | update.get("run", {}) | {"language": language}}


async def transcribe_scans(state: ThreadState, session: Session) -> Update:
    if files := await asyncio.to_thread(unread_crops, session, "page"):
        await read_scans([page for pages in files for page in pages], session)
    return {}

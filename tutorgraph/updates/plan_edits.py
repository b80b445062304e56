"""What a user's own plan says about the sources: which it names, and which it no longer does."""

from collections.abc import Collection, Sequence

from tutorgraph.errors import InputError
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.places import file_of, resolve
from tutorgraph.sources.selection import suggestion
from tutorgraph.state.changes import body, with_ids
from tutorgraph.state.document import Book, Report
from tutorgraph.state.spine import ChapterPlan, Spine


def check_sources(chapters: Sequence[ChapterPlan], library: Library, shown: Sequence[ChapterPlan] = ()) -> None:
    """Refuse a name in a chapter's `sources` that means nothing. Those in the plan as it was `shown` are our own."""
    names = {source.source for source in library.sources()}
    ours = {place for chapter in shown for place in chapter.sources}
    for chapter in chapters:
        for place in (place for place in chapter.sources if place not in ours):
            if not (name := file_of(place, names)):
                problem = f"which is not among the files that are used.{suggestion(place, names)}"
            elif place != name and not resolve(place[len(name) + 1 :], library.passages(name))[1]:
                problem = f"but {name} has no such heading."
            else:
                continue
            raise InputError(f"The chapter '{chapter.title}' names '{place}' in its sources, {problem}")


def files_named(chapters: Sequence[ChapterPlan], names: Collection[str]) -> set[str]:
    return {name for chapter in chapters for place in chapter.sources if (name := file_of(place, names))}


def struck_by_edit(
    before: Sequence[ChapterPlan], after: Sequence[ChapterPlan], library: Library, in_use: Collection[str] = ()
) -> list[str]:
    """Return the files that the plan named and now does not."""
    names, titles = {source.source for source in library.sources()}, {chapter.title for chapter in before}
    if any(not chapter.sources and chapter.title not in titles for chapter in after):
        # A new chapter that names no source may be meant to take over from those that were deleted.
        staying = {chapter.title for chapter in after}
        before = [chapter for chapter in before if chapter.title in staying]
    kept = files_named(after, names).union(in_use)
    return sorted(files_named(before, names) - kept) if kept else []


def edit_plan(document: Book | Report, spine: Spine, library: Library) -> list[str]:
    """Return the files that the edit strikes. A chapter whose id or title and sources stay keeps its blocks."""
    before, left = body(document), body(document)
    taken, chapters = {chapter.id for chapter in document.chapters}, []
    for plan in (plan for plan in spine.chapters if plan.content_type != "overview"):
        matches = [c for c in left if c.id == plan.id] or [c for c in left if c.title == plan.title]
        if not matches:
            chapters += with_ids([plan], taken)
            continue
        left.remove(old := matches[0])
        chapters.append(old.model_copy(update=plan.model_dump(exclude_unset=True, exclude={"id"})))
        if isinstance(document, Book) and chapters[-1].sources != old.sources:
            chapters[-1].blocks = []
    document.title, document.chapters = spine.title or document.title, chapters
    in_use = library.get(key for block in document.blocks() for key in block.evidence).values()
    return struck_by_edit(before, chapters, library, {passage.source for passage in in_use})

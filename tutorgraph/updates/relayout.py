"""Updating a source edition. Laying a chapter out costs nothing, so one that a change touches is laid out afresh."""

from collections.abc import Mapping, Sequence

from tutorgraph.extractive.chapters import plan_blocks
from tutorgraph.extractive.outline import Unit, documents
from tutorgraph.extractive.paragraphs import plain
from tutorgraph.extractive.planning import plans_of
from tutorgraph.extractive.sharing import shares
from tutorgraph.render.labels import label
from tutorgraph.retrieval.library import Library
from tutorgraph.state.blocks import Block
from tutorgraph.state.changes import body
from tutorgraph.state.document import Book, Chapter
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import Spine
from tutorgraph.text.identifiers import digest
from tutorgraph.updates.differences import Differences


def lay_out_again(
    book: Book, library: Library, found: Differences, joined: Mapping[str, list[str]], depth: str, *, everything: bool
) -> list[str]:
    """Return a note on each chapter that changes. `joined` holds the new files that each chapter takes, by its id."""
    units, chapters, notes = documents(library), [chapter for chapter in body(book) if chapter.blocks], []
    files = {unit.source.source: unit.passages for unit in units}
    old_files = {name: passages for name, passages in files.items() if name not in found.new_sources}
    pools = shares(old_files, Spine.model_construct(chapters=[*chapters], concept_graph=book.concept_graph))
    adopt_new_passages(pools, [old_files.get(name, []) for name in found.edited], found)
    quoted = " ".join(plain(passage.text) for passage in book.passages.values())
    covers = label(book.language, "edition_covers", topics="\n").partition("\n")[0]
    for chapter, pool in zip(chapters, pools, strict=True):
        if arrived := joined.get(chapter.id):
            names, own = {*arrived, *(passage.source for passage in pool)}, {passage.id for passage in pool}
            pool[:] = [p for name in files if name in names for p in files[name] if name in arrived or p.id in own]
        is_cut = any(key in found.gone for block in chapter.blocks for key in block.evidence)
        if not (everything or arrived or is_cut or any(p.source in found.edited or p.id in found.moved for p in pool)):
            continue
        planned = plan_blocks(chapter, pool, book.sources, depth, book.language) if pool else []
        before, chapter.blocks = chapter.blocks, merged(chapter, planned, found)
        if pool and chapter.blocks != before:
            (plan,) = plans_of([Unit(chapter.title, pool, library.describe(pool[0].source))], units, book.language)
            chapter.sources = plan.sources if chapter.sources or arrived else []
            if covers in chapter.summary or (chapter.summary and chapter.summary in quoted):  # not the user's own words
                chapter.summary = plan.summary
            pending = sum(block.status == "pending" for block in chapter.blocks)
            notes.append(f"Lay out '{chapter.title}' again: {len(chapter.blocks)} blocks, of which {pending} change.")
    return notes


def adopt_new_passages(pools: list[list[Passage]], edited: Sequence[list[Passage]], found: Differences) -> None:
    """Where chapters divide all of a file among them, text under a new heading goes with the text before it."""
    homes = {passage.id: pool for pool in pools for passage in pool}
    for passages in edited:
        if all(passage.id in homes for passage in passages if passage.id not in found.came):
            home = next((homes[passage.id] for passage in passages if passage.id in homes), None)
            for number, passage in enumerate(passages if home else []):
                home = homes.get(passage.id, home)
                if home is not None and passage.id not in homes:
                    home.insert(home.index(passages[number - 1]) + 1 if number else 0, passage)


def merged(chapter: Chapter, planned: list[Block], found: Differences) -> list[Block]:
    """Give each planned block the id of the old one most like it. That one stays if it is the same, or not quoted."""

    def keys_of(old: Block) -> set[str]:
        return {new for key in old.evidence for new in found.successors.get(key, [key])}

    def likeness(old: Block, new: Block) -> float:
        shared = len(keys_of(old) & {*new.evidence}) / (len(keys_of(old) | {*new.evidence}) or 1)
        is_alike = old.type == new.type or (old.origin == "user" and new.type != "section")
        return shared + shared * (old.title == new.title) if is_alike else 0

    blocks, left = list(planned), dict(enumerate(chapter.blocks))
    # A section that was rewritten stands for its own passages and no others, however the sections now fall.
    for place, old in enumerate(chapter.blocks):
        own = keys_of(old) if old.origin != "source" and old.type == "section" else set()
        if hit := [new for new in blocks if new.type == "section" and not new.id and own & {*new.evidence}]:
            blocks.insert(blocks.index(hit[0]) + (hit[0].evidence[0] not in own), left.pop(place))
            for new in hit:
                new.evidence = [key for key in new.evidence if key not in own]
    blocks = [block for block in blocks if block.evidence]
    pairs = [(likeness(old, new), i, j) for i, old in left.items() for j, new in enumerate(blocks)]
    for fit, i, j in sorted(pairs, key=lambda pair: -pair[0]):
        if fit and i in left and not blocks[j].id:
            old, new = left.pop(i), blocks[j]
            is_same = (old.evidence, old.count) == (new.evidence, new.count)
            stays = old.origin != "source" or (
                is_same and old.status == "ready" and found.moved.isdisjoint(old.evidence)
            )
            blocks[j] = old if stays else new.model_copy(update={"id": old.id})
    taken = [block.id for block in chapter.blocks]
    for number, block in enumerate(blocks):
        block.id = block.id or f"b{digest(chapter.id, number, *taken, *block.evidence, length=8)}"
    for place, old in left.items():
        if old.origin != "source":
            blocks.insert(place, old)
    return blocks

"""Which blocks a change in the sources touches, and where new material belongs."""

from collections import Counter
from collections.abc import Iterator

from tutorgraph.retrieval.bm25 import rank
from tutorgraph.retrieval.chapter_evidence import MOST_PER_WORD
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.places import file_of
from tutorgraph.retrieval.similarity import FITS, key_of, likeness, term_counts
from tutorgraph.retrieval.source_sections import leading, words_in
from tutorgraph.state.blocks import FRAMING, Block
from tutorgraph.state.changes import body, with_ids
from tutorgraph.state.document import Book, Chapter, Report
from tutorgraph.state.jobs import Rework
from tutorgraph.state.passages import Passage
from tutorgraph.state.spine import ChapterPlan
from tutorgraph.text.identifiers import digest
from tutorgraph.text.markdown import CITATION_MARK
from tutorgraph.updates.differences import Differences
from tutorgraph.updates.lectures import Lectures
from tutorgraph.updates.relayout import lay_out_again
from tutorgraph.updates.reworks import reopened, without_marks

RETELLS = 0.4  # where each file has its own chapter, a new one joins another only if it is this much like it
SECTION_WORDS = 400  # more new material than this gets a section of its own, and the others are left alone


class Placing:
    """Marks the blocks to be written again as pending, with the reason for each."""

    def __init__(self, document: Book | Report, library: Library, found: Differences) -> None:
        self.document, self.library, self.found = document, library, found
        self.reworks: dict[str, Rework] = {}
        self.is_edition = isinstance(document, Book) and (
            not document.model
            or any(block.origin == "source" and block.status == "ready" for block in document.blocks())
        )
        self.joined: dict[str, list[str]] = {}  # in a source edition: the new files that each chapter takes
        self.removed: list[str] = []  # the titles of chapters
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.arrivals: dict[str, list[str]] = {}  # by block
        self.cited = {citation.id: citation.passage for citation in document.citations}

    def run(self, depth: str, *, is_new_depth: bool) -> None:
        document, found = self.document, self.found
        homes = {key: block for _, block in reversed(list(self.sections())) for key in block.evidence}
        loose: dict[str, list[Passage]] = {name: self.library.passages(name) for name in found.new_sources}
        for key, passage in self.library.get([] if self.is_edition else found.added).items():
            if home := next((homes[near] for near in found.added[key] if near in homes), None):
                self.arrive(home, [passage])
            else:
                loose.setdefault(passage.source, []).append(passage)
        self.feed_empty_chapters(loose)
        lectures = Lectures(document, self.library, found.new_sources) if loose and isinstance(document, Book) else None
        if lectures:
            self.follow_lectures(lectures, loose)
        self.place(loose, lectures)
        written = [chapter for chapter in body(document) if chapter.blocks]
        if isinstance(document, Book) and self.is_edition and (found.notes or found.moved or is_new_depth):
            self.notes += lay_out_again(document, self.library, found, self.joined, depth, everything=is_new_depth)
        for chapter in written:
            had_prose = not chapter.edits.deleted or any(block.kind.is_prose for block in chapter.blocks)
            chapter.blocks = [
                b for b in chapter.blocks if (self.is_edition and b.origin == "source") or self.revisit(chapter, b)
            ]
            if not any(block.kind.is_prose or not had_prose for block in chapter.blocks):
                self.notes.append(f"Remove '{chapter.title}': its sources are gone.")
                self.removed.append(chapter.title)
                document.chapters.remove(chapter)
            elif is_new_depth and not self.is_edition:
                chapter.blocks = []
        if is_new_depth and not self.is_edition:
            self.reworks.clear()
            self.notes.append("Write every chapter again. Your own blocks stay.")

    def sections(self) -> Iterator[tuple[Chapter, Block]]:
        for chapter in body(self.document):
            for block in chapter.blocks:
                if block.type == "section" and block.origin != "user" and block.role not in FRAMING:
                    yield chapter, block

    def arrive(self, block: Block, passages: list[Passage]) -> None:
        if keys := [passage.id for passage in passages if passage.kind != "exercise"]:
            self.arrivals.setdefault(block.id, []).extend(keys)

    def revisit(self, chapter: Chapter, block: Block) -> bool:
        """Whether the block stays in the book."""
        gone, name = self.found.gone, f"{block.title or block.type} in '{chapter.title}'"
        marks = block.marks()
        lost = {mark for mark in marks if self.cited.get(mark) in gone}
        missing = [key for key in block.evidence if key in gone]
        arrived = self.arrivals.get(block.id, [])
        if block.origin == "user":
            if missing or lost:
                self.warnings.append(f"The sources of your own {name} have changed. Your words are left as they are.")
                without_marks(block, lost)
            return True
        # A block that cites nothing, such as a figure, rests on its passages as a whole.
        if not (lost or arrived or (not marks and len(missing) > len(block.evidence) / 2)):
            return True
        old = block.evidence
        evidence = [new for key in old for new in (self.found.successors.get(key, []) if key in gone else [key])]
        passages = list(self.library.get(dict.fromkeys([*evidence, *arrived])).values())
        if block.origin == "source" and block.type == "section":
            files = list(dict.fromkeys(passage.source for passage in passages))
            passages.sort(key=lambda passage: (files.index(passage.source), passage.position))
        elif block.origin == "model" and len(passages) < len(old) / 2:
            passages += self.substitutes(chapter, block, len(old) - len(passages))
        if not passages:
            self.notes.append(f"Remove {name}: its sources are gone.")
            return False
        block.evidence = [passage.id for passage in passages]
        mend = (
            block.origin == "model"
            and bool(block.kind.is_prose or block.count)
            and block.status == "ready"
            and len(lost) <= len(marks) / 2
        )
        changed = [key for key in block.evidence if key not in old]
        self.reworks[block.id] = reopened(block, self.document, mend=mend, changed=changed)
        reason = (
            f"{len(lost) or len(missing)} of its citations or passages changed or went" if missing else "new material"
        )
        self.notes.append(f"{'Mend' if mend else 'Rewrite'} {name}: {reason}.")
        return True

    def substitutes(self, chapter: Chapter, block: Block, count: int) -> list[Passage]:
        """A section takes passages that have no home yet; a small block, those of its chapter's sections."""
        if block.type != "section" or block.role in FRAMING:
            own = [key for other in chapter.blocks if other.type == "section" for key in other.evidence]
            own = own if block.role not in FRAMING else [key for _, other in self.sections() for key in other.evidence]
            return list(self.library.get(key for key in own if key not in block.evidence).values())[:count]
        used = {key for _, other in self.sections() for key in other.evidence}
        hits = self.library.search(f"{chapter.title} {block.title} {block.focus}", 3 * count)
        free = [hit for hit in hits if hit.id not in used and hit.kind != "exercise"]
        free = [
            hit for hit in free if not chapter.sources or any(file_of(place, [hit.source]) for place in chapter.sources)
        ]
        said = Counter(key_of(CITATION_MARK.sub("", block.markdown) or f"{block.title} {block.focus}"))
        fits = likeness(said, [term_counts([hit]) for hit in free])  # one shared word makes a hit
        return [hit for hit, fit in zip(free, fits, strict=True) if fit >= FITS][:count]

    def feed_empty_chapters(self, loose: dict[str, list[Passage]]) -> None:
        """A chapter for which the sources had nothing takes the new files that hold most of its title."""
        for chapter in body(self.document) if isinstance(self.document, Book) else []:
            if any(block.evidence or block.origin == "user" for block in chapter.blocks):
                continue
            title = set(key_of(chapter.title))
            names = [name for name, some in loose.items() if len(title & term_counts(some).keys()) > len(title) / 2]
            if names:
                chapter.blocks, chapter.sources = [], names
                for name in names:
                    del loose[name]
                self.notes.append(f"Write '{chapter.title}', which had no sources, from {', '.join(names)}.")

    def follow_lectures(self, lectures: Lectures, loose: dict[str, list[Passage]]) -> None:
        """A new file joins its lecture's chapter, and a new lecture becomes one. Other files stay `loose`."""
        new = loose.keys() & lectures.new
        for name in new.difference(*lectures.files):  # such as a README
            self.notes.append(f"Leave out {name}: it is no teaching text.")
            del loose[name]
        for number, (plan, files) in enumerate(zip(lectures.plans, lectures.files, strict=True)):
            if files and files <= new and lectures.stands_alone(number):
                self.offer(plan, lectures, f"from {', '.join(sorted(files))}")
            elif files & new and not files <= new and (home := lectures.home_of(number)) and home.blocks:
                for name in sorted(files & loose.keys() & new):
                    self.join(home, loose[name])
            else:
                continue
            for name in files & new:
                loose.pop(name, None)

    def place(self, loose: dict[str, list[Passage]], lectures: Lectures | None) -> None:
        """Each file's homeless passages go to the chapter most like them, or are offered as a new one."""
        if not self.is_edition:
            loose = {name: kept for name, some in loose.items() if (kept := [p for p in some if p.kind != "exercise"])}
        if not loose:
            return
        held: dict[str, list[Passage]] = {}
        for chapter, block in self.sections():
            held.setdefault(chapter.id, []).extend(self.library.get(block.evidence).values())
        files = {key: {passage.source for passage in some} for key, some in held.items()}
        is_by_file = all(len(own) == 1 for own in files.values()) and len(set().union(*files.values())) == len(held) > 2
        profiles, document = [term_counts(some) for some in held.values()], self.document
        chapters = {chapter.id: chapter for chapter in document.chapters}
        hits = self.library.search(document.question, 10) if isinstance(document, Report) else None
        for name, passages in loose.items():
            fits = dict(zip(held, likeness(term_counts(passages), profiles), strict=True))
            users = [key for key in held if name in files[key]]
            best, is_long = max(users or fits, key=fits.__getitem__, default=""), words_in(passages) >= SECTION_WORDS
            # A paragraph is too short to be judged by its words, and belongs with the rest of its file.
            least = (FITS if is_long else 0) if users else RETELLS if is_by_file and is_long else FITS
            if hits is not None and not {hit.id for hit in hits} & {passage.id for passage in passages}:
                self.notes.append(f"Leave out what is new in {name}: it does not bear on the question.")
            elif best and fits[best] >= least:
                self.join(chapters[best], passages)
            else:
                self.offer(
                    ChapterPlan(title=self.title_of(passages), sources=[name]), lectures, f"{name} fits no other"
                )

    def join(self, chapter: Chapter, passages: list[Passage]) -> None:
        words, name, title = words_in(passages), passages[0].source, self.title_of(passages)
        sections = [block for owner, block in self.sections() if owner is chapter]
        if chapter.sources and name in self.found.new_sources:
            chapter.sources.append(name)
        if self.is_edition:
            self.joined.setdefault(chapter.id, []).append(name)
        elif sections and (isinstance(self.document, Report) or words < SECTION_WORDS):
            about = [Passage(block.id, "", block.markdown or block.focus) for block in sections]
            best = rank(" ".join(passage.text for passage in passages), about)[0]
            block = next(block for block in sections if block.id == best.id)
            self.arrive(block, leading(rank(chapter.title, passages), SECTION_WORDS))
            return
        else:
            evidence = [passage.id for passage in leading(passages, MOST_PER_WORD * 1200)]
            block = Block(type="section", title=title, words=min(words, 1200), evidence=evidence)
            block.id = f"b{digest(chapter.id, passages[0].id, 0, length=8)}"
            chapter.blocks.insert(chapter.blocks.index(sections[-1]) + 1 if sections else len(chapter.blocks), block)
        self.notes.append(f"Add '{title}' to '{chapter.title}', from {name}.")

    def title_of(self, passages: list[Passage]) -> str:
        first, source = passages[0], self.library.describe(passages[0].source)
        whole = source.title if first.source in self.found.new_sources else ""
        return whole or (first.headings[-1] if first.headings else source.title or source.source)

    def offer(self, plan: ChapterPlan, lectures: Lectures | None, reason: str) -> None:
        chapters, name = self.document.chapters, file_of(plan.sources[0], self.found.new_sources)
        (chapter,) = with_ids([plan], {chapter.id for chapter in chapters})
        chapters.insert(lectures.place_for(name) if lectures and name else len(chapters), chapter)
        self.notes.append(f"New chapter '{chapter.title}': {reason}. Delete it from the plan to decline.")

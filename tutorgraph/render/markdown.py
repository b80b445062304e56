"""book.md and report.md: one file that renders on GitHub and in Obsidian."""

import re
from collections import Counter

from tutorgraph.render.exports.entries import note
from tutorgraph.render.exports.gfm import MARK, escape, link, quoted, rewrite, rewrite_line
from tutorgraph.render.exports.manuscript import Box, Heading, Manuscript, Part, Prose
from tutorgraph.render.exports.pictures import Picture
from tutorgraph.sources.own_output import EXPORT_MARK
from tutorgraph.state.document import Book, Report
from tutorgraph.text.markup import paragraphs

FIGURES = "figures"
MARKS = re.compile(f"(?:{MARK}[\\w-]+{MARK})+")


def document_markdown(document: Book | Report) -> tuple[str, dict[str, bytes]]:
    """The text, and the pictures that it links to, by their relative paths."""
    text, pictures = manuscript_markdown(Manuscript(document), FIGURES)
    return text, {f"{FIGURES}/{name}": data for name, data in pictures.items()}


def manuscript_markdown(manuscript: Manuscript, folder: str) -> tuple[str, dict[str, bytes]]:
    document = manuscript.document
    parts = [f"# {rewrite_line(document.title)}", rewrite(manuscript.description, 3)]
    cover = [manuscript.cover] if manuscript.cover else []
    parts += [*(rewrite(escape(line), 3) for line in manuscript.byline), *(written(one, folder) for one in cover)]
    if manuscript.notices:
        parts.append(quoted(paragraphs(rewrite(escape(notice), 3) for notice in manuscript.notices)))
    if isinstance(document, Book):
        parts.append(contents(manuscript))
    parts += [written(part, folder) for part in manuscript.parts + manuscript.closing("about")]
    text = MARKS.sub(lambda marks: footnote_marks(marks[0], manuscript), paragraphs(parts))
    files = {part.name: part.data for part in [*cover, *manuscript.parts] if isinstance(part, Picture)}
    return paragraphs([text, f"[//]: # ({EXPORT_MARK})", footnotes(manuscript)]) + "\n", files


def written(part: Part, folder: str) -> str:
    match part:
        case Heading():
            return f"{'#' * (part.level + 1)} {heading_text(part)}"
        case Prose():
            return rewrite(part.markdown, part.top + 1)
        case Box():
            title = f"**{rewrite_line(part.title).replace('**', '')}**" if part.title else ""
            return quoted(paragraphs([title, rewrite(part.markdown, 4)]))
        case Picture():
            return "!" + link(escape(part.alt), f"{folder}/{part.name}")


def heading_text(heading: Heading) -> str:
    return f"{heading.number} {rewrite_line(heading.markdown)}".strip()


def contents(manuscript: Manuscript) -> str:
    """Links by GitHub's rule for anchors, which numbers the repeats of a heading."""
    seen: Counter[str] = Counter()
    lines = []
    for part in manuscript.parts:
        if isinstance(part, Heading):
            text = MARKS.sub("", heading_text(part))
            anchor = re.sub(r"[^\w -]|&lt;", "", text.lower()).replace(" ", "-")
            if part.level == 1:
                lines.append(f"- [{text}](#{anchor}{f'-{seen[anchor]}' if seen[anchor] else ''})")
            seen[anchor] += 1
    return paragraphs([f"**{manuscript.label('contents')}**", "\n".join(lines)]) if lines else ""


def footnote_marks(marks: str, manuscript: Manuscript) -> str:
    found = []
    for citation_id in filter(None, marks.split(MARK)):
        if cited := manuscript.cite(citation_id):
            number, caution = cited
            found.append(f"[^{number}] (**{caution}**) " if caution else f"[^{number}]")
        else:
            found.append(escape(f"[^{citation_id}]"))
    return "".join(dict.fromkeys(found)).rstrip()


def footnotes(manuscript: Manuscript) -> str:
    lines = [MARKS.sub("", rewrite(f"{work.label} {work.entry}".strip(), 3)) for work in manuscript.works()]
    for reference in manuscript.reference_list():
        text = " ".join(
            map(rewrite_line, note(reference, manuscript.work_of(reference), with_quotes=manuscript.is_paraphrase))
        )
        lines.append(f"[^{reference.number}]: {MARKS.sub('', text)}")
    return paragraphs([f"## {manuscript.label('references')}", *lines]) if lines else ""

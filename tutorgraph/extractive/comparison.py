"""An evidence brief's comparison: the sentence of each passage that comes nearest to the question, side by side."""

from tutorgraph.extractive.citing import Citer
from tutorgraph.extractive.headings import role, tidy
from tutorgraph.extractive.paragraphs import LEANS_BACK, length, paragraphs
from tutorgraph.extractive.prose import inert
from tutorgraph.extractive.sections import IMPLEMENTATION
from tutorgraph.extractive.similarity import key_of
from tutorgraph.render.labels import label
from tutorgraph.render.still import table
from tutorgraph.state.passages import Passage
from tutorgraph.text.sentences import sentences

SENTENCES_PER_ROW = 2


def comparison_markdown(question: str, passages: list[Passage], citer: Citer, language: str) -> str:
    asked = set(key_of(question))
    rows: dict[str, list[str]] = {}
    for passage in passages:
        prose = [paragraph.text for paragraph in paragraphs(passage) if paragraph.kind == "prose"]
        whole = [s for text in prose for s in sentences(text) if s.endswith((".", "。")) and 6 <= length(s) <= 60]
        usable = [sentence for sentence in whole if sentence in passage.text and not LEANS_BACK.match(sentence)]
        aspect = tidy(passage.headings[-1]) if passage.headings else passage.source
        is_aside = role(aspect) != "topic" or any(map(IMPLEMENTATION.search, passage.headings))
        if usable and not is_aside and len(rows.get(aspect, [])) < SENTENCES_PER_ROW:
            best = max(usable, key=lambda sentence: len(asked & set(key_of(sentence))) + ("**" in sentence))
            rows.setdefault(aspect, []).append(inert(best) + citer.mark(passage, best))
    header = [label(language, "aspect"), label(language, "best_evidence")]
    return table([header, *([inert(aspect), " ".join(said)] for aspect, said in rows.items())]) if rows else ""

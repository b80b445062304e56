"""An evidence brief's comparison: under each heading, the sentence that comes nearest to the question."""

from tutorgraph.extractive.citing import Citer, inert
from tutorgraph.extractive.subtopics import asked_terms, best_sentence, heading_of, own_passages
from tutorgraph.render.labels import label
from tutorgraph.state.passages import Passage
from tutorgraph.text.markup import table


def comparison_markdown(question: str, passages: list[Passage], citer: Citer, language: str) -> str:
    rows = []
    for heading in dict.fromkeys(map(heading_of, passages)):
        text, quote, passage = best_sentence(own_passages(heading, passages), asked_terms(question))
        rows += [[inert(heading), citer.cited(text, passage, quote)]] if text else []
    return table([[label(language, "aspect"), label(language, "best_evidence")], *rows]) if rows else ""

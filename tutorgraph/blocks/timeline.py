"""Dated events, in order."""

from pydantic import Field

from tutorgraph.render.labels import label
from tutorgraph.state.bounds import Line, Phrase
from tutorgraph.state.claims import Claim
from tutorgraph.state.content import Content
from tutorgraph.state.record import Record
from tutorgraph.text.markup import bullets, strong


class Event(Record):
    date: Phrase
    text: Line


class Timeline(Content):
    name = "timeline"
    titles = {
        "en": "Timeline",
        "zh": "时间线",
        "ja": "年表",
        "de": "Zeitleiste",
        "fr": "Chronologie",
        "es": "Cronología",
    }
    items_field = "events"
    fewest_items = 2
    citing = {"text"}

    events: list[Event] = Field(min_length=2, max_length=16)

    def claims(self) -> list[Claim]:
        return [Claim(event.text, f"{event.date}:", item=number) for number, event in enumerate(self.events)]

    def markdown(self, language: str, answers: bool = True) -> str:
        return bullets(strong(event.date) + label(language, "colon") + event.text for event in self.events)

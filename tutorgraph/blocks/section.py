"""The main prose of a chapter."""

from tutorgraph.state.content import Content, Size


class Section(Content):
    name = "section"
    titles = {"en": "Section", "zh": "小节", "ja": "節", "de": "Abschnitt", "fr": "Section", "es": "Sección"}
    size = Size(1200, 200, 2500)
    is_prose = True

"""A short link between sections, a chapter's summary, or the user's own words."""

from tutorgraph.state.content import Content, Size


class LinkingText(Content):
    name = "text"
    titles = {"en": "Text", "zh": "正文", "ja": "本文", "de": "Text", "fr": "Texte", "es": "Texto"}
    size = Size(200, 40, 800)
    is_prose = True

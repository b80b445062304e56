"""A boxed note, such as a key idea or a common pitfall."""

from tutorgraph.state.content import Content, Size


class Callout(Content):
    name = "callout"
    titles = {"en": "Note", "zh": "提示", "ja": "メモ", "de": "Hinweis", "fr": "Remarque", "es": "Nota"}
    size = Size(70, 30, 200)
    is_prose = True

"""What every type of block provides. Each type is a subclass in blocks/, and registers itself here."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self

from tutorgraph.state.claims import Claim, claims_in
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Json, Record

BLOCK_TYPES: dict[str, type["Content"]] = {}


class Size(NamedTuple):
    """Words of prose, or the number of items."""

    usual: int
    least: int
    most: int


class Fault(Record):
    """Something for the model to repair, in words for the model."""

    message: str
    where: str = ""  # some of the text at fault
    item: int | None = None
    # If it outlives the repair: the block is a gap; the user is warned; or it is left to the claim's own check.
    outcome: Literal["gap", "warning", "verdict"] = "gap"


class KeyedQuestion(NamedTuple):
    question: str
    options: list[str]
    answer: int


class Content(Record):
    """The fields are the schema of the model's reply. Each text is Markdown, with $formulas$ and citation marks."""

    name: ClassVar[str]
    titles: ClassVar[dict[str, str]]  # what readers call it, by language
    size: ClassVar[Size] = Size(0, 0, 0)
    tokens: ClassVar[int] = 250  # of a usual reply, or of one item
    is_prose: ClassVar[bool] = False  # then it has no fields, and the reply is the block's Markdown
    reviews: ClassVar[bool] = False  # it ranges over the chapter, not over the section that it follows
    numbered: ClassVar[bool] = False
    in_chapter: ClassVar[bool] = True  # else it is shown elsewhere in the book
    items_field: ClassVar[str] = ""  # a list whose items can be dropped or replaced one by one
    fewest_items: ClassVar[int] = 1
    citing: ClassVar[set[str]] = set()  # the fields, at any depth, that may cite
    verbatim: ClassVar[set[str]] = set()  # those that are not Markdown

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" in vars(cls):
            BLOCK_TYPES[cls.name] = cls

    @classmethod
    def title_in(cls, language: str) -> str:
        return cls.titles.get(language[:2].lower(), cls.titles["en"])

    @classmethod
    def prompt_values(cls, passages: Mapping[str, Passage]) -> dict[str, str]:
        """Return what its prompt needs beyond the values of every block. May do blocking I/O."""
        return {}

    def check(self) -> None:
        """Raise BadReply for what is certainly unusable, so that the model is asked again."""

    def bind(self, role: str, passages: Mapping[str, Passage]) -> None:
        """Hold a reply to its role, and take what it names from the passages, by their labels. May raise BadReply."""

    def faults(self) -> list[Fault]:
        """Run or compute what can be, fill in what really happened, and return what needs repair. May block."""
        return []

    def formulas(self) -> list[str]:
        """Return the LaTeX that stands in fields of its own."""
        return []

    def claims(self) -> list[Claim]:
        """Return everything that the judge should read."""
        return [claim for text in self.texts(self.citing) for claim in claims_in(text)]

    def keyed_questions(self) -> list[KeyedQuestion]:
        """Return, one for each item, the questions that are answered again without their keys."""
        return []

    def finish(self, supporting: Sequence[Passage]) -> list[str]:
        """Do the last work, given the passages that bear it out, and return warnings. May block."""
        return []

    def markdown(self, language: str, answers: bool = True) -> str:
        raise NotImplementedError

    @classmethod
    def read_item(cls, markdown: str) -> Json | None:
        """Return the fields of one item from its Markdown, without the list's marker, or None if they cannot be had."""
        return None

    def hints(self) -> list[str]:
        """Return the hints that `answers=False` leaves out, in the order of the questions."""
        return []

    def answer_key(self, language: str) -> list[str]:
        """Return what `answers=False` leaves out, in the order of the questions."""
        return []

    def drawing(self, language: str, width: int) -> str:
        """Return an SVG, or nothing. ValueError says why one cannot be drawn."""
        return ""

    def description(self, language: str) -> str:
        """Return the drawing in words."""
        return ""

    def study_cards(self, language: str) -> list[tuple[str, str, str]]:
        """Return, for a deck, each question alone, its front and its back."""
        return []

    def as_reply(self) -> Json:
        """Return it as the model gave it, without what code computed."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def items(self) -> list[Any]:
        return getattr(self, self.items_field) if self.items_field else []

    def with_items(self, items: Sequence[Any]) -> Self:
        return self.model_copy(update={self.items_field: list(items)})

    def map_texts(self, change: Callable[[str, str], str]) -> Self:
        """Return a copy with change(text, field name) applied to each text that a person reads."""

        def walk(value: Any, field: str) -> Any:
            if isinstance(value, Record):
                return value.model_copy(update={name: walk(inner, name) for name, inner in value})
            if isinstance(value, list):
                return [walk(inner, field) for inner in value]
            return change(value, field) if value and isinstance(value, str) and field not in self.verbatim else value

        changed: Self = walk(self, "")
        return changed

    def texts(self, fields: set[str] | None = None) -> list[str]:
        found: list[str] = []

        def collect(text: str, field: str) -> str:
            found.extend([text] if fields is None or field in fields else [])
            return text

        self.map_texts(collect)
        return found

"""A prompt as the scripted model sees it, and the sentences that it draws from one."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tutorgraph.state.claims import claims_in
from tutorgraph.text.language import detect_language
from tutorgraph.text.measures import CJK, count_words
from tutorgraph.text.sentences import sentences

TASK = re.compile(r'<task name="(\w+)" language="([\w-]+)"(?: size="(\d+)")?>\n(.*)</task>', re.DOTALL)
PASSAGE = re.compile(r'<passage id="([\w-]+)"[^>]*>\n(.*?)\n</passage>', re.DOTALL)
TEXT = re.compile(r"<text>\n(.*?)\n</text>", re.DOTALL)
# For prose in another language than its sources', or with none.
VOCABULARY = {
    "en": "the and that with idea model method result cause effect change measure example reason system value rule "
    "depends explains follows shows limits shapes simple general careful useful common each every between through",
    "zh": "这个 概念 模型 方法 结果 原因 影响 变化 度量 例子 系统 数值 规律 "
    "取决于 说明 导致 表明 限制 简单 一般 常见 因此 通过 的 和",
    "ja": "この その 概念は 模型が 方法を 結果に 原因と 影響の 変化で 例えば 体系も "
    "値から 規則により 示して ために ような しかし また",
    "de": "der die und nicht eine wird Begriff Verfahren Ergebnis Ursache Wirkung Änderung Beispiel Größe erklärt "
    "zeigt begrenzt einfach allgemein häufig zwischen durch deshalb auch",
    "fr": "le la les une dans pour notion méthode résultat cause effet changement exemple règle explique montre "
    "dépend générale souvent entre donc aussi",
    "es": "el la los una para concepto método resultado causa efecto cambio ejemplo regla explica muestra depende "
    "también siempre entre porque",
}


@dataclass
class Request:
    text: str  # every message, joined
    body: dict

    def __post_init__(self):
        found = TASK.search(self.text)
        self.task, self.language, size, self.instructions = found.groups() if found else ("", "en", None, "")
        self.size = int(size or 0)
        self.random = random.Random(self.text)
        self.passages = dict(PASSAGE.findall(self.text))
        self.shown = "".join(TEXT.findall(self.text)[:1])
        if not self.passages:  # a review sees only the chapter's prose, and cites as that does
            for claim in claims_in(self.shown):
                for label in claim.labels[:1]:
                    self.passages[label] = f"{self.passages.get(label, '')} {claim.text}".strip()
        self.is_unspaced = self.language[:2] in ("zh", "ja")
        self.words = round(self.size / 1.6) if self.is_unspaced else self.size

    def field(self, *names: str) -> str:
        found = re.search(rf"^(?:{'|'.join(names)})[^:：\n]*[:：] ?(.*)", self.text, re.MULTILINE)
        return found[1] if found else ""

    def speaks(self, text: str) -> bool:
        return detect_language(text) in (self.language[:2], None)

    @cached_property
    def quotable(self) -> list[tuple[str, str]]:
        """The passages' plain sentences with their ids; none if they are in another language."""
        if not self.speaks(" ".join(self.passages.values())):
            return []
        return [
            (" ".join(sentence.split()), label)
            for label, text in self.passages.items()
            for sentence in sentences(re.sub(r"```.*?```|\$\$.*?\$\$", "\n\n", text, flags=re.DOTALL))
            if count_words(sentence) >= 5 and re.fullmatch(rf"[A-Z{CJK}*]\S[^|]*[^.A-Z][.。]", sentence)
        ]

    @cached_property
    def vocabulary(self) -> list[str]:
        found = re.findall(rf"[{CJK}]{{2}}|\b[a-zäöüßéè]{{2,}}\b", " ".join(text for text, _ in self.quotable))
        return found if len(found) > 40 else VOCABULARY.get(self.language[:2], VOCABULARY["en"]).split()

    def phrase(self, words: int) -> str:
        return ("" if self.is_unspaced else " ").join(self.random.choices(self.vocabulary, k=words))

    def made_up(self, words: int = 18, end: str = ".") -> str:
        text = self.phrase(words)
        return text[0].upper() + text[1:] + ({".": "。", "?": "？"}[end] if self.is_unspaced else end)

    def cite(self, sentence: str, label: str | None) -> str:
        return f"{sentence[:-1]} [{label}]{sentence[-1]}" if label else sentence

    def supply(self, shuffled: bool = False) -> Iterator[tuple[str, str | None]]:
        """Each of the passages' sentences once, then made-up ones."""
        yield from self.random.sample(self.quotable, len(self.quotable)) if shuffled else self.quotable
        labels = [] if self.quotable else list(self.passages)
        while True:
            yield self.made_up(), self.random.choice(labels) if labels else None

    def facts(self, count: int) -> list[str]:
        """Cited sentences, as long as there is any passage to cite."""
        supply, first = self.supply(shuffled=True), next(iter(self.passages), None)
        return [self.cite(text, label or first) for text, label in (next(supply) for _ in range(count))]

    def prose(self, words: int, shuffled: bool = False) -> str:
        """Every second sentence is cited."""
        written, total, supply = [], 0, self.supply(shuffled)
        while total < words:
            sentence, label = next(supply)
            written.append(self.cite(sentence, None if len(written) % 2 else label))
            total += count_words(sentence) if self.is_unspaced else min(count_words(sentence), len(sentence.split()))
        space = "" if self.is_unspaced else " "
        return "\n\n".join(space.join(written[start : start + 6]) for start in range(0, len(written), 6))

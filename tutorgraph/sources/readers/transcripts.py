"""Subtitles (WebVTT and SubRip) as paragraphs of prose, each with the time at which it begins."""

import re
from collections.abc import Iterator
from html import unescape

from tutorgraph.sources.chunking import size
from tutorgraph.sources.parts import ParsedFile, Part, SourceFile
from tutorgraph.sources.readers.inline import finished, literal
from tutorgraph.sources.readers.plain import text_of

TIME = r"(?:\d+:)?\d\d?:\d\d[.,]\d+"
# A cue's lines end at an empty line, or at the next cue where that line is missing.
CUE = re.compile(rf"(?m)^ *({TIME}) *--> *({TIME}).*((?:\n(?!(?:\d+\n)?.*-->).+)*)")
MARKUP = re.compile(rf"<rt>[^<]*|</?(?:[biuvc]|font|lang|ruby|rt)(?:[ .][^<>]*)?>|<{TIME}>|\{{\\[^{{}}]*\}}")
SOUND = re.compile(r"^(?:>>|-(?= ))|\[(?:music|applause|laughter|inaudible|silence|noise)\]", re.IGNORECASE)
SHORT, LONG = 50, 120  # words after which a paragraph ends: with a sentence, or anyway


def read(upload: SourceFile) -> ParsedFile:
    paragraphs: list[tuple[int, str]] = []
    for start, line in spoken_lines(text_of(upload)):
        said = paragraphs[-1][1] if paragraphs else ""
        if said and size(said) < (SHORT if said.endswith(tuple(".?!。？！")) else LONG):
            paragraphs[-1] = (paragraphs[-1][0], f"{said}\n{line}")
        else:
            paragraphs.append((int(start), line))
    return ParsedFile([Part(finished(literal(said)), time=clock(start)) for start, said in paragraphs])


def spoken_lines(text: str) -> Iterator[tuple[float, str]]:
    shown, until = "", 0.0
    for start, end, words in CUE.findall(text):
        lines = [SOUND.sub("", unescape(line)).strip() for line in MARKUP.sub("", words).split("\n")]
        lines = list(filter(None, lines))
        # Automatic captions scroll: a cue begins with the line on which the one before it ended.
        scrolled = lines[:1] == [shown] and seconds(start) - until < 0.02
        yield from ((seconds(start), line) for line in lines[scrolled:])
        shown, until = lines[-1] if lines else "", seconds(end)


def seconds(time: str) -> float:
    return float(sum(float(field) * 60**place for place, field in enumerate(time.replace(",", ".").split(":")[::-1])))


def clock(time: int) -> str:
    return f"{time // 3600}:{time // 60 % 60:02}:{time % 60:02}" if time >= 3600 else f"{time // 60}:{time % 60:02}"

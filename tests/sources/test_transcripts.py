import asyncio
import json

import pytest

from tests.sources.samples import read, text_of
from tutorgraph import research_graph

CAPTIONS = """WEBVTT - A lecture

NOTE cut the joke

STYLE
::cue { color: red }

opening
00:02.100 --> 00:06.400 align:start
<v.loud Ann Lee>[Music] A <i>bore</i> is a wave

00:06.400 --> 00:09.000
that runs upstream when h &lt; 2 and g > 1.</v>
"""
SUBRIP = """1
00:00:02,100 --> 00:00:06,400
{\\an8}A <font color="red">bore</font> is a wave
2
00:00:06,400 --> 00:00:09,000
that runs upstream
when h < 2 and g > 1.
"""


@pytest.mark.parametrize(("text", "suffix"), [(CAPTIONS, ".vtt"), (SUBRIP, ".srt")])
def test_cues_join_into_prose(text, suffix):
    (passage,) = read(text, suffix).passages

    assert (passage.text, passage.time) == ("A bore is a wave that runs upstream when h < 2 and g > 1.", "0:02")


def test_a_scrolled_line_is_read_once_and_a_repeated_one_twice():
    cues = [(0, 2, " \nthe<00:00:01.000><c> tide</c>"), (2, 4, "the tide\nturns"), (5, 6, "again"), (7, 8, "again")]
    text = "".join(f"00:0{start}.000 --> 00:0{end}.000\n{words}\n\n" for start, end, words in cues)

    assert text_of(read(text, ".vtt")) == "the tide turns again again"


def test_a_report_cites_the_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = [f"Port {n} has a long pier, and boats tie up there for the night." for n in range(59)]
    said[50] = "A bore is a wave that runs up a river."
    cues = [f"01:{n:02}:00.000 --> 01:{n:02}:50.000\n{words}" for n, words in enumerate(said)]
    (lecture := tmp_path / "lecture.vtt").write_text("\n\n".join(["WEBVTT", *cues]), encoding="utf-8")
    request = {"question": "What is a bore?", "sources": [str(lecture)], "yes": True, "out": str(out := tmp_path / "o")}
    asyncio.run(research_graph().ainvoke(request))

    citations = json.loads((out / "report.json").read_text(encoding="utf-8"))["citations"]
    time = next(citation["time"] for citation in citations if "bore" in citation["quote"])
    assert "1:30:00" < time <= "1:50:00"
    assert all(time in (out / name).read_text(encoding="utf-8") for name in ("report.md", "index.html"))

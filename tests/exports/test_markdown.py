import random
import re

import pytest
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tests.exports.documents import block, book, evidence, report, saying
from tutorgraph.render.exports.formats import export
from tutorgraph.render.exports.gfm import rewrite
from tutorgraph.render.markdown import document_markdown
from tutorgraph.render.overview import overview_chapter
from tutorgraph.state.document import Book, Chapter
from tutorgraph.state.passages import Source
from tutorgraph.text.markdown import parser

VIEWER = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])


def viewed(markdown):
    return list(SyntaxTreeNode(VIEWER.parse(markdown)).walk())


@pytest.mark.parametrize("make", [book, report])
def test_the_footnotes_are_exactly_what_is_cited(make):
    text, _ = document_markdown(make())
    body, references = text.split("## References")

    assert set(re.findall(r"\[\^(\w+)\]", body)) == {"1", "2", "3"}
    assert re.findall(r"\[\^(\w+)\]:", references) == ["1", "2", "3"]
    assert "week_1/force.pdf, p. 4" in references
    assert "“It goes as $1/d^3$.”" in references
    assert "(abstract only)" in references and "(retracted)" in references
    assert "Never cited" not in text


def test_only_the_unsupported_claim_is_marked():
    text, _ = document_markdown(book())
    assert "cheese.[^1] (**unsupported**)" in text
    assert text.count("**unsupported**") == 1


def test_answers_are_at_the_back():
    front, back = document_markdown(book())[0].split("\n## Answers\n")
    assert "When do spring tides come?" in front
    for answer in ("reinforce each other", "Twice the amplitude"):
        assert answer in back and answer not in front


def test_gaps_are_named_without_their_errors():
    text, _ = document_markdown(book())
    assert "could not be written: Quiz: resonance" in text
    assert "HTTP 500" not in text
    assert "Friction" in document_markdown(report())[0]


def test_every_picture_is_delivered_and_shown_once(tmp_path):
    export(book(), "markdown", tmp_path / "my notes.md")
    nodes = viewed((tmp_path / "my notes.md").read_text(encoding="utf-8"))
    shown = [node.attrs["src"].replace("%20", " ") for node in nodes if node.type == "image"]

    assert len(shown) == len(set(shown)) == 6
    assert {tmp_path / name for name in shown} == set((tmp_path / "my notes-figures").iterdir())


def test_a_long_concept_map_is_cut_to_fit_pages():
    chapters = [Chapter(id=f"c{n}", title=f"Part {n}", covers=[f"idea{n}"]) for n in range(40)]
    long = Book(title="Long", chapters=chapters, concept_graph={"nodes": [{"id": f"idea{n}"} for n in range(40)]})
    long.chapters.insert(0, overview_chapter(long))

    windows = [re.search(rb'viewBox="0 (\d+) \d+ (\d+)"', svg).groups() for svg in document_markdown(long)[1].values()]

    assert len(windows) > 3
    assert all(int(height) <= 420 for _, height in windows)
    assert [int(top) for top, _ in windows[1:]] == [int(top) + int(height) for top, height in windows[:-1]]


def test_a_figure_that_cannot_be_drawn_keeps_its_caption():
    made = saying("Text.")
    made.chapters[0].blocks.append(block("figure", data={"kind": "chart", "caption": "Heights.", "alt": "Bars"}))
    text, files = document_markdown(made)
    assert "Heights." in text
    assert not files


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (r"So \(x^2\) costs $5 and $10", r"So $x^2$ costs \$5 and \$10"),
        (r"Then \[a = b\] holds", "Then\n\n$$\na = b\n$$\n\nholds"),
        ("$$\na\n+ b % why\n=\nc\n$$", "$$\na + b = c\n$$"),
        ("**注意：**这里设$x$为零", "**注意：** 这里设 $x$ 为零"),
        ("![[secret]] %%hidden%% #tag", r"!\[\[secret]] %\%hidden%\% \#tag"),
        ("```dataviewjs\nrun()\n```", "```\nrun()\n```"),
        ("[a file](notes/a.md) and ![a cat](https://example.org/cat.png)", "a file and a cat"),
        ("snake_case, 3 < 4 and `a[^b]`", "snake_case, 3 < 4 and `a[^b]`"),
    ],
)
def test_text_is_written_as_other_viewers_need_it(given, written):
    assert rewrite(given, 3) == written


@pytest.mark.parametrize(
    "markdown",
    [
        "1. one\n\n   - inner\n   - more\n\n2. two\n\n   ```python\n   x = 1\n   ```",
        "> quoted *words* and **strong _mixed_**\n>\n> more",
        "| a | b |\n|:--|--:|\n| `x` | 1 \\| 2 |",
        "[see \\[1\\] here](https://example.org)",
        "1\\. not a list\n\\- nor this\n\\# nor a heading",
        "a \\* b \\_c\\_ &amp;amp; \\\\ ``a ` b`` [link](https://example.org/a?b=1)",
    ],
)
def test_rewriting_keeps_the_meaning(markdown):
    assert VIEWER.render(rewrite(markdown, 3)) == parser().render(markdown)


def test_no_text_becomes_html_or_a_remote_image():
    pieces = ["<script>", "<img src=//x.org/a>", "<!--", "![a](https://x.org/a.png)", "[b](https://x.org)", "[^a]"]
    pieces += ["[c](javascript:f)", "](https://x.org)", "<br>", "&lt;b>", "```", "~~~", "$$", "\\(", "\\)", "    "]
    pieces += [*"!$`\\*_|<>[]():-#a ", "\n", "\n\n", "> ", "- ", "| a | b |\n|-|-|\n|"]
    chance, cited = random.Random(8), evidence()

    def noise():
        return "".join(chance.choices(pieces, k=chance.randint(1, 12)))

    for turn in range(400):
        status = "running" if turn % 100 else "complete"  # only a finished book runs Pandoc
        made = saying(noise(), **cited, title=noise(), description=noise(), model="scripted", status=status)
        made.chapters[0].title = made.chapters[0].blocks[0].title = noise()
        made.sources[0] = Source("week_1/force.pdf", noise(), (noise(),), doi=noise())
        made.citations[0].quote = noise()
        text, files = document_markdown(made)
        for node in viewed(re.sub(r"(?m)^\[\^\d+\]: ", "", text)):
            assert not node.type.startswith("html"), text
            assert node.type != "image" or node.attrs["src"] in files, text
        assert "\0" not in text

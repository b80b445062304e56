import io
import json

import pytest
from PIL import Image

from tests.sources.samples import read, text_of
from tutorgraph.sources.formats import parse
from tutorgraph.sources.parts import SourceFile, Unreadable
from tutorgraph.sources.selection import Selection


def shown(text, suffix=".md", **options):
    reading = parse(SourceFile(text.encode(), suffix, **options))
    assert reading.note == ""
    return text_of(reading).replace("\n\n", " / ")


def read_among(top, name, files, **options):
    for path, content in files.items():
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).write_bytes(content.encode() if isinstance(content, str) else content)
    path = top / name
    return parse(SourceFile(path.read_bytes(), path.suffix.lower(), path.parent, top=top, **options))


def picture():
    Image.new("RGB", (60, 60)).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "```{index} tide\n```\n\n````{prf:theorem} Lag\n:label: t\n\nIt lags $a$.\n````\n\nBy {prf:ref}`t`, so.",
            "**Theorem: Lag** / It lags $a$. / By the theorem “Lag”, so.",
        ),
        (":::{admonition} A slip\n:class: tip\n\nNo.\n:::\n% private\n+++\nYes.", "**A slip** / No. / Yes."),
        ("Go :material-run: on.\n\n*[HW]: high water", "Go on. / HW: high water"),
        ("```{note} Tides\nlag.\n```", "Tides lag."),
        ("::::{tab-set}\n:::{tab-item} Ebb\nOut.\n:::\n::::", "**Ebb** / Out."),
        ("```{code-cell} ipython3\n---\ntags: [hide-input]\n---\nx = 1\n```", "```python\nx = 1\n```"),
        (
            "```{list-table} Ports\n:header-rows: 1\n\n* - a\n  - b\n* - 1\n  - 2\n```",
            "**Ports** / | a | b |\n| --- | --- |\n| 1 | 2 |",
        ),
        ('```{csv-table}\n:header: a, b\n\n1, "2, 3"\n```', "| a | b |\n| --- | --- |\n| 1 | 2, 3 |"),
        ("(n)=\n## Neaps\n\nSee {ref}`n` or [](#n), in m{sup}`2`.", "See “Neaps” or “Neaps”, in m²."),
        ("$$\nh = 1\n$$ (h)\n\nBy {eq}`h`.", r"$$h = 1 \qquad (1)$$ / By equation (1)."),
        ("Shown by {cite}`airy1845`, {cite}`lamb1932`.", "Shown by Airy (1845), Lamb (1932)."),
        ('=== "Ebb"\n\n    Out.\n\n\n    Far.\n\n=== "Flood"\n\n    In.', "**Ebb** / Out. / Far. / **Flood** / In."),
        (
            '!!! tip "Mind"\n\n    ??? note ""\n\n        ```sh\n        ls\n        ```\n\n    Go.',
            "**Mind** / ```sh\nls\n``` / Go.",
        ),
        (
            "/// warning | Deep\nWater.\n///\n\n:::tip[Swim]\nWell.\n:::",
            "**Warning: Deep** / Water. / **Swim** / Well.",
        ),
        ("> [!tip]- Neaps\n> See [[Tide#Range]] and [[a/b|this]]. ^id12", "**Neaps** / See Tide > Range and this."),
        ("{% highlight c %}\nint *a, *b;\n{% endhighlight %}", "```c\nint *a, *b;\n```"),
    ],
)
def test_a_dialect_is_read_as_its_builder_shows_it(written, expected):
    assert shown(written) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("```{r a, fig.width=3}\n#| warning: false\nx <- 1\n```", "```r\nx <- 1\n```"),
        ("1. \\(a\\) Ebb.\n\\addtocounter{enumi}{1}", "1. (a) Ebb."),
        ("a. Show that\n\n    $$h = 1$$", "a. Show that / $$h = 1$$"),
        ("There are `r nrow(x)` ports [@lamb1932, p. 3].", "There are […] ports."),
        (
            "```{r}\n#| label: fig-r\n#| echo: false\n#| fig-cap: Range\nplot(x)\n```\n\n@fig-r rises.",
            "Range / The figure “Range” rises.",
        ),
        ("## Neaps {#sec-n}\n\nSee @sec-n and Section \\@ref(sec-n).", "See “Neaps” and “Neaps”."),
        ("::: {#thm-a}\n## Lag\nIt lags.\n:::\n\nBy @thm-a.", "**Theorem: Lag** / It lags. / By the theorem “Lag”."),
        ('```{lemma, name="Lag"}\nIt lags.\n```', "**Lemma: Lag** / It lags."),
        (
            "| a |\n|---|\n| 1 |\n\n: Ports {#tbl-p}\n\nSee @tbl-p.",
            "| a |\n| --- |\n| 1 | / **Ports** / See the table “Ports”.",
        ),
        ('::: {.content-hidden when-format="pdf"}\nOn the web.\n:::', "On the web."),
        (
            "---\noutput: xaringan::moon_reader\n---\nclass: center\n\nOne.\n--\n\n.left[\nA .red[b[1]].\n]\n---\nTwo.",
            "One. / A b[1]. / Two.",
        ),
    ],
)
def test_quarto_and_r_markdown_are_read_as_they_are_knitted(written, expected):
    assert shown(written, ".qmd") == expected


def test_the_heading_of_a_callout_ends_with_it():
    passages = read("# Tides\n\n::: {.callout-note}\n## Mind\nDeep.\n:::\n\nAfter.", ".qmd").passages
    assert [passage.headings for passage in passages] == [("Tides",)]


@pytest.mark.parametrize(
    ("hiding", "suffix"),
    [
        ("%%secret%%", ".md"),
        ("%% a\n\n```\nsecret\n```\n\nsecret %%", ".md"),
        ("<!-- a\n\nsecret -->", ".md"),
        ("~~secret~~ <del>secret</del> {--secret--} {>>secret<<} ~a secret~", ".md"),
        ("[//]: # (secret)", ".md"),
        ("{% comment %}\nsecret\n\nsecret\n{% endcomment %}", ".md"),
        ('<div style="display: none">\n\n# secret\n\n<p>secret</p>\n</div>', ".md"),
        ("<span hidden>secret</span> [secret]{.hidden}", ".md"),
        ("secret\n{: .d-none}", ".md"),
        ("!!! note\n\n    %%secret%%", ".md"),
        ("```{only} instructor\nsecret\n```", ".md"),
        ("```{code-cell}\n:tags: [remove-cell]\nsecret\n```", ".md"),
        ("```{solution} a\n:hidden:\nsecret\n```", ".md"),
        ("```{r, include = F}\nsecret\n```", ".rmd"),
        ("```{r key, echo=show_answers}\nsecret\n```", ".rmd"),
        ("```{asis, echo=FALSE}\nsecret\n```", ".rmd"),
        ("```{r, include=FALSE}\nknitr::opts_chunk$set(echo = FALSE)\n```\n\n```{r}\nsecret\n```", ".rmd"),
        ("::: {.content-hidden}\n::: {.callout-tip}\nsecret\n:::\nsecret\n:::", ".qmd"),
        ('::: {.content-visible when-profile="staff"}\nsecret\n:::', ".qmd"),
        ('## A {visibility="hidden"}\n\nsecret\n\n### secret\n\nsecret\n\n## B', ".qmd"),
        ("---\nclass: a\nexclude: true\n\nsecret\n\n---", ".rmd"),
        ("<s>secret</s><p style='text-decoration: line-through'>secret</p><p hidden>secret</p>", ".html"),
        ("<style>.key, #b {display: none}</style><p class='key'>secret</p><i id=b>secret</i>", ".html"),
        ("<div style='display:none'>secret <math><mi>x</mi></math></div><template>secret</template>", ".html"),
        ("<section data-visibility='hidden'>secret</section>", ".html"),
    ],
)
def test_what_the_author_hid_stays_hidden_even_with_notes(hiding, suffix):
    text = shown(f"Before.\n\n{hiding}\n\nAfter.", suffix, notes=True)
    assert text.replace(" / ", " ") == "Before. After."


def test_front_matter_can_hide_all_code():
    assert shown("---\nexecute:\n  echo: false\n---\n\nText.\n\n```{python}\nsecret\n```", ".qmd") == "Text."


@pytest.mark.parametrize(
    ("written", "suffix"),
    [
        ("Write `<!-- kept -->` or `%%kept%%`.", ".md"),
        ("```html\n<!-- kept -->\n```", ".md"),
        ("Code:\n\n    <!-- kept -->", ".md"),
        ("Use %%time, kept apart from %%timeit.", ".md"),
        ("<details><summary>Answer</summary>\n\nIt is kept.\n\n</details>", ".md"),
        ("<div class='notes'>It is kept.</div>", ".html"),
        ("<style>@media print {.a {display: none}}</style><p class=a>It is kept.</p>", ".html"),
        ("<style>.slide {display: none} .slide.on {display: block}</style><p class=slide>It is kept.</p>", ".html"),
        ("<p>A tab.</p><div role=tabpanel hidden>It is kept.</div>", ".html"),
        ("<p>Long enough to outweigh the rest.</p><div id=comments class=section>It is kept.</div>", ".html"),
    ],
)
def test_what_readers_can_see_survives(written, suffix):
    assert "kept" in shown(written, suffix)


def notebook(*cells):
    made = [{"cell_type": kind, "source": source, "metadata": metadata} for kind, source, metadata in cells]
    return json.dumps({"cells": [cell | {"outputs": [{"name": "stdout", "text": "42"}]} for cell in made]})


@pytest.mark.parametrize(
    ("written", "suffix"),
    [
        ("Slide.\n\n???\n\nSay this.\n\n---\n\nNext.", ".md"),
        ("Slide.\n\n::: {.notes}\nSay this.\n:::\n\nNext.", ".qmd"),
        ("<!-- .slide: id='a' -->\nSlide.\n\nNote: Say this.\n\n---\n\nNext.", ".md"),
        ("---\nseparator: <!--s-->\n---\nSlide.\n\nNote: Say this.\n<!--s-->\nNext.", ".md"),
        ("<p>Slide.</p><aside class=notes>Say this.</aside><p>Next.</p>", ".html"),
        ("<textarea id=source>Slide.\n???\nSay this.\n---\nNext.</textarea>", ".html"),
        (
            "<section data-markdown><textarea>\n  Slide.\n\n  Note: Say this.\n  ---\n  Next.</textarea></section>",
            ".html",
        ),
        (
            notebook(
                ("markdown", "Slide.", {}),
                ("markdown", "Say this.", {"slideshow": {"slide_type": "notes"}}),
                ("markdown", "Next.", {}),
            ),
            ".ipynb",
        ),
    ],
)
def test_speaker_notes_count_only_when_asked_for(written, suffix):
    assert shown(written, suffix) == "Slide. / Next."
    assert shown(written, suffix, notes=True) == "Slide. / Say this. / Next."


@pytest.mark.parametrize(
    ("source", "metadata", "expected"),
    [
        ("secret", {"tags": ["remove-cell"]}, ""),
        ("secret", {"tags": ["remove_input"]}, " / ```text\n42\n```"),
        ("#| echo: false\nsecret", {}, " / ```text\n42\n```"),
        ("f()", {"tags": ["remove-output"]}, " / ```\nf()\n```"),
        ("f()\n### BEGIN SOLUTION\nsecret\n### END SOLUTION", {}, " / ```\nf()\n```"),
        ("secret", {"nbgrader": {"solution": True}}, ""),
        ("secret", {"slideshow": {"slide_type": "skip"}}, ""),
    ],
)
def test_a_notebook_shows_what_its_published_form_would(source, metadata, expected):
    assert shown(notebook(("markdown", "Run.", {}), ("code", source, metadata)), ".ipynb") == "Run." + expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("10<sup>−9</sup> m and 2<sup><i>n</i></sup> CO<sub>2</sub>", "10⁻⁹ m and 2ⁿ CO₂"),
        ("e<sup>−λt</sup> on the 4<sup>th</sup>", r"e${}^{\mathrm{-λt}}$ on the 4th"),
        ("10<span style='vertical-align: super'>6</span> and 10<sup><a href='/nine'>9</a></sup>", "10⁶ and 10⁹"),
        ("In 1990<a href='#n1'><sup>1</sup></a>.", "In 1990."),
        ("<ol type=a><li>Ebb<li>Flood</ol>", "- a. Ebb\n- b. Flood"),
    ],
)
def test_a_page_keeps_the_meaning_of_its_indices(written, expected):
    assert shown(written, ".html") == expected


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.md", "Text.\n\n![The *spring* tide](img/p.png)"),
        ("a.md", "Text.\n\n```{figure} /img/p.png\n:width: 3px\n\nThe *spring* tide\n```"),
        ("a.md", "Text.\n\n<figure>\n![[p.png|300]]\n<figcaption>The *spring* tide</figcaption>\n</figure>"),
        ("a.Rmd", 'Text.\n\n```{r, echo=FALSE, fig.cap="The *spring* tide"}\ninclude_graphics("img/p.png")\n```'),
        ("a.html", "<p>Text.<figure><img src=img/p.png><figcaption>The <i>spring</i> tide</figcaption></figure>"),
    ],
)
def test_a_picture_keeps_its_caption(tmp_path, name, written):
    (passage,) = read_among(tmp_path, name, {name: written, "img/p.png": picture()}).passages
    assert (passage.text, [image.caption for image in passage.images]) == ("Text.", ["The *spring* tide"])


INCLUDES = ["```{{include}} {}\n```", '--8<-- "{}"', "{{{{< include {} >}}}}", "![[{}]]", "```{{r, child='{}'}}\n```"]


@pytest.mark.parametrize("form", INCLUDES)
def test_an_include_is_read_only_from_among_the_files_that_may_be_used(tmp_path, form):
    (tmp_path / "outside.md").write_text("secret", encoding="utf-8")
    wanted = ["parts/more.md", "../../outside.md", "parts/draft.md", "parts/solutions.md"]
    files = {
        "parts/more.md": "More.\n\n" + form.format("parts/more.md"),
        "parts/draft.md": "secret",
        "parts/solutions.md": "secret",
    }
    files["docs/a.md"] = "\n\n".join(["Text.", *map(form.format, wanted)])
    top = tmp_path / "course"
    reading = read_among(top, "docs/a.md", files, selection=Selection(folders={str(top): ""}, exclude=["draft.md"]))

    assert text_of(reading) == "Text.\n\nMore."
    assert str(top / "parts/more.md") in reading.linked
    assert all(name in reading.note for name in ("outside.md", "draft.md", "solutions.md"))


@pytest.mark.parametrize(
    "written",
    [
        "```{include} b.md\n:start-after: '# One'\n:end-before: Two\n```",
        '--8<-- "b.md:3:3"',
        "![[b#One]]",
        "![[b#^id12]]",
    ],
)
def test_a_part_of_a_file_can_be_included(tmp_path, written):
    files = {"a.md": written, "b.md": "# One\n\nEbb. ^id12\n\n# Two\n\nFlood."}
    assert text_of(read_among(tmp_path, "a.md", files)).removeprefix("**One**\n\n") == "Ebb."


def test_a_reference_to_another_file_gets_its_heading(tmp_path):
    files = {"a.qmd": "See @sec-n, not @sec-s.", "b.qmd": "# Neaps {#sec-n}", "solutions.qmd": "# Secret {#sec-s}"}
    assert text_of(read_among(tmp_path, "a.qmd", files)) == "See “Neaps”, not another section."


def test_a_deep_list_is_read_whole_and_a_deeper_one_is_refused():
    def outline(depth):
        return "".join(f"{'  ' * level}- level {level}\n" for level in range(depth)) + "\nAfter."

    assert all(words in shown(outline(45)) for words in ("level 44", "After."))
    with pytest.raises(Unreadable, match="nest more than 50 deep"):
        shown(outline(60))


@pytest.mark.parametrize("row", ["| a | b |\n", "- a\n"])
def test_an_enormous_table_or_list_is_refused_before_it_is_parsed(row):
    with pytest.raises(Unreadable, match="more than 150,000 table cells and list items"):
        shown(row * 160_000)

"""Chapters, their order and their titles follow what the folder states."""

import pytest

from tests.extractive.conftest import compile_edition


def page(title, subject=""):
    return f"# {title}\n\n" + f"This is all about {subject or title}, in a fair number of plain words. " * 6


def lines(*rows):
    return "\n".join(rows) + "\n"


PAGES = {"zoo.md": page("Snow"), "yak.md": page("Firn"), "ant.md": page("Ice")}
CONTENTS = {
    "_toc.yml": lines("chapters:", "- file: zoo", "  sections: [{file: yak}]", "- file: ant"),
    "myst.yml": lines("project:", "  toc:", "  - file: zoo.md", "    children: [{file: yak.md}]", "  - file: ant.md"),
    "mkdocs.yml": lines("docs_dir: .", "x: !!python/name:a.b", "nav:", "- Snow: [zoo.md, yak.md]", "- ant.md"),
    "SUMMARY.md": lines("# Summary", "", "- [Snow](zoo.md)", "  - [Firn](./yak.md)", "- [Ice](ant.md)"),
    "README.md": lines("# Cold", "", "1. [notes](zoo.md), [more](yak.md)", "2. [notes](ant.md)"),
}


@pytest.mark.parametrize("name", CONTENTS)
def test_a_table_of_contents_gives_order_and_hierarchy(library_of, name):
    library = library_of({**PAGES, name: CONTENTS[name]})
    book = compile_edition(library)
    assert [sorted(sources) for sources in book.sources] == [["yak.md", "zoo.md"], ["ant.md"]]
    assert [source.source for source in library.sources()][2] == "ant.md"


def test_toctrees_nest_and_a_loop_of_them_ends(library_of):
    index = lines("Cold lands\n==========\n", ".. toctree::", "   :caption: Contents", "", "   part/index", "   ant")
    part = lines("# Soft water", "", "```{toctree}", "../zoo", "Old snow </yak>", "/index", "```")
    book = compile_edition(library_of({**PAGES, "index.rst": index, "part/index.md": part}))
    assert (book.proposal.title, book.titles) == ("Cold lands", ["Soft water", "Ice"])
    assert book.headings(0)[-2:] == ["Snow", "Old snow"]


def test_quartos_parts_gather_chapters_and_an_edit_of_the_order_is_noticed(library_of):
    settings = "book:\n  title: Cold lands\n  chapters:\n  - part: Soft\n    chapters: [{}]\n  - ant.md\n"
    book = compile_edition(library_of({**PAGES, "_quarto.yml": settings.format("zoo.md, yak.md")}))
    assert (book.proposal.title, book.titles) == ("Cold lands", ["Snow", "Firn", "Ice"])
    assert book.spine.chapters[1].summary.startswith("Soft")
    edited = compile_edition(library_of({"_quarto.yml": settings.format("yak.md, zoo.md")}))
    assert edited.titles == ["Firn", "Snow", "Ice"]


@pytest.mark.parametrize("settings", ["chapters: [", "- 1", "chapters: [../../etc/passwd]", "a: &a [*a]", ""])
def test_broken_contents_leave_the_order_of_the_names(library_of, settings):
    assert compile_edition(library_of({**PAGES, "_toc.yml": settings})).titles == ["Ice", "Firn", "Snow"]


@pytest.mark.parametrize(
    "names",
    [
        ("L2/b-notes.md", "L2/a-slides.md", "L2/code/demo.md", "L10/notes.md"),
        ("notes/week2.md", "slides/02-snow.md", "code/lecture_2.md", "notes/week10.md"),
        ("snow.md", "snow-slides.md", "snow_demo.md", "water.md"),
        ("第二章/讲义.md", "第二章/课件.md", "第二章/代码.md", "第十一章/讲义.md"),
    ],
)
def test_one_lecture_is_one_chapter(library_of, names):
    texts = [page("Lecture 2: Snow"), page("Snow", "flakes"), page("Melting"), page("Lecture 10: Ice")]
    book = compile_edition(library_of(dict(zip(names, texts, strict=True))))
    assert (book.titles, book.sources) == (["Snow", "Ice"], [list(names[:3]), [names[3]]])
    assert book.headings(0) == ["", "Slides", "Code: Melting"]


def test_a_title_that_heads_every_lecture_is_the_books(library_of):
    files = {f"{n}.md": "# GEO 101: Cold Lands\n\n#" + page(title) for n, title in enumerate(["Snow", "Ice"], 1)}
    book = compile_edition(library_of(files))
    assert (book.proposal.title, book.titles) == ("GEO 101: Cold Lands", ["Snow", "Ice"])


def test_the_readme_names_the_book_and_is_no_chapter(library_of):
    book = compile_edition(library_of({**PAGES, "README.md": "# geo101-fs20\n\nCold Lands\n\nClone it and read."}))
    assert (book.proposal.title, len(book.titles)) == ("Cold Lands", 3)


def test_text_that_stands_in_two_files_is_printed_in_the_first_lecture(library_of):
    shared = "\n\n## Recap\n\nSnow turns to firn, and firn turns to ice."
    files = {name: text * 2 + shared for name, text in PAGES.items()} | {"README.md": "# Cold" + shared}
    book = compile_edition(library_of({**files, "_toc.yml": "chapters: [zoo, yak, ant]"}))
    assert book.text().count("Snow turns") == 1 and "Recap" in book.headings(0)


def numbered(folder, *titles):
    return {f"{folder}/0{number}-part.md": page(title) for number, title in enumerate(titles, 1)}


def test_the_lessons_in_a_folder_are_the_chapters_and_other_pages_follow(library_of):
    files = numbered("walks", "Snow", "Firn", "Ice", "Melt", "Sea") | {"index.md": page("Cold"), "aid.md": page("Aid")}
    assert compile_edition(library_of(files)).titles == ["Cold", "Snow", "Firn", "Ice", "Melt", "Sea", "Aid"]


def test_subjects_with_numbered_lessons_stay_chapters_and_homework_comes_last(library_of):
    files = numbered("land", "Snow", "Firn", "Ice") | numbered("water", "Sea", "Lake", "Pond")
    assert compile_edition(library_of(files | numbered("homework", "Dig", "Dive"))).titles == [
        "Land",
        "Water",
        "Homework",
    ]


def test_settings_that_list_a_folders_pages_give_the_order_and_title(library_of):
    files = {f"walks/{name}": text for name, text in PAGES.items()} | {"index.md": page("").lstrip("# \n")}
    book = compile_edition(library_of(files | {"config.yaml": "title: Cold\nwalks: [zoo.md, yak.md, ant.md]\n"}))
    assert (book.proposal.title, book.titles) == ("Cold", ["Cold", "Snow", "Firn", "Ice"])


@pytest.mark.parametrize("rank", ["weight: {}", "date: 2020-01-{:02}"])
def test_front_matter_orders_unnumbered_pages(library_of, rank):
    ranks = zip(PAGES.items(), (2, 9, 10), strict=True)
    files = {f"_talks/{name}": f"---\n{rank.format(number)}\n---\n{text}" for (name, text), number in ranks}
    assert compile_edition(library_of(files)).titles == ["Snow", "Firn", "Ice"]


def test_a_terms_number_is_no_lectures_and_an_addition_does_not_rename_one(library_of):
    files = {"25f_lec01.md": page("Snow"), "25f_lec02.md": page("Firn"), "3-a.md": page("Ice"), "3b-a.md": page("More")}
    assert compile_edition(library_of(files)).titles == ["Snow", "Firn", "Ice"]


def test_one_lessons_readme_does_not_name_the_folder_above(library_of):
    files = {"1-land/1-a/README.md": page("Snow"), "1-land/2-b/README.md": page("Firn"), "2-sea.md": page("Sea")}
    assert compile_edition(library_of(files)).titles == ["Land", "Sea"]


@pytest.mark.parametrize(("byline", "title"), [("Cold Lands, 2nd Edition", None), ("Some Body", "Polar")])
def test_a_textbook_in_the_authors_place_names_the_book(library_of, byline, title):
    files = {name: f"---\nauthor: {byline}\n---\n{text}" for name, text in PAGES.items()}
    assert compile_edition(library_of(files), folder="polar").proposal.title == (title or byline)

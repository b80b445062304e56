"""Every sentence is read, and code has the last word even over a judge that agrees with everything."""

import re

import pytest

from benchmarks.scripted_model.writing import numbers_after
from tutorgraph.render.layout import in_words, with_flags
from tutorgraph.state.blocks import Block, Flag

UNMENDED = {"paragraphs": []}


@pytest.fixture
def planted(chapter, model):
    """Writes a section that ends with the text given, which no repair changes."""

    def write(text, *blocks, **options):
        model.script("write_section", lambda _, usual: f"{usual}\n\n{text}")
        model.script("mend", UNMENDED)
        return chapter(*blocks, **options)

    return write


def ruling_on(sentence, verdict):
    def judge(request, usual):
        numbers = re.findall(rf"\{{(\d+)\}} {re.escape(sentence)}", request.shown)
        kept = [line for line in usual["verdicts"] if line.split()[0] not in numbers]
        return {"verdicts": [*kept, *(f"{number} {verdict}" for number in numbers)]}

    return judge


def always_yes(request, _):
    return {"verdicts": [f"{number} yes" for number in numbers_after(request, "These cite")]}


def flags_of(book):
    return [(flag["sentence"], flag["kind"]) for flag in book.document["flags"]]


def test_background_is_marked_quietly_and_counted(planted, model, tmp_path):
    model.script("check_claims", ruling_on("Europa has tides too.", "background"))
    book = planted("Europa has tides too.", out=tmp_path / "book")
    assert flags_of(book) == [("Europa has tides too.", "background")]
    assert (book.document["flags"][0]["block"], model.asked("mend")) == (book.blocks[0]["id"], [])
    text = (tmp_path / "book/book.md").read_text()
    assert "Europa has tides too.†" in text
    assert re.search(r"\d+% is cited .* \d+% is explanation .* \d% is background .* 0% is doubtful", text)
    assert 'Europa has tides too.<sup class="flag flag-background"' in (tmp_path / "book/chapter-1.html").read_text()


def test_what_is_wrong_is_repaired_once_and_then_marked(planted, model, tmp_path):
    model.script("check_claims", ruling_on("Wind makes the tide.", "wrong: the Moon does"))
    book = planted("Wind makes the tide.", out=tmp_path / "book")
    assert (flags_of(book), len(model.asked("mend"))) == ([("Wind makes the tide.", "wrong")], 1)
    assert "the tide. (**Probably wrong**: the Moon does)" in (tmp_path / "book/book.md").read_text()


def test_with_no_judge_nothing_passes_for_checked(planted, model, tmp_path):
    model.script("check_claims", {"verdicts": ["What?"]})
    model.script("answer_quiz", {"answers": ["What?"]})
    book = planted("Europa has tides too.", {"type": "quiz", "size": 1}, out=tmp_path / "book")
    assert {citation["verdict"] for citation in book.document["citations"]} == {"unchecked"}
    assert {kind for _, kind in flags_of(book)} == {"unchecked"}
    assert (book.blocks[1]["data"]["questions"][0]["question"], "unchecked") in flags_of(book)
    assert "100% was not checked" in (tmp_path / "book/book.md").read_text()


def test_code_overrules_a_judge_that_always_says_yes(planted, model):
    uncited = {
        "The sum is 14 × 13 = 172.": "wrong",
        r"Half is $\frac{46}{2} = 28$.": "wrong",
        "The dam was built in 1473.": "background",
        "About 37% of coasts erode.": "background",
        'A sailor said "the sea keeps no promise to anyone".': "background",
        "It was shown by Kowalski et al. (2011).": "background",
    }
    sound = "Suppose that 37% of 200 boats sail in 1473.\n\nThen 200 × 0.37 = 74 of them sail."
    model.script("check_claims", always_yes)
    book = planted("\n\n".join([*uncited, "Cheddar ripens in cellars (P1).", "### A case", sound]))
    assert dict(flags_of(book)) == uncited
    assert [c["verdict"] for c in book.document["citations"] if "Cheddar" in c["claim"]] == ["unsupported"]


def test_a_paraphrase_needs_the_judge_to_point_to_its_sentence(planted, model):
    def judge(request, usual):
        judge.sentence = next(text for text, label in request.quotable if label == "P1" and "Moon" in text)
        return ruling_on(claim, f"yes: {judge.sentence[:40]}")(request, usual)

    claim = "Our Moon governs it"
    model.script("check_claims", judge)
    citation = planted(f"{claim} [P1].").document["citations"][-1]
    assert citation["verdict"] == "supported"
    assert judge.sentence in " ".join(citation["quote"].split())


def test_a_bare_yes_leaves_a_doubted_claim_doubtful(planted, model):
    model.script("check_claims", always_yes)
    citation = planted("The Moon is made of green cheese [P1].").document["citations"][-1]
    assert (citation["verdict"], citation["doubtful"]) == ("unchecked", True)


def test_a_question_goes_if_its_key_is_still_wrong_after_a_repair(chapter, model):
    model.script(
        "write_quiz", lambda _, usual: {"questions": [usual["questions"][0] | {"answer": 1}, *usual["questions"][1:]]}
    )
    book = chapter("quiz")
    questions = book.blocks[1]["data"]["questions"]
    assert [question["options"][question["answer"]][-1] for question in questions] == ["1", "1"]
    assert "taken out" in book.warnings
    assert not any("Answer" in request.instructions.partition("\n")[2] for request in model.asked("answer_quiz"))


def test_a_block_sees_the_prose_that_it_follows_in_the_opening_that_the_judge_cached(planted, model):
    planted("Call the stretch zeta.", "callout", "figure", "quiz")
    opening = model.asked("check_claims")[0].text.partition("<task")[0]
    assert all(model.asked(task)[0].text.startswith(opening) for task in ("write_callout", "write_figure"))
    assert "Call the stretch zeta." in opening and "Call the stretch zeta." in model.asked("write_quiz")[0].shown


def test_a_figure_stands_beside_its_mention_and_keeps_it_when_chapters_move(book, model, tmp_path):
    def mentioning(request, usual):
        names = re.findall(r"Figure \d\.\d", request.instructions)
        return "".join(f"See {name} first.\n\n" for name in names) + f"Then this.\n\n{usual}"

    model.script("plan_blocks", {"blocks": [{"type": "section", "size": 300, "title": "Tides"}, {"type": "figure"}]})
    model.script("write_section", mentioning)
    book.start(spine={"chapters": ["The tidal force", "Springs and neaps"]}, out=tmp_path / "book")
    assert re.search(
        r"See Figure 2.1 first.\n\n!\[.*\n\n\*\*Figure 2.1.*\n\nThen this", (tmp_path / "book/book.md").read_text()
    )
    book.change("update", yes=False).answer("edit", value={"chapters": ["Springs and neaps", "The tidal force"]})
    assert [chapter["blocks"][0]["markdown"][:14] for chapter in book.chapters] == ["See Figure 1.1", "See Figure 2.1"]


def test_a_chapter_closes_with_a_summary_and_its_terms_are_defined(book, tmp_path):
    book.start(spine={"chapters": [{"title": "The tidal force", "covers": ["tidal force"]}]}, out=tmp_path / "book")
    assert [block["title"] for block in book.blocks if block["data"] is None][-1] == "Summary"
    entry = next(entry for entry in book.document["glossary"] if entry["term"] == "tidal force")
    assert entry["definition"] and "[^" not in entry["definition"]
    assert "tidal force" in next(block["markdown"] for block in book.blocks if block["id"] == entry["block"])
    assert "## Glossary" in (tmp_path / "book/book.md").read_text()


def test_the_mark_of_a_displayed_formula_stands_on_the_words_that_lead_into_it():
    formula = "$$F = ma$$"
    flags = [Flag(block="b", sentence=formula, kind="background", reason="")]
    block = Block(type="section", markdown=f"The law is:\n\n{formula}\n\nIt holds.", flags=flags)
    assert with_flags(block, "en", in_words).markdown == f"The law is:†\n\n{formula}\n\nIt holds."

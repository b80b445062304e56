import json

import pytest

from tutorgraph.models.gateway import Gateway
from tutorgraph.models.window import UNLIMITED
from tutorgraph.retrieval import chapter_evidence

SUBJECTS = {
    "en": ["Glaciers", "Volcanoes", "Monsoons", "Deserts", "Deltas", "Reefs"],
    "zh": ["冰川", "火山", "季风", "沙漠", "三角洲", "珊瑚礁"],
}
SENTENCES = {
    "en": "The study of {subject} shows in case {number} that the land is slowly changed by them over many years.",
    "zh": "对{subject}的研究在第{number}个案例中表明，它们在许多年里缓慢地改变着地表的形态。",
}


def paragraphs(subject, language="en"):
    sentence = SENTENCES[language]
    return ["".join(f"{sentence.format(subject=subject, number=10 * p + n)} " for n in range(5)) for p in range(3)]


@pytest.fixture
def folder(tmp_path):
    def write(language="en"):
        sections = [f"## {name}\n\n" + "\n\n".join(paragraphs(name, language)) for name in SUBJECTS[language]]
        (tmp_path / "land").mkdir()
        (tmp_path / "land/a.md").write_text("\n\n".join(["# Land", *sections[:5]]), encoding="utf-8")
        (tmp_path / "land/b.md").write_text("\n\n".join(["# Sea", *sections[5:]]), encoding="utf-8")
        return [tmp_path / "land"]

    return write


def seen(model, chapter, language="en"):
    """The subjects whose every paragraph was shown to this chapter's writers."""
    calls = [call for call in model.asked("write_section") if call.field("This part", "本部分") == chapter]
    texts = [" ".join(call.passages.values()) for call in calls]
    whole = [s for s in SUBJECTS[language] if all(p.strip() in " ".join(texts) for p in paragraphs(s, language))]
    assert whole == [subject for subject in SUBJECTS[language] if subject in " ".join(texts)]
    return whole


@pytest.mark.parametrize("planner", ["model", "template"])
def test_every_heading_reaches_a_writer_even_in_another_language(book, model, folder, planner):
    spine = {"title": "Land", "chapters": [{"title": "Landforms", "sources": ["a.md"]}]}
    book.start(sources=folder("zh"), spine=spine, language="en", planner=planner)
    assert seen(model, "Landforms", "zh") == SUBJECTS["zh"][:5]


def test_chapters_that_share_a_file_divide_it_by_heading_and_the_rest_is_listed(book, model, folder, tmp_path):
    chapters = [
        {"title": "Volcanoes and deserts", "sources": ["a.md"]},
        {"title": "Glaciers and monsoons", "sources": ["a.md"]},
        {"title": "Rivers", "sources": ["a.md#Deltas"]},
    ]
    book.start(sources=folder(), spine={"title": "Land", "chapters": chapters}, out=tmp_path / "out")
    taught = [seen(model, chapter["title"]) for chapter in chapters]
    assert taught == [["Volcanoes", "Deserts"], ["Glaciers", "Monsoons"], ["Deltas"]]
    homes = {(entry["source"], entry["heading"]): entry["chapters"] for entry in book.document["coverage"]}
    assert (homes["a.md", "Deltas"], homes["b.md", ""]) == ([book.chapters[2]["id"]], [])
    for name in ("book.md", "index.html"):
        assert "Sea (b.md): the whole file" in (tmp_path / "out" / name).read_text(encoding="utf-8")


def test_sources_that_are_too_long_are_chosen_by_the_objectives(book, model, folder, monkeypatch):
    monkeypatch.setattr(chapter_evidence, "CHAPTER_WORDS", 340)
    plan = {"title": "Places", "objectives": ["Describe deltas", "Explain volcanoes"], "sources": ["a.md"]}
    book.start(sources=folder(), spine={"title": "Land", "chapters": [plan]}, planner="template")
    shown = " ".join(text for call in model.asked("write_section") for text in call.passages.values())
    assert [subject for subject in SUBJECTS["en"] if subject in shown] == ["Volcanoes", "Deltas"]
    left = [entry["heading"] for entry in book.document["coverage"] if not entry["chapters"]]
    assert left == ["Glaciers", "Monsoons", "Deserts", ""]


def test_what_a_spine_leaves_out_is_shown_to_its_critic_and_at_its_confirmation(book, model, folder):
    def narrow(_, usual):
        return usual | {"chapters": [usual["chapters"][0] | {"files": [1], "headings": ["1#Deserts", "1#Moon"]}]}

    model.script("draft_spine", narrow)
    asked = book.start(sources=folder(), chapters=1).answer("accept").asked
    assert asked["value"]["chapters"][0]["sources"] == ["a.md#Deserts"]
    assert asked["unused_files"] == ["b.md"]
    for text in (asked["summary"], model.asked("critique_spine")[0].instructions):
        assert "Glaciers, Volcanoes, Monsoons, Deltas" in text
    assert json.loads(model.asked("critique_spine")[0].field("Its spine"))["chapters"][0]["headings"] == ["1#Deserts"]


def test_a_heading_that_a_spine_forgets_in_a_divided_file_stays_with_the_one_before(book, model, folder):
    def divided(_, usual):
        parts = {"First": ["1#Glaciers"], "Second": ["1#Monsoons", "1#Deltas"]}
        plans = zip(usual["chapters"], parts.items(), strict=True)
        plain = {"summary": "", "objectives": [], "covers": [], "files": [1]}
        return usual | {"chapters": [plan | plain | {"title": title, "headings": own} for plan, (title, own) in plans]}

    model.script("draft_spine", divided)
    book.start(sources=folder(), yes=True)
    assert (seen(model, "First"), seen(model, "Second")) == (SUBJECTS["en"][:2], SUBJECTS["en"][2:5])


def test_a_small_context_gives_more_sections_and_loses_no_passage(book, model, folder, monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_CONTEXT", "3072")
    book.start(sources=folder(), spine={"title": "Land", "chapters": [{"title": "Landforms", "sources": ["a.md"]}]})
    shown = " ".join(text for call in model.asked("write_section") for text in call.passages.values())
    assert all(text.strip() in shown for subject in SUBJECTS["en"][:5] for text in paragraphs(subject))
    assert "more and shorter sections" in book.warnings


def test_a_context_that_is_learnt_only_from_a_refusal_loses_no_passage(book, model, folder, monkeypatch):
    told = iter([UNLIMITED])
    context = Gateway.context

    async def unknown_at_first(gateway):
        return next(told, None) or await context(gateway)

    monkeypatch.setenv("TUTORGRAPH_CONTEXT", "2560")
    monkeypatch.setattr(Gateway, "context", unknown_at_first)
    model.script("plan_blocks", {"blocks": [{"type": "section", "title": "All", "headings": [1, 2, 3, 4, 5]}]})
    book.start(sources=folder(), spine={"title": "Land", "chapters": [{"title": "Landforms", "sources": ["a.md"]}]})
    assert (book.status, seen(model, "Landforms")) == ("complete", SUBJECTS["en"][:5])
    assert [entry["source"] for entry in book.document["coverage"] if not entry["chapters"]] == ["b.md"]

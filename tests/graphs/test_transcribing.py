"""A model that takes pictures reads crops and scans; one that does not costs a call."""

import pytest

from benchmarks.scripted_model.server import Refusal
from tests.sources.samples import lines, pdf
from tests.sources.test_pdf import BODY
from tests.sources.test_pdf_crops import AFTER, FRACTION
from tutorgraph.errors import InputError
from tutorgraph.sources.readers import ocr

pytestmark = pytest.mark.skipif(ocr.is_installed(), reason="OCR reads the scans first")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pdfs").mkdir()
    return tmp_path / "pdfs"


def add_formulas(folder):
    (folder / "notes.pdf").write_bytes(
        pdf(lines(BODY, 700) + FRACTION, lines(AFTER, 700) + FRACTION.replace("GM", "GR"))
    )


def add_scan(folder, pages):
    grey = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID {}0> EI Q"
    (folder / "scan.pdf").write_bytes(pdf(*map(grey.format, range(pages))))


def test_each_crop_that_is_used_is_transcribed_once_labelled_and_kept(book, model, folder, tmp_path):
    add_formulas(folder)
    book.start(sources=[str(folder)], yes=True, depth="brief", chapters=1, out=str(tmp_path / "out"))

    assert book.status == "complete"
    assert len(model.asked("transcribe")) == 2
    assert "\\frac" in model.asked("write_section")[0].text
    page = (tmp_path / "out" / "chapter-1.html").read_text(encoding="utf-8")
    for image in (image for passage in book.document["passages"].values() for image in passage["images"]):
        assert image["transcription"].startswith("$$h =")
        assert f'src="figures/{image["asset"]}"' in page
    assert "Transcribed by a model" in page
    assert "transcribed by a model" in (tmp_path / "out" / "book.md").read_text(encoding="utf-8")


def test_most_of_a_scan_waits_for_a_confirmation_that_states_its_cost(book, model, folder):
    add_scan(folder, 5)
    book.start(sources=[str(folder)], yes=False, depth="brief", chapters=1)
    assert len(model.asked("transcribe")) == 3
    assert "to transcribe: 5, 3 of them" in book.asked["summary"]
    assert "Estimate: 5 model calls" in book.asked["summary"]

    book.answer("accept").answer("accept")
    assert book.status == "complete"
    assert len(model.asked("transcribe")) == 5
    for passage in book.document["passages"].values():
        assert "rises twice a day" in passage["text"]
        assert passage["page"] == passage["images"][0]["page"]


def test_a_pause_repeats_no_transcription(book, model, folder):
    add_scan(folder, 5)
    book.start(sources=[str(folder)], yes=True, depth="brief", chapters=1, max_tokens=6000)
    assert book.asked["kind"] == "paused"
    assert len(model.asked("transcribe")) < 5

    book.send(None, max_tokens=1_000_000)
    assert book.status == "complete"
    assert len(model.asked("transcribe")) == 5


@pytest.mark.parametrize("reply", [Refusal(400, "This model does not support image input"), "I cannot see any image."])
def test_a_model_that_takes_no_pictures_is_sent_one_and_nothing_fails(book, model, folder, reply):
    add_formulas(folder)
    add_scan(folder, 2)
    sent = []
    model.script("transcribe", lambda request, _: sent.append(request) or reply)
    book.start(sources=[str(folder)], yes=True, depth="brief", chapters=1)

    assert (book.status, len(sent)) == ("complete", 1)
    assert [source["source"] for source in book.document["sources"]] == ["notes.pdf"]
    assert "[ocr]" in book.warnings


def test_a_scan_that_nothing_can_read_is_refused(book, model, folder):
    add_scan(folder, 2)
    model.script("transcribe", "NO_PICTURE")
    with pytest.raises(InputError, match="no text layer on pages 1-2"):
        book.start(sources=[str(folder)], yes=True)

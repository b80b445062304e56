import re
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.reader.samples import DATA, block, citation, english_book
from tests.reader.test_originals import tides
from tests.sources.samples import read
from tutorgraph.render.publish import publish
from tutorgraph.state.blocks import Block

expect = pytest.importorskip("playwright.sync_api").expect
CHAPTER = "en/chapter-1.html"


def test_a_quiz_marks_and_explains_and_progress_outlasts_a_reload(visit):
    page = visit(CHAPTER)
    expect(page.get_by_text("set by mass and stiffness")).to_be_hidden()
    page.get_by_role("button", name="It doubles").click()
    page.locator("#motion .bookmark").click()
    page.reload()
    expect(page.locator(".result").first).to_have_text("Not quite. Answer: B")
    expect(page.get_by_text("set by mass and stiffness")).to_be_visible()
    page.get_by_label("Mark as read").check()
    expect(page.locator("[aria-current=page] .state")).to_have_text("✓")

    page.locator(".brand").click()
    expect(page.locator(".progress")).to_contain_text("Chapters read: 1 of 2")
    expect(page.locator(".weak a")).to_have_text(["A mass on a spring"])
    expect(page.locator(".bookmarks a")).to_have_text(["The equation of motion"])
    expect(page.locator(".start")).to_have_text("Continue reading")
    page.goto(page.url.replace("/en/", "/zh/"))
    expect(page.locator(".progress")).to_be_hidden()


def test_a_missed_card_comes_back(visit):
    page, seen = visit(CHAPTER), []
    for verdict in (".missed", ".known", ".known"):
        seen.append(page.locator(".card.current").inner_text().strip())
        page.locator(".flip").click()
        page.locator(verdict).click()
    assert seen == ["Period", "Phase", "Period"]
    page.reload()
    expect(page.locator(".flash_cards")).to_contain_text("You know all of these cards.")


def test_each_citation_opens_its_own_quote_with_file_page_and_verdict(visit):
    page = visit(CHAPTER)
    panel = page.locator(".evidence")
    page.locator("[data-citation=c1]").first.click()
    expect(panel).to_contain_text(re.compile(r"Supported.*notes/springs\.pdf.*p\. 4", re.DOTALL))
    expect(panel.locator("mark .katex")).to_have_count(2)
    page.locator("[data-citation=c2]").first.click()
    expect(panel.locator("mark")).to_have_text(["The period does not depend on the amplitude."])
    page.keyboard.press("Escape")
    expect(page.locator("[data-citation=c2]").first).to_be_focused()
    page.locator("[data-citation=c3]").click()
    expect(panel).to_contain_text("Not supported")
    expect(page.locator("mark.claim.unsupported")).to_have_text(["Friction makes the swings grow."])


def test_a_citation_of_a_pdf_opens_its_printed_lines_and_page_number(visit, shelf):
    source, book = replace(read(tides(), ".pdf").source, source="tides.pdf"), english_book()
    book.sources, book.originals = [source], {"tides.pdf": source.pdf}
    book.citations = [citation("c1", "Narrow bays can raise the tide", source="tides.pdf", page=2)]
    publish(book, shelf / "printed")
    page = visit("printed/chapter-1.html")
    page.locator("[data-citation=c1]").first.click()
    expect(page.locator(".evidence .place")).to_contain_text("p. 212")
    page.wait_for_function("() => one('.printed img').naturalWidth > 500")
    expect(page.locator(".evidence .place a")).to_have_attribute("href", re.compile(r"originals/tides-.*pdf#page=2"))


@pytest.mark.parametrize(
    ("book", "query", "title", "marked"),
    [
        ("zh", "摩擦转化", "能量的耗散", "摩擦"),
        ("en", "Bridges", "Driven motion", "bridge"),
    ],
)
def test_search_leads_to_the_words(visit, book, query, title, marked):
    page = visit(f"{book}/index.html")
    page.keyboard.press("/")
    page.keyboard.insert_text(query)
    expect(page.locator(".search strong")).to_have_text([title])
    page.keyboard.press("Enter")
    expect(page.locator("article mark").first).to_have_text(marked)


def test_sliders_redraw_the_curve_as_the_build_drew_it(visit):
    page = visit(CHAPTER)
    curve = page.locator(".wide [data-plot] path").first
    built = curve.get_attribute("d")
    page.get_by_label("Damping λ").fill("0.9")
    assert curve.get_attribute("d") != built
    page.get_by_label("Damping λ").fill("0.2")
    drawn, expected = ([*map(float, re.findall(r"[\d.]+", path))] for path in (curve.get_attribute("d"), built))
    assert drawn == pytest.approx(expected, abs=0.21)


def test_an_animation_steps_and_plays_to_its_end(visit):
    page = visit(CHAPTER)
    page.clock.install()
    page.get_by_label("Next step").click()
    expect(page.get_by_text("The force accelerates")).to_be_visible()
    expect(page.get_by_text("A cosine fits.")).to_be_hidden()
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(10_000)
    expect(page.locator(".position")).to_have_text("Step 3 of 3")
    expect(page.locator(".play")).to_have_text("Play")


def test_the_map_the_keys_and_the_theme(visit):
    page = visit("en/index.html")
    page.locator(".theme").click()
    page.locator(".map .wide a", has_text="Resonance").click()
    expect(page.locator("h1")).to_have_text("Damping and resonance")
    page.wait_for_load_state()
    page.keyboard.press("ArrowRight")
    expect(page.locator("h1")).to_have_text("Glossary")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.locator("#resonance dt a")).to_have_attribute("href", re.compile(r"chapter-2\.html.*#p_"))


def test_a_finished_page_learns_that_other_chapters_have_arrived(visit, shelf):
    book = english_book()
    book.chapters[2].blocks = [Block(type="section")]
    publish(book, shelf / "running", changed=["springs"])
    page = visit("running/chapter-1.html", width=390)
    page.get_by_role("button", name="Contents").click()
    expect(page.locator("[data-entry=damping] .badge")).to_be_visible()
    publish(english_book(), shelf / "running", changed=["damping"])
    page.reload()
    expect(page.locator(".contents .badge")).to_have_count(0)


def test_the_same_files_work_from_a_web_host(browser, shelf):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=shelf)) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        with browser.new_page() as page:
            troubles = []
            page.on("console", troubles.append)
            page.goto(f"http://127.0.0.1:{server.server_port}/{CHAPTER}")
            page.keyboard.press("/")
            page.keyboard.insert_text("bridge")
            expect(page.locator(".search strong")).to_have_text(["Driven motion"])
        server.shutdown()
    assert troubles == []


def test_without_scripts_everything_can_still_be_read(visit):
    page = visit(CHAPTER, java_script_enabled=False)
    for text in ("The time of one swing.", "A cosine fits.", "Damping and resonance"):
        expect(page.get_by_text(text).first).to_be_visible()


def test_markup_in_any_field_stays_text_and_the_policy_would_stop_it_anyway(visit, shelf):
    markup = '"></script></template><img src=x.png onerror=alert(1)><script>alert(1)</script>'

    def spoil(value, key=""):
        if isinstance(value, dict):
            return {name: spoil(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [spoil(item, key) for item in value]
        enumerated = key in (
            "kind",
            "type",
            "status",
            "verdict",
            "origin",
            "content_type",
            "expression",
            "name",
            "role",
            "style",
        )
        naming = key in ("id", "passage", "covers", "before", "after")
        return value + markup if isinstance(value, str) and not enumerated and not naming else value

    book = english_book()
    publish(type(book).model_validate(spoil(book.dump())), shelf / "spoilt")
    for name in ("index", "glossary", "chapter-1"):
        page = visit(f"spoilt/{name}.html")
        expect(page.locator("img, script:not([src], [type])")).to_have_count(0)
    page.locator(".cite").first.click()
    expect(page.locator(".evidence")).to_contain_text(markup)
    assert visit.troubles == []

    with page.expect_console_message():
        page.evaluate("document.body.append(make('script', {}, 'document.title = `ran`'))")
    assert page.title() != "ran" and "Content Security Policy" in visit.troubles.pop()


def test_wide_things_scroll_by_themselves_on_a_phone(visit, shelf):
    long = "x" * 120
    book = english_book()
    text = (
        f"$${long}$$\n\nSo ${long}$ and {long} or `{long}`.[^c1]\n\n```\n{long}\n```\n\n{'|cell' * 20}|\n{'|-' * 20}|"
    )
    fan = DATA["diagram"] | {"links": [{"start": f"{n // 8}", "end": f"Box {n}"} for n in range(30)]}
    book.chapters[1].blocks = [block("wide", text), block("diagram", data=fan)]
    book.citations = [citation("c1", "Friction", source=long)]
    publish(book, shelf / "wide")
    page = visit("wide/chapter-1.html", width=360)
    expect(page.locator(".katex.scrolls")).to_have_attribute("tabindex", "0")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("path", "width", "scheme", "clicks"),
    [
        (CHAPTER, 1280, "light", [".option", ".flip", ".cite"]),
        (CHAPTER, 390, "dark", [".option", ".cited summary"]),
        ("en/index.html", 1280, "dark", []),
        ("zh/chapter-1.html", 390, "light", [".find"]),
        ("report/index.html", 1280, "light", []),
    ],
)
def test_axe_finds_nothing_serious(visit, path, width, scheme, clicks):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    page = visit(path, width, color_scheme=scheme, reduced_motion="reduce")
    for selector in clicks:
        page.locator(selector).first.click()
    found = page.evaluate(f"{axe.axe_script}; axe.run({{preload: false}}).then(results => results.violations)")
    assert [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")] == []

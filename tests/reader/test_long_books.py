"""What a student does with a long book, in Chromium and in Firefox."""

import json
import shutil

import pytest

from tests.reader import long_books
from tests.reader.tabs import ChromiumTab, FirefoxTab, running_chromium, running_firefox
from tutorgraph.render.publish import publish

SAVED = "record().place?.anchor"
SCROLL_TO = "all('article p')[{}].scrollIntoView()"


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    publish(long_books.networks(), folder / "en")
    publish(long_books.number_theory(), folder / "zh")
    return folder


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def new_tab(request, books, tmp_path_factory):
    if request.param == "chromium":
        with running_chromium() as chromium:
            yield lambda width: ChromiumTab(chromium, books, width)
    else:
        if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
            pytest.skip("firefox is not on PATH")
        with running_firefox(program, tmp_path_factory.mktemp("profile")) as firefox:
            yield lambda width: FirefoxTab(firefox, books, width)


@pytest.fixture
def tab(new_tab, request):
    opened = new_tab(getattr(request, "param", 1280))
    yield opened
    opened.close()
    troubles, opened.troubles[:] = list(opened.troubles), []
    assert troubles == []


on_a_phone = pytest.mark.parametrize("tab", [360], indirect=True)


def marks(tab, within):
    return tab.run(f"all('{within} mark').map((mark) => mark.textContent).join('')")


def assert_teaches(tab, page, words, marked):
    tab.arrive(page)
    assert words in tab.texts(":target")[0] and tab.in_view(":target")
    assert marks(tab, ":target") == marked
    assert tab.run("scrollY > 5 * innerHeight")


def read_to(tab, number):
    tab.run(SCROLL_TO.format(number))
    anchor = tab.run(f"all('article p')[{number}].id")
    tab.wait(f"{SAVED} === '{anchor}'")
    return f"#{anchor}"


def search(tab, query):
    tab.click(".find")
    tab.type(query)
    tab.run("new Promise((done) => setTimeout(done))")
    tab.wait(f"new URL(one('.search a').href).searchParams.get('find') === {json.dumps(query)}")


def test_the_map_the_glossary_and_prerequisites_lead_to_the_paragraph_that_teaches(tab):
    tab.open("en/index.html")
    tab.click(".map a[aria-label='Slow start']")
    assert_teaches(tab, "chapter-2", "The window doubles", "slow start")
    tab.open("en/glossary.html")
    tab.click("#red dt a")
    assert_teaches(tab, "chapter-2", "a router drops early", "RED")
    tab.open("en/glossary.html")
    tab.click("#slow-start .where span a")
    assert_teaches(tab, "chapter-1", "We call this", "round-trip time")


@on_a_phone
def test_a_tap_picks_out_a_concept_and_everything_fits_a_finger_and_the_screen(tab):
    tab.open("en/index.html")
    assert tab.run("root.scrollWidth <= innerWidth")
    tab.click(".map a[aria-label='Slow start']", pointer="touch")
    tab.wait("!one('.concept').hidden")
    assert tab.texts(".narrow a.traced") == ["Round-trip time", "Slow start"]
    assert tab.texts(".concept a") == ["Read about it", "Round-trip time"]
    tab.click(".concept .button")
    assert_teaches(tab, "chapter-2", "The window doubles", "slow start")
    assert tab.run("(({width, height}) => Math.min(width, height))(one('.mark .cite').getBoundingClientRect())") >= 24
    tab.click(".menu")
    assert tab.wait("one('.contents').clientWidth") == tab.run("one('.contents').scrollWidth")


def test_the_place_is_kept_by_paragraph_for_each_chapter_and_a_look_up_does_not_move_it(tab):
    tab.open("en/chapter-1.html")
    first = read_to(tab, 60)
    tab.open("en/chapter-2.html")
    second = read_to(tab, 110)
    search(tab, "CRC")
    tab.press("Enter")
    tab.arrive("chapter-1")
    tab.run("(scrollBy(0, 300), new Promise((done) => setTimeout(done, 250)))")
    tab.click(".brand")
    tab.arrive("index")
    assert tab.texts(".start") == ["Continue reading"]
    tab.click(".start")
    tab.arrive("chapter-2")
    assert tab.in_view(second)
    tab.click("[data-entry=links]")
    tab.arrive("chapter-1")
    assert tab.in_view(first)


def test_the_place_outlasts_an_edit_above_it(tab, books, tmp_path_factory):
    book, name = long_books.networks(), tmp_path_factory.mktemp("edited").name
    publish(book, books / name)
    tab.open(f"{name}/chapter-1.html")
    place = read_to(tab, 60)
    opening = book.chapters[1].blocks[0]
    opening.markdown = f"{long_books.filler('new', 20)}\n\n{opening.markdown}"
    publish(book, books / name)
    tab.open(f"{name}/index.html")
    tab.click(".start")
    tab.arrive("chapter-1")
    assert tab.in_view(place)


def test_progress_that_the_first_release_stored_still_counts(tab):
    record = {"read": True, "answers": {}, "cards": {}, "bookmarks": {"delay": "Delay"}}
    stored = {"format": 1, "pages": {"links": record}, "last": {"page": "links", "anchor": "delay"}}
    tab.open("en/chapter-1.html")
    tab.run("(save('book:networks', null), new Promise((done) => setTimeout(done, 50)))")
    tab.run(f"localStorage.setItem('tutorgraph:book:networks', {json.dumps(json.dumps(stored))})")
    tab.open("en/chapter-1.html?again#many")
    tab.open("en/index.html")
    assert tab.texts(".count span, .bookmarks a") == ["Delay", "Chapters read: 1 of 3"]
    tab.click(".start")
    tab.arrive("chapter-1")
    assert tab.in_view("#delay")


def test_only_the_reader_ticks_a_chapter_and_can_untick_it(tab):
    tab.open("en/chapter-2.html")
    tab.press("End")
    tab.wait(f"scrollY + innerHeight > root.scrollHeight - 5 && {SAVED}")
    assert tab.texts(".contents .state") == []
    tab.click(".tick input")
    tab.open("en/index.html")
    assert tab.texts("[data-entry=congestion] .state") == ["✓"]
    tab.click("[data-entry=congestion]")
    tab.arrive("chapter-2")
    tab.click(".tick input")
    assert tab.texts(".contents .state") == []
    tab.run("setTimeout(() => history.back(), 100)")
    tab.arrive("index")
    tab.wait("!one('.contents .state')")


@pytest.mark.parametrize(
    ("book", "cases"),
    [
        (
            "en",
            [
                ("Nagle's algorithm", "chapter-2", "Nagle’s algorithm"),
                ("CRC?", "chapter-1", "CRC"),
                ('"slow start"', "chapter-2", "slow startslow start"),
                ("round-trip time", "chapter-1", "round-trip time"),
                ("RED", "chapter-2", "RED"),
            ],
        ),
        ("zh", [("费马小定理", "chapter-1", "费马小定理")]),
    ],
)
def test_search_puts_the_phrase_first_in_view_and_marks_nothing_else(tab, book, cases):
    for query, page, marked in cases:
        tab.open(f"{book}/index.html")
        search(tab, query)
        tab.press("Enter")
        tab.arrive(page)
        assert marks(tab, "article") == marked and tab.in_view("article mark"), query


def test_every_result_can_be_reached(tab):
    tab.open("en/index.html")
    search(tab, "beacons")
    assert tab.texts(".search [role=status]") == ["Results: 95"]
    tab.wait("(one('.search ol').scrollTop = 1e6, all('.search a').length === 95)")
    tab.click(".search li:last-child a")
    tab.arrive("chapter-1")
    assert tab.in_view(":target mark")


def test_a_second_click_never_acts_on_a_new_button_and_a_reset_asks(tab):
    tab.open("en/chapter-3.html")
    tab.run("void (window.asked = [], window.confirm = (question) => !asked.push(question))")
    tab.click(".flip", count=2)
    assert tab.texts(".flipped dt, .flash_cards [role=status]") == ["Period", "Cards left: 2"]
    tab.click(".known", count=2)
    assert tab.texts(".current:not(.flipped) > dt") == ["Phase"]
    tab.click(".flip")
    tab.click(".known", count=2)
    assert tab.run("asked") == []
    tab.click(".flash_cards .again")
    assert tab.run("asked.length") == 1 and tab.texts(".flash_cards [role=status]") == ["You know all of these cards."]
    tab.run("void (window.confirm = () => true)")
    tab.click(".flash_cards .again")
    assert tab.texts(".flash_cards [role=status]") == ["Cards left: 2"]
    tab.run("new Promise((done) => setTimeout(done, DOUBLE_CLICK_MS))")
    tab.press("Enter", "Enter")
    assert tab.texts(".flipped dt") == ["Period"]


def test_a_quiz_an_animation_sliders_and_exercises(tab):
    tab.open("en/chapter-3.html")
    tab.click(".question .option")
    assert tab.texts(".score") == ["1 correct, 4 to go"]
    for number in range(2, 6):
        tab.click(f".question:nth-child({number}) .option")
    assert tab.texts(".score") == ["3 of 5 correct"]

    tab.click(".forward", count=2)
    assert tab.texts(".position") == ["Step 3 of 3"]
    tab.wait("getComputedStyle(one('.steps .current')).opacity === '1'")
    tab.click(".play")
    assert tab.texts(".position, .play") == ["Step 1 of 3", "Pause"]

    curve = "one('.wide [data-plot] path').getAttribute('d')"
    before = tab.run(curve)
    tab.click(".sliders input")
    assert tab.run(curve) != before and float(tab.texts(".sliders output")[0]) == pytest.approx(0.5, abs=0.02)

    assert tab.texts(".exercises details p") == []
    tab.click(".exercises summary")
    assert tab.texts(".exercises details p") == ["Count both ways."]
    tab.click(".exercises details + details summary")
    assert "Eighty ms." in tab.texts(".exercises details p")[-1]

import pytest

from tests.reader import samples
from tests.reader.tabs import running_chromium
from tutorgraph.render.publish import publish


@pytest.fixture(scope="module")
def browser():
    with running_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shelf")
    for name, make in {"en": samples.english_book, "zh": samples.chinese_book, "report": samples.report}.items():
        publish(make(), folder / name)
    return folder


@pytest.fixture
def visit(browser, shelf):
    """Opens a page from file://. Any console message, or request beyond the files, fails the test."""
    pages, troubles = [], []

    def visit(path, width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on("request", lambda request: request.url.startswith(shelf.as_uri()) or troubles.append(request.url))
        page.goto((shelf / path).as_uri())
        pages.append(page)
        return page

    visit.troubles = troubles
    yield visit
    for page in pages:
        page.close()
    assert troubles == []

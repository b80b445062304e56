from tests.graphs.conftest import book, chapter, scripted  # noqa: F401
from tests.reader.conftest import browser  # noqa: F401

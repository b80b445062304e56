"""The smallest requests, which keep these tests quick."""

QUESTION = "Why are spring tides higher than neap tides?"
SPINE = {"title": "Tides", "chapters": [{"title": "Spring tides and neap tides"}]}
SMALL = {
    "book": {"chapters": 1, "depth": "brief"},
    "research": {"question": QUESTION, "depth": "quick", "mode": "notes"},
}
PRODUCT = {"book": "book", "research": "report"}
ACCEPT = {"action": "accept"}
THREAD = {"configurable": {"thread_id": "test"}}


def files_under(folder):
    return {path for path in folder.rglob("*") if path.is_file()}

import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "course"
    path.mkdir()
    (path / "moon.md").write_text("# Moon\n\nThe Moon pulls the near side of the Earth hardest.\n", encoding="utf-8")
    (path / "sun.md").write_text("# Sun\n\nThe Sun raises tides about half as high.\n", encoding="utf-8")
    (path / "bore.txt").write_text("A bore is a wave that runs up a river.\n", encoding="utf-8")
    (path / "潮汐.md").write_text("# 潮汐\n\n月球的引力使海水周期性地涨落。\n", encoding="utf-8")
    return path


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index.sqlite"


@pytest.fixture
def library(index, folder):
    refresh(index, [str(folder)])
    with closing(Library([index])) as opened:
        yield opened


def meaning(text):
    """A toy embedding, in which "lunar" and "Moon" are one idea."""
    ideas = [("moon", "lunar"), ("sun", "solar"), ("bore", "surge")]
    return [float(any(word in text.lower() for word in idea)) for idea in ideas] + [0.1]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.reply(self.server.status, "text/html; charset=utf-8", self.server.page.encode())

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.embedded += texts
        self.server.keys.add(self.headers["Authorization"])
        data = [{"index": number, "embedding": meaning(text)} for number, text in enumerate(texts)]
        self.reply(self.server.status, "application/json", json.dumps({"data": data}).encode())


@pytest.fixture
def server():
    """Serves one page, and embeddings."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.status, running.page, running.embedded, running.keys = 200, "", [], set()
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()

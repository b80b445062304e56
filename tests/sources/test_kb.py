import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from langchain_core.embeddings import Embeddings

from tests.sources.conftest import meaning
from tutorgraph.errors import InputError, ServiceError
from tutorgraph.home import home
from tutorgraph.retrieval.kb import add_to_kb, describe_kb, kb_index, kb_names, kb_path, refresh_kb
from tutorgraph.retrieval.retriever import open_kb
from tutorgraph.retrieval.vectors import Endpoint

KILLED_AT_THE_LAST_STEP = """
import os, sys
from tutorgraph.retrieval import indexing, kb
indexing.update_postings = lambda database: os._exit(9)
kb.add_to_kb("tides", sys.argv[1:])
"""


def found(name, query, **options):
    return [document.metadata["source"] for document in open_kb(name, **options).invoke(query)]


def test_add_search_list_and_remove(cli, folder):
    assert len(cli("kb", "add", "tides", folder, "--json").json["indexed"]) == 4
    assert len(cli("kb", "add", "tides", "--json").json["unchanged"]) == 4

    (hit,) = cli("kb", "search", "tides", "near side", "-k", 1, "--json").json
    assert (hit["source"], hit["page"]) == ("moon.md", None)
    assert hit["text"] == "Moon\n\nThe Moon pulls the near side of the Earth hardest."
    assert "4 files" in cli("kb", "list").stdout

    assert cli("kb", "remove", "tides").exit_code == 0
    missing = cli("kb", "search", "tides", "moon")
    assert (missing.exit_code, "no knowledge base 'tides'" in missing.stderr) == (2, True)


def test_paths_add_up_until_they_are_forgotten(folder):
    add_to_kb("tides", [str(folder / "moon.md")])
    assert add_to_kb("tides", [str(folder / "sun.md")]).unchanged == ["moon.md"]
    assert add_to_kb("tides", [], forget=[str(folder / "moon.md")]).removed == ["moon.md"]


def test_a_folder_that_has_gone_does_not_empty_the_index(folder):
    add_to_kb("tides", [str(folder)])
    shutil.rmtree(folder)

    with pytest.raises(InputError, match="no longer at"):
        refresh_kb("tides")
    assert found("tides", "bore") == ["bore.txt"]


def test_no_knowledge_base_is_made_of_nothing_or_under_a_path(tmp_path):
    (tmp_path / "song.mp3").write_bytes(b"la")
    with pytest.raises(InputError, match=r"song\.mp3: unsupported"):
        add_to_kb("songs", [str(tmp_path)])
    with pytest.raises(InputError, match="cannot name"):
        add_to_kb("../songs", [str(tmp_path)])
    assert kb_names() == []


def test_an_add_that_is_killed_leaves_the_old_index(folder):
    add_to_kb("tides", [str(folder)])
    (folder / "bore.txt").write_text("Something else.", encoding="utf-8")

    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_LAST_STEP, folder]).returncode == 9
    assert found("tides", "bore") == ["bore.txt"]
    assert refresh_kb("tides").indexed == ["bore.txt"]


def test_a_knowledge_base_of_format_1_still_opens(folder):
    kb_path("old").parent.mkdir()
    shutil.copy(Path(__file__).with_name("format-1.sqlite"), kb_path("old"))

    (best,) = open_kb("old", k=1).invoke("weakest tides")
    assert (best.metadata["source"], best.metadata["page"]) == ("neaps.pdf", 2)
    assert found("old", "引力") == ["潮汐.md"]
    assert "moon.md" in add_to_kb("old", [str(folder)]).indexed


def test_a_newer_or_damaged_knowledge_base_is_refused(folder):
    add_to_kb("tides", [str(folder)])
    with closing(sqlite3.connect(kb_index("tides"))) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer tutorgraph"):
        found("tides", "moon")

    kb_path("broken").write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="damaged"):
        found("broken", "moon")


def test_an_endpoint_is_remembered_without_its_key_and_each_passage_is_embedded_once(folder, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    add_to_kb("tides", [str(folder)], embeddings=Endpoint("toy", server.url))
    (folder / "neap.md").write_text("Neaps are weak.", encoding="utf-8")
    refresh_kb("tides")

    assert (len(server.embedded), server.keys) == (5, {"Bearer sk-secret"})
    assert found("tides", "lunar", k=1) == ["moon.md"]
    assert not any(b"sk-secret" in path.read_bytes() for path in home().rglob("*") if path.is_file())


def test_the_chat_servers_key_is_not_sent_to_another_server(folder, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/chat")
    add_to_kb("tides", [str(folder)], embeddings=Endpoint("toy", f"{server.url}/other"))

    assert server.keys == {"Bearer none"}


def test_a_failing_endpoint_stops_an_add_but_not_a_search(folder, server, caplog):
    add_to_kb("tides", [str(folder)], embeddings=Endpoint("toy", server.url))
    server.status = 401

    with pytest.raises(ServiceError, match="answered 401"):
        add_to_kb("tides", [], embeddings=Endpoint("another", server.url))
    assert describe_kb("tides")["embeddings"] == "toy"
    assert found("tides", "bore") == ["bore.txt"]
    assert "by words alone" in caplog.text


def test_any_langchain_embeddings_will_do_and_do_not_upset_chinese(folder):
    class Toy(Embeddings):
        def embed_documents(self, texts):
            return [meaning(text) for text in texts]

        def embed_query(self, text):
            return meaning(text if text.isascii() else "moon")

    add_to_kb("tides", [str(folder)])

    assert found("tides", "solar", k=1, embeddings=Toy()) == ["sun.md"]
    assert found("tides", "海水", k=1, embeddings=Toy()) == ["潮汐.md"]

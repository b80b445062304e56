import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.sources.samples import line, pdf
from tutorgraph.cli.main import perform
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.kb import add_to_kb
from tutorgraph.retrieval.library import Library
from tutorgraph.retrieval.store import writing

DECK = "# Tides\n\n## Ebb\n\nIt falls.\n\n::: notes\nSay so.\n:::\n\n## Flood\n\nIt rises.\n\n{{< include gone.md >}}"


def test_read_prints_the_evidence_in_order_and_warns_apart(tmp_path, capsys):
    (tmp_path / "1.md").write_text(DECK, encoding="utf-8")
    (tmp_path / "2.pdf").write_bytes(pdf(line("Neaps are weak, and they come twice a month.", 700)))
    (tmp_path / "3.md").write_text("Not wanted.", encoding="utf-8")
    value, text, code = perform(["read", str(tmp_path), "--exclude", "3.md"])

    assert code == 0
    assert text.split("\n\n") == [
        *("[source: 1.md]", "# Tides", "## Ebb", "It falls.", "## Flood", "It rises."),
        *("[source: 2.pdf]", "[page 1]", "Neaps are weak, and they come twice a month."),
    ]
    assert [source["source"] for source in value["sources"]] == ["1.md", "2.pdf"]
    assert "gone.md" in capsys.readouterr().err
    assert "Say so." in perform(["read", str(tmp_path / "1.md"), "--notes"])[1]


def test_a_knowledge_base_reads_again_when_the_notes_option_changes_and_remembers_it(tmp_path):
    (deck := tmp_path / "deck.md").write_text(DECK, encoding="utf-8")
    add_to_kb("decks", [str(deck)])

    assert add_to_kb("decks", [], notes=True).indexed == ["deck.md"]
    assert add_to_kb("decks", []).unchanged == ["deck.md"]


def test_upgrading_an_index_of_format_1_changes_no_passage(index):
    def passages():
        with closing(Library([index])) as library:
            return [library.passages(source.source) for source in library.sources()]

    shutil.copy(Path(__file__).with_name("format-1.sqlite"), index)
    before = passages()
    with writing(index) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
    assert before == passages() != []


def test_files_that_older_readers_read_are_read_again(index, folder):
    first = refresh(index, [str(folder)]).indexed
    with closing(sqlite3.connect(index)) as database, database:
        database.execute("ALTER TABLE documents DROP COLUMN read_with")
        database.execute("DROP TABLE surveys")
        database.execute("PRAGMA user_version = 1")

    assert refresh(index, [str(folder)]).indexed == first
    assert refresh(index, [str(folder)]).indexed == []

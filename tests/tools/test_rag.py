from contextlib import closing

from tutorgraph.retrieval.indexing import refresh
from tutorgraph.retrieval.library import Library
from tutorgraph.tools.findings import Findings
from tutorgraph.tools.rag import rag


def test_passages_come_with_their_sources(tmp_path):
    notes = tmp_path / "notes"
    notes.mkdir()
    (notes / "tides.md").write_text("# Tides\n\nThe Moon pulls the oceans into two bulges.", encoding="utf-8")
    (notes / "bread.md").write_text("# Bread\n\nYeast makes the dough rise in a warm place.", encoding="utf-8")
    refresh(tmp_path / "index.sqlite", [str(notes)])
    with closing(Library([tmp_path / "index.sqlite"])) as library:
        found = rag(library, "moon and oceans")
        assert [passage.source for passage in found.passages] == ["tides.md"]
        assert [source.title for source in found.sources] == ["Tides"]
        assert rag(library, "volcano") == Findings()

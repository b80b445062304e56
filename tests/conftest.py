import os

import pytest


@pytest.fixture(autouse=True)
def isolated_home(tmp_path_factory, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("TUTORGRAPH_", "OPENAI_")) and not name.startswith("TUTORGRAPH_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TUTORGRAPH_HOME", str(tmp_path_factory.mktemp("home")))

import pytest

from tests.tools.mocks import services, turn_services_off  # noqa: F401


@pytest.fixture(autouse=True)
def nothing_live(isolated_home, monkeypatch):
    turn_services_off(monkeypatch)
    monkeypatch.setenv("no_proxy", "*")

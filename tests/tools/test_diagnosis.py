from tutorgraph.tools.diagnosis import diagnose


def faults(rows):
    return {what: detail for what, ok, detail in rows if not ok and what != "video"}


def test_no_search_is_made_unless_asked_for(services):
    assert faults(diagnose()) == {}
    assert services.requests == []


def test_a_probe_names_the_service_that_fails(services):
    services.use("tavily")
    services.fail("tavily", 401)
    assert faults(diagnose(probe=True)) == {"web search": "Tavily failed: HTTP 401; check TAVILY_API_KEY"}
    assert {request.service for request in services.requests} == {"tavily", "arxiv", "openalex"}


def test_wrong_settings_name_their_variable(monkeypatch):
    wrong = {"web search": "WEB_SEARCH", "paper search": "ARXIV_URL", "sandbox": "SANDBOX"}
    for variable in wrong.values():
        monkeypatch.setenv(f"TUTORGRAPH_{variable}", "nonsense")
    found = faults(diagnose())
    assert all(variable in found[what] for what, variable in wrong.items())

import os
import uuid

import pytest


@pytest.fixture
def postgres(monkeypatch):
    """An empty schema on the test server, named by TUTORGRAPH_DATABASE_URL. Yields a connection to it."""
    url = os.environ.get("TUTORGRAPH_TEST_DATABASE_URL") or pytest.skip("TUTORGRAPH_TEST_DATABASE_URL is not set")
    psycopg = pytest.importorskip("psycopg")
    schema = f"test_{uuid.uuid4().hex}"
    url += f"{'&' if '?' in url else '?'}options=-csearch_path%3D{schema}&application_name={schema}"
    monkeypatch.setenv("TUTORGRAPH_DATABASE_URL", url)
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        yield connection
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request):
    if request.param == "postgres":
        request.getfixturevalue("postgres")

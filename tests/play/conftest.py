import pytest

from tests.play.table import Table, catalog


@pytest.fixture(scope="session")
def games():
    return catalog()


@pytest.fixture
def table(tmp_path, games, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    table = Table(tmp_path, games)
    yield table
    table.close()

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


@pytest.fixture(params=["editor", "plain"])
def start(request, table):
    """Sit Ana at a terminal of each kind. `ready` waits for some texts and then for her prompt."""

    def start():
        play = table.terminal("job", "--as", "Ana", *["--plain"] * (request.param == "plain"))
        play.ready = play.asked if request.param == "editor" else lambda *t: play.see(*t, "> ")
        return play

    return start

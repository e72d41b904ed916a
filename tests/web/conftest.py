from itertools import count

import pytest

from tests.web import parlour
from tests.web.games import web_games
from tests.web.serving import NAMES, Guest, links_of, new_client, running
from turntale.sessions import Store

_numbers = count(1)


class Table:
    """A session, played directly as another process would, and a `Guest` for each of its links."""

    def __init__(self, store, server, client, game="parlour", **wish):
        self.store = store
        self.session = store.new(game, NAMES, name=f"evening-{next(_numbers)}", **wish)
        self.links = links_of(self.session, server.base)
        guests = [Guest(client, link) for link in self.links.values()]
        self.ana, self.bo, self.cy, self.spectator, self.owner = guests

    @property
    def head(self):
        return self.session.status().move

    @property
    def last(self):
        return list(self.session.log(owner=True))[-1]

    def prompt(self, key, seat=None):
        """Return the id of an open prompt."""
        prompts = self.session.status().prompts
        return next(p.id for p in prompts if p.key == key and seat in (None, p.seat))

    def play_until(self, key):
        """Play The Parlour until it asks `key`."""
        for seat, asked, value in parlour.ANSWERS:
            opened = [(each.seat, each.key) for each in self.session.status().prompts]
            if any(each == key for _, each in opened):
                return
            if (seat, asked) in opened:
                self.session.answer(seat, value, prompt=asked)


@pytest.fixture(scope="session")
def games():
    """The function by which each process gets its catalog."""
    return web_games


@pytest.fixture(scope="module")
def web_catalog(games):
    return games()


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return tmp_path_factory.mktemp("web") / "tables.db"


@pytest.fixture(scope="module")
def store(db, web_catalog):
    with Store(db, catalog=web_catalog) as store:
        yield store


@pytest.fixture(scope="module")
def server(db, games):
    with running(db, catalog=games) as server:
        yield server


@pytest.fixture(scope="module")
def client():
    with new_client() as client:
        yield client


@pytest.fixture
def new_table(store, server, client):
    return lambda game="parlour", server=server, **wish: Table(store, server, client, game, **wish)


@pytest.fixture
def table(new_table):
    return new_table()


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, tmp_path):
    """That of an empty database of each kind."""
    is_postgres = request.param == "postgres"
    return request.getfixturevalue("postgres_url") if is_postgres else tmp_path / "t"

import pytest

from tests.record.playing import open_store, start


@pytest.fixture
def store():
    with open_store() as store:
        yield store


@pytest.fixture
def session(store):
    return start(store)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "store" / "turntale.db"


@pytest.fixture
def on_disk(path):
    with open_store(path) as store:
        yield store

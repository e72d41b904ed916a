import pytest

from tests.record.playing import open_store


def _address(request):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    if request.param == "sqlite":
        return str(request.getfixturevalue("tmp_path") / "turntale.db")
    return ":memory:"


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def address(request):
    return _address(request)


@pytest.fixture
def store(address):
    with open_store(address) as store:
        yield store


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    """The address of a database that nothing has opened yet."""
    return _address(request)

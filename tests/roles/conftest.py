import pytest

from tests.roles import hamlet
from turntale.sessions import Store


@pytest.fixture
def session(tmp_path):
    """Ana and Bo are the wolves, and Cy is the seer. It is the first night."""
    with Store(tmp_path / "store.db", catalog=hamlet.catalog()) as store:
        seed = hamlet.seed_for("ana", "bo", "cy")
        yield store.new("hamlet", hamlet.NAMES, name="moor", seed=seed)


@pytest.fixture
def day(session):
    """The same session, once Eli has been eaten."""
    for seat, value in ("ana", "eli"), ("bo", "eli"), ("cy", "Wet footprints."):
        session.answer(seat, value)
    return session

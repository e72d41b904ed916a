from pathlib import Path

from tests.release.surface import surface

PINNED = set(Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines())


def test_nothing_that_was_released_is_gone_or_changed():
    assert sorted(PINNED - set(surface())) == []


def test_nothing_becomes_public_by_accident():
    assert sorted(set(surface()) - PINNED) == []

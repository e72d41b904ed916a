"""For a game's own tests."""

from turntale.testing._playtest import Playtest

__all__ = ["Playtest"]

"""A story as a game arranges it."""

from collections.abc import Sequence

from msgspec import Struct

from turntale._basics.pictures import Picture


class Chapter(Struct):
    """Each of its `parts` is a player's text, a sentence, a picture, or a chapter within it.

    Every reader gets the same, less the players' texts that they may not read.
    """

    title: str
    parts: Sequence["str | Picture | Chapter"] = ()

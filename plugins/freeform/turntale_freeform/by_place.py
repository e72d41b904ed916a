"""For replaying the moves of 1.1.0, whose options and events named things by their places.

Place 0 is the table's own page, which never moves, so whatever is added to it still says 0.
"""

import re
from collections.abc import Mapping, Sized
from typing import TypeVar

from turntale_freeform.state import Campaign

T = TypeVar("T")


def numbers(options: Sized) -> list[str]:
    """List the old ids of some characters, or of the choices in a vote."""
    return [str(place) for place in range(1, len(options) + 1)]


def removable(campaign: Campaign) -> list[str]:
    """List the old ids of things to remove: `p2` was a character, and `p2.0` one of theirs."""
    pages = enumerate(campaign.pages().values())
    things = [f"p{place}.{n}" for place, page in pages for n in range(len(page.things()))]
    return things + [f"p{place}" for place in numbers(campaign.characters)]


def places(id_: str) -> tuple[int, int | None] | None:
    """If an id is an old one, return the place of its page, and of its thing if it has one."""
    old = re.fullmatch(r"p?(\d+)(?:\.(\d+))?", id_)
    return (int(old[1]), int(old[2]) if old[2] else None) if old else None


def page_id(chosen: str | None) -> str | int:
    """Return the id of a chosen sheet, or the place that an old id means. With none, it is 0."""
    old = places(chosen or "")
    return old[0] if old else chosen or 0


def find(parts: Mapping[str, T], id_or_place: str | int) -> T:
    return parts[id_or_place] if isinstance(id_or_place, str) else [*parts.values()][id_or_place]

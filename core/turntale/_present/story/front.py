"""What every format says round the passages: the title page, who speaks, and how it ends."""

from msgspec import Struct

from turntale._basics.pictures import Picture, pictures_in
from turntale._basics.printable import isolated
from turntale._present.replies import Passage, SeatInfo, Status

_MOST_IN_THE_CAST = 3


class TitlePage(Struct):
    title: str
    subtitle: str
    cast: list[tuple[str, str]]
    """Each seat's players, in the order that they held it, and what they played."""
    warning: str
    """Whose secrets the copy holds, if anyone's."""
    edit: int | None = None
    """The move that gave the title."""
    portraits: list[Picture] = []
    """Those that are on no sheet."""
    language: str = "en"


def title_page(status: Status, seat: str | None, owner: bool) -> TitlePage:
    """A story with no title of its own is named for its main characters."""
    title, leads = status.story_title, [_lead(each) for each in status.seats if _lead(each)]
    if title == status.game_title and leads:
        title = " and ".join(filter(None, (", ".join(leads[:-1]), leads[-1])))
    is_named = title != status.game_title
    subtitle = f"A game of {status.game_title}" if is_named else "As its players told it"
    cast = [
        (
            ", then ".join(map(isolated, [*each.earlier, each.player])),
            each.title + _played(each),
        )
        for each in status.seats
    ]
    whose = next((isolated(each.player) for each in status.seats if each.id == seat), None)
    warning = f"This is {whose}'s own copy. It may hold their secrets." if whose else ""
    page = TitlePage(title, subtitle, cast, "This copy holds every secret." if owner else warning)
    page.portraits = [p for p in pictures_in(status.seats) if p not in pictures_in(status.view)]
    return page


def _lead(seat: SeatInfo) -> str:
    return isolated(seat.characters[0]) if len(seat.characters) == 1 else ""


def _played(seat: SeatInfo) -> str:
    names = ", ".join(map(isolated, seat.characters))
    return f" ({names})" if 0 < len(seat.characters) <= _MOST_IN_THE_CAST else ""


def needs_describing(picture: Picture, beside: str) -> bool:
    """Say whether a picture that is not shown is to be put in words, given those `beside` it."""
    return bool(picture.id) and not picture.is_sketch and picture.description not in beside


def teller_of(passage: Passage) -> str:
    return f"{passage.voice} ({passage.author})" if passage.voice else passage.author or ""


def amended(passage: Passage) -> str:
    amenders = " and ".join(map(isolated, passage.amended_by))
    return amenders and f"amended by {amenders}"


def ending_of(status: Status) -> str:
    return "The end" if status.over else "To be continued"

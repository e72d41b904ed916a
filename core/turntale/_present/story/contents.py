"""What a story holds, in any format: its title, its cast, and which passages."""

from collections.abc import Iterable, Iterator

from turntale._present.replies import Passage, Status
from turntale._printable import isolated

_NOTICES_AMONG_MECHANICS = ("ruling", "restart", "handover")


def in_story(passages: Iterable[Passage], mechanics: bool) -> Iterator[Passage]:
    """Drop an empty chapter, and let turns of one title share a chapter. A setup is one chapter."""
    ready_made = Passage(id="m1", move=1, kind="heading", text="The ready-made opening")
    ready_made.ready_made, opened, latest = True, "", None
    for passage in passages:
        if passage.kind == "heading":
            latest = passage
        elif _belongs(passage, mechanics):
            heading = ready_made if passage.ready_made else latest
            if heading and heading.text != opened:
                opened, heading.ready_made = heading.text, passage.ready_made
                yield heading
            yield passage


def _belongs(passage: Passage, mechanics: bool) -> bool:
    if passage.kind == "notice":
        return mechanics and passage.topic in _NOTICES_AMONG_MECHANICS
    is_told = passage.kind != "talk" and bool(passage.text.strip())
    return is_told and (mechanics or not passage.mechanic)


def cast_of(status: Status) -> list[tuple[str, str]]:
    """List each seat's players, in the order that they held it, and its title."""
    return [
        (", then ".join(map(isolated, [*seat.earlier, seat.player])), seat.title)
        for seat in status.seats
    ]


def amended(passage: Passage) -> str:
    amenders = " and ".join(map(isolated, passage.amended_by))
    return amenders and f"amended by {amenders}"


def subtitle_of(status: Status) -> str:
    named = status.story_title != status.game_title
    return f"A game of {status.game_title}" if named else "As its players told it"


def ending_of(status: Status) -> str:
    return "The end" if status.over else "To be continued"


def teller_of(passage: Passage) -> str:
    return f"{passage.voice} ({passage.author})" if passage.voice else passage.author or ""

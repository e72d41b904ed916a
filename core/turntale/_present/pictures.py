"""Reading a picture's bytes, for a viewer who may see it."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from turntale._basics.errors import Refused
from turntale._basics.pictures import Picture, pictures_in
from turntale._engine.records import WORDS_ID
from turntale._files.document import picture_key
from turntale._game.models import Seat
from turntale._game.words import handle, words_in
from turntale._history.state import SessionState
from turntale._present import maps
from turntale._present.log import LogReader
from turntale._present.narrative import passages_of
from turntale._present.status import status_of
from turntale._present.story.arranged import chapters_of

_MOST_AT_ONCE = 200


def picture_for(state: SessionState, wanted: str, seat: Seat | None, owner: bool, at: int) -> bytes:
    """Return a picture; or for the ids of several sketches, their strokes as one SVG.

    One of the game's has to be on the viewer's table, or else to have been at move `at`.
    """
    data = None
    if 0 < len(ids := wanted.split()) <= _MOST_AT_ONCE and all(map(WORDS_ID.fullmatch, ids)):
        gate = state.gate(seat, owner)
        gate.prepare("".join(map(handle, ids)).encode())
        found = players_pictures(state, [each for each in ids if gate.reading(each)])
        sketches = {id_: each for id_, each in found.items() if is_sketch(each)}
        data = maps.svg(maps.strokes(sketches)).encode() if sketches else found.get(ids[0])
    elif any(each.id == wanted for each in _seen(state, seat, owner, at)):
        data = games_picture(state, wanted)
    if data is None:
        raise Refused("There is no such picture to be seen.", "unknown_picture")
    return data


def is_sketch(data: bytes) -> bool:
    return data.startswith(b"[")


def players_pictures(state: SessionState, ids: Sequence[str]) -> dict[str, bytes]:
    found = state.history.storage.pictures(state.history.id, ids)
    return {id_: found[id_] for id_ in ids if id_ in found}


def games_picture(state: SessionState, name: str) -> bytes | None:
    digest = state.settings.opening.pictures.get(picture_key(name))
    return state.history.file(digest) if digest else None


def _seen(state: SessionState, seat: Seat | None, owner: bool, at: int) -> Iterator[Picture]:
    if is_past := 0 < at <= state.last.move:
        told = passages_of(LogReader(state.history, state.last.move, at - 1, seat, owner))
        yield from pictures_in([*takewhile(lambda each: each.move == at, told)])
    yield from pictures_in(status_of(state, state.gate(seat, owner)))
    for picture in pictures_in(chapters_of(state)):
        if all(map(state.gate(seat, owner).may_read, words_in(picture.description))):
            yield picture
    if is_past:
        then = state.earlier(at)
        yield from pictures_in(status_of(then, then.gate(seat, owner)))

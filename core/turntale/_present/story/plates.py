"""The pictures of one copy of a story."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from turntale._basics.pictures import Picture
from turntale._basics.printable import escaped
from turntale._engine.records import WORDS_ID, move_of
from turntale._files.images import media_type
from turntale._game.views import Block, Map, leaves
from turntale._history.state import SessionState
from turntale._present import maps
from turntale._present.pictures import games_picture, is_sketch, players_pictures

Draw: TypeAlias = Callable[[Picture, int], str]
"""Gives the markup of a picture, if it has any. The number is the move that showed it."""

_SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/svg+xml": "svg"}
_GROWTH = 1.1
"""A map is shown again once it has so many times the sketches, so that a long story stays small."""


class Plates:
    """It is given only pictures that have passed the gate. A sketch stands for its map so far."""

    def __init__(self, state: SessionState, view: Sequence[Block]) -> None:
        self._state = state
        self._stages = {id_: stage for each in _maps_in(view) for id_, stage in _stages_of(each)}
        self._names: dict[str, str] = {}
        self._named: dict[str, Picture] = {}

    def embedded(self, picture: Picture, move: int) -> str:
        return _image(_data_address(self._bytes(picture)), picture)

    def linked(self, address: Callable[[str, int], str], picture: Picture, move: int) -> str:
        """Leave the bytes for a live page to fetch."""
        if not picture.is_sketch:
            return _image(picture.id and address(picture.id, move), picture)
        named = f' role="img" aria-label="{escaped(_alt(picture))}"'
        stage = self._map_at(picture)
        return maps.linked(stage, lambda ids: address(ids, 0), named) if stage else ""

    def in_a_file(self, picture: Picture, move: int) -> str:
        return _image(self.file_name(picture), picture)

    def file_name(self, picture: Picture) -> str:
        """Name a picture for `files`, or give nothing if there is none to be seen."""
        if picture.id not in self._names and (data := self._bytes(picture)):
            name = f"picture-{len(self._names) + 1}.{_SUFFIXES[media_type(data)]}"
            self._names[picture.id], self._named[name] = name, picture
        return self._names.get(picture.id, "")

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Read them again, one at a time, so that they are never all held."""
        for name, picture in self._named.items():
            yield from [(name, data)] if (data := self._bytes(picture)) else ()

    def _map_at(self, sketch: Picture) -> Map | None:
        block, count = self._stages.get(sketch.id, (Map("", [sketch]), 1))
        return replace(block, sketches=block.sketches[:count]) if count and sketch.id else None

    def _bytes(self, picture: Picture) -> bytes | None:
        if not WORDS_ID.fullmatch(picture.id):
            return games_picture(self._state, picture.id)
        if not picture.is_sketch:
            data = players_pictures(self._state, [picture.id]).get(picture.id)
            return None if data and is_sketch(data) else data
        if (stage := self._map_at(picture)) is None:
            return None
        under = _data_address(self._bytes(stage.background) if stage.background else None)
        strokes = maps.strokes(players_pictures(self._state, [each.id for each in stage.sketches]))
        return maps.svg(maps.drawn(stage, [maps.layer(under), strokes])).encode()


def _maps_in(view: Sequence[Block]) -> Iterator[Map]:
    """Their sketches are in the order that they were drawn, as the story's passages are."""
    for _, block in leaves(view):
        if isinstance(block, Map):
            shown = (each for each in block.sketches if WORDS_ID.fullmatch(each.id))
            yield replace(block, sketches=sorted(shown, key=lambda each: move_of(each.id)))


def _stages_of(block: Map) -> Iterator[tuple[str, tuple[Map, int]]]:
    """Give each sketch the number that are shown with it, or 0 if the map is not shown then."""
    shown = 0
    for count, sketch in enumerate(block.sketches, 1):
        shown = count if count >= shown * _GROWTH or count == len(block.sketches) else shown
        yield sketch.id, (block, count * (shown == count))


def _data_address(data: bytes | None) -> str:
    return f"data:{media_type(data)};base64,{b64encode(data).decode()}" if data else ""


def _alt(picture: Picture) -> str:
    return "The map, with: " * picture.is_sketch + picture.description


def _image(address: str, picture: Picture) -> str:
    is_fetched = ' loading="lazy"' * address.startswith("?")
    return address and f'<img src="{escaped(address)}" alt="{escaped(_alt(picture))}"{is_fetched}/>'

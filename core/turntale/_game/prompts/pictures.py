"""Prompts answered with a picture, and with words that describe it."""

import re
from collections.abc import Mapping
from random import Random
from typing import Annotated, Any, ClassVar, TypeVar

import msgspec
from msgspec import Meta, Struct

from turntale._basics import limits
from turntale._basics.errors import Refused, brief, some
from turntale._basics.matching import bounded, loose, normalised
from turntale._basics.pictures import (
    CENTRES,
    INKS,
    MOST_PINS,
    MOST_POINTS,
    MOST_STROKES,
    SIDE,
    Picture,
    Pin,
)
from turntale._basics.splitting import first_word
from turntale._files.images import fitted
from turntale._game.prompts.base import Prompt, PromptInfo, Takes, TextSink, Widget
from turntale._game.prompts.text import Narration, Text
from turntale._game.words import Words, checked, picture_id

A = TypeVar("A")
_Coordinate = Annotated[float, Meta(ge=0, le=SIDE)]
_LONGEST_LABEL = 60
_SHORTEST_DESCRIPTION = 4
"""In words. Fewer, with no mark, are likely to be a label that lacks its square."""
_BEFORE_CAPTION = re.compile(r"(?<!\d)[:\uff1a]|[:\uff1a](?!\d)")
_ANOTHER_PIN = re.compile(r"[;\n] ?[a-h][1-8] ")
_LIKE_A_SQUARE = re.compile(r"[a-z]\d{1,2}")


class _PhotoAnswer(Struct, forbid_unknown_fields=True):
    text: str = ""
    picture: bytes | None = None


class _Stroke(Struct, forbid_unknown_fields=True):
    points: Annotated[list[tuple[_Coordinate, _Coordinate]], Meta(min_length=1)]
    colour: str = "black"


class _PinAnswer(Struct, forbid_unknown_fields=True):
    label: str
    at: str | tuple[_Coordinate, _Coordinate]


class _SketchAnswer(Struct, forbid_unknown_fields=True):
    text: str = ""
    strokes: Annotated[list[_Stroke], Meta(max_length=MOST_STROKES)] = []
    pins: Annotated[list[_PinAnswer], Meta(max_length=MOST_PINS)] = []


class _Illustrated(Prompt[Picture], kw_only=True):
    """Its description is narration, so `proposal` and `signed` are as for a `Narration`."""

    proposal: bool = False
    signed: bool = True
    _takes: ClassVar[Takes] = "narration"

    def _as(self, shape: type[A], raw: object) -> A:
        try:
            if isinstance(raw, str):
                return msgspec.json.decode(raw, type=shape)
            return msgspec.convert(raw, shape)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            raise Refused(f"“{self.title}” cannot take that: {error}.", "invalid_value") from None

    def _described(self, text: str, sink: TextSink) -> Words:
        text = checked(text, title=self.title)
        return sink.keep(text, limits.TEXT, None, not self.proposal, self.signed)

    def _value(self, stored: Any) -> Picture:
        if not isinstance(stored, dict):
            raise self._misfit(stored, "a picture")
        return msgspec.convert(stored, Picture)

    def _describe(self, info: PromptInfo) -> None:
        info.max, info.written_only = limits.TEXT, True


class Photo(_Illustrated):
    """A picture from a player's camera or files. One who has none can describe it instead."""

    _kind: ClassVar[str] = "photo"
    _widget: ClassVar[Widget] = "picture"

    def _parse(self, raw: object, sink: TextSink) -> Any:
        given = self._as(_PhotoAnswer, raw) if _is_json(raw) else _PhotoAnswer(str(raw or ""))
        data = None if given.picture is None else fitted(given.picture)
        text = self._described(given.text, sink)
        return _stored(Picture(picture_id(text) * sink.attach(text, data, None), text))

    def _invent(self, random: Random) -> str:
        return Narration("", "")._invent(random)

    def _hint(self) -> str:
        return "what the picture shows"

    def _example(self) -> str:
        return "TEXT"

    def _describe(self, info: PromptInfo) -> None:
        super()._describe(info)
        picture = {"type": "string", "contentEncoding": "base64"}
        info.schema = _object(text={"type": "string"}, picture=picture) | {"required": ["text"]}


class Sketch(_Illustrated, kw_only=True):
    """Strokes and labelled pins for a `Map`, with a caption. With several, name the `map`."""

    map: str = ""
    _kind: ClassVar[str] = "sketch"
    _widget: ClassVar[Widget] = "sketch"

    def _parse(self, raw: object, sink: TextSink) -> Any:
        given = self._as(_SketchAnswer, raw) if _is_json(raw) else _typed(str(raw or ""))
        if not (given.strokes or given.pins):
            if len(given.text.split()) >= _SHORTEST_DESCRIPTION:
                return _stored(Picture("", self._described(given.text, sink)))
            message = f"“{self.title}” needs a stroke, a sentence, or a pin such as c4 The mill."
            raise Refused(message, "invalid_value")
        places, strokes = [_place_of(each.at) for each in given.pins], _packed(given.strokes)
        labels = [
            checked(" ".join(each.label.split()), _LONGEST_LABEL, title="A pin")
            for each in given.pins
        ]
        if len(labels) == 1 and given.text.strip() in ("", *labels):  # Typed once, it is one text.
            kept = [
                text := sink.keep(labels[0], _LONGEST_LABEL, None, not self.proposal, self.signed)
            ]
        else:
            squares = ", ".join(Pin(x, y, "").square for x, y in places)
            text = self._described(given.text.strip() or (squares and f"Pins on {squares}."), sink)
            kept = [sink.keep(each, _LONGEST_LABEL, None, False, False) for each in labels]
        pins = tuple(Pin(x, y, label) for (x, y), label in zip(places, kept, strict=True))
        sink.attach(text, strokes, pins)
        return _stored(Picture(picture_id(text), text, pins, is_sketch=True))

    def _invent(self, random: Random) -> dict[str, object]:
        x, y = CENTRES[square := random.choice([*CENTRES])]
        points = [[x + random.randint(-60, 60), y + random.randint(-60, 60)] for _ in range(4)]
        return {
            "text": Narration("", "")._invent(random),
            "strokes": [{"colour": random.choice([*INKS]), "points": points}],
            "pins": [{"label": Text("", "")._invent(random), "at": square}],
        }

    def _hint(self) -> str:
        return "a square from a1 to h8 and a pin's label, and after a colon, any caption"

    def _example(self) -> str:
        return "c4 The mill"

    def _describe(self, info: PromptInfo) -> None:
        super()._describe(info)
        number = {"type": "number", "minimum": 0, "maximum": SIDE}
        point = {"type": "array", "items": number, "minItems": 2, "maxItems": 2}
        stroke = _object(colour={"enum": [*INKS]}, points={"type": "array", "items": point})
        square = {"type": "string", "pattern": "^[a-h][1-8]$"}
        pin = _object(label={"type": "string"}, at={"anyOf": [square, point]})
        lists = {"strokes": stroke, "pins": pin}
        marks = {key: {"type": "array", "items": each} for key, each in lists.items()}
        info.map, info.schema = self.map, _object(text={"type": "string"}, **marks)


def _is_json(raw: object) -> bool:
    return isinstance(raw, Mapping) or bool(re.match(r'\s*\{\s*"', str(raw)))


def _object(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _stored(picture: Picture) -> Any:
    return msgspec.json.decode(msgspec.json.encode(picture))


def _typed(line: str) -> _SketchAnswer:
    """Read `c4 The mill; e2 The ford: Both were here before us.`"""
    placed, caption, *_ = *_BEFORE_CAPTION.split(bounded(line), maxsplit=1), ""
    if _ANOTHER_PIN.search(caption):
        raise Refused("Give all the pins first, and then a colon and the caption.", "ambiguous")
    pins = []
    for part in filter(None, map(str.strip, re.split("[;\n]", placed))):
        square, label = first_word(part)
        if not _LIKE_A_SQUARE.fullmatch(square := normalised(square).lower().rstrip(",")):
            return _SketchAnswer(line)
        pins.append(_PinAnswer(label or caption, square))
    if len(pins) > MOST_PINS:
        raise Refused(f"A sketch has at most {MOST_PINS} pins.", "too_long")
    return _SketchAnswer(caption, pins=pins)


def _place_of(at: str | tuple[float, float]) -> tuple[int, int]:
    if not isinstance(at, str):
        return round(at[0]), round(at[1])
    if loose(at) not in CENTRES:
        raise Refused(f"The map has no square {brief(at)}. It runs from a1 to h8.", "invalid_value")
    return CENTRES[loose(at)]


def _packed(strokes: list[_Stroke]) -> bytes:
    """A stroke is stored as its colour, and a list of each point's two numbers."""
    if sum(len(each.points) for each in strokes) > MOST_POINTS:
        raise Refused(f"A sketch has at most {MOST_POINTS:,} points.", "too_long")
    for each in strokes:
        if each.colour not in INKS:
            message = f"There is no colour {brief(each.colour)}. There are: {some(INKS)}."
            raise Refused(message, "invalid_value")
    return msgspec.json.encode(
        [(s.colour, [round(n) for p in s.points for n in p]) for s in strokes]
    )

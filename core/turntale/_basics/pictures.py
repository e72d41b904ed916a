"""Pictures as rules and replies hold them. Their bytes are elsewhere."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import TypeAlias

from msgspec import Struct, UnsetType
from msgspec.structs import astuple

SIDE, SQUARES = 1000, 8
"""A map runs from 0 to `SIDE`, rightwards and downwards. Its square a1 is at the bottom left."""
SQUARE_SIDE = SIDE // SQUARES
CENTRES = {
    f"{column}{row + 1}": (
        x * SQUARE_SIDE + SQUARE_SIDE // 2,
        SIDE - (2 * row + 1) * SQUARE_SIDE // 2,
    )
    for x, column in enumerate(ascii_lowercase[:SQUARES])
    for row in range(SQUARES)
}
INKS = {
    "black": "#29231d",
    "red": "#b3341c",
    "blue": "#1f6596",
    "green": "#41772a",
    "gold": "#b5801a",
}
MOST_STROKES, MOST_POINTS, MOST_PINS = 200, 10_000, 12
"""In one sketch."""


class Pin(Struct, frozen=True):
    """A labelled place on a map."""

    x: int
    y: int
    label: str

    @property
    def square(self) -> str:
        column, row = (min(each // SQUARE_SIDE, SQUARES - 1) for each in (self.x, self.y))
        return f"{ascii_lowercase[column]}{SQUARES - row}"


class Picture(Struct, frozen=True, omit_defaults=True):
    """A file of the game's, by its name, or a player's answer to a `Photo` or a `Sketch`.

    Whoever cannot see pictures gets the `description`. In a reply, the `id` is empty if there is
    nothing to see, as when the picture is hidden or struck.
    """

    id: str
    description: str
    pins: tuple[Pin, ...] = ()
    is_sketch: bool = False

    def __str__(self) -> str:
        return self.description


MaybePicture: TypeAlias = Picture | UnsetType | None


def pictures_in(value: object) -> Iterator[Picture]:
    """Yield each picture that is anywhere in a reply."""
    if isinstance(value, Picture):
        yield value
    elif isinstance(value, Struct | list | tuple | dict):
        parts = astuple(value) if isinstance(value, Struct) else value
        for part in parts.values() if isinstance(parts, dict) else parts:
            yield from pictures_in(part)

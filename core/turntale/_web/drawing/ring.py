"""A track that goes round, drawn as a dial: clockwise from the top, about the origin."""

from math import cos, sin, tau
from zlib import crc32

from msgspec import Struct

from turntale import Track

_OUTER, _INNER, _NAMES = 100, 76, 110
_MOST_STEPS = 120


class Name(Struct):
    text: str
    path: str
    """The arc that the text runs along, left to right."""

    @property
    def id(self) -> str:
        """Two dials on a page share an id only where they would draw the same arc."""
        return f"arc-{crc32(self.path.encode()):x}"


class Dial(Struct):
    steps: list[tuple[str, int]]
    """Each step's outline and its colour, which changes at each mark."""
    names: list[Name]
    marker: tuple[float, float]
    stretch: str
    """The mark that the marker has last passed."""


def dial_of(track: Track) -> Dial:
    size = max(track.size, 1)
    marks = sorted((step % size, name) for step, name in track.marks)

    def stretch_at(step: float) -> int:
        return (sum(first <= step for first, _ in marks) - 1) % max(len(marks), 1)

    count = min(size, _MOST_STEPS)
    steps = [
        (_sector(n / count, (n + 1) / count), stretch_at(n * size / count)) for n in range(count)
    ]
    ends = [*(first for first, _ in marks[1:]), *(first + size for first, _ in marks[:1])]
    names = [
        Name(text, _lettering((first + end) / 2 / size))
        for (first, text), end in zip(marks, ends, strict=True)
    ]
    marker = _point((_OUTER + _INNER) / 2, (track.value + 0.5) / size)
    return Dial(steps, names, marker, marks[stretch_at(track.value % size)][1] if marks else "")


def _point(radius: float, turns: float) -> tuple[float, float]:
    return round(radius * sin(turns * tau), 1), round(-radius * cos(turns * tau), 1)


def _arc(radius: float, start: float, end: float) -> str:
    (x0, y0), (x1, y1) = _point(radius, start), _point(radius, end)
    large, clockwise = int(abs(end - start) > 0.5), int(end > start)
    return f"{x0} {y0}A{radius} {radius} 0 {large} {clockwise} {x1} {y1}"


def _sector(start: float, end: float) -> str:
    gap = 0.002
    return f"M{_arc(_OUTER, start + gap, end - gap)}L{_arc(_INNER, end - gap, start + gap)}Z"


def _lettering(middle: float) -> str:
    # Along the bottom, text runs the other way and hangs inwards, so as not to be upside down.
    if 0.25 < middle % 1 < 0.75:
        return "M" + _arc(_NAMES + 9, middle + 0.24, middle - 0.24)
    return "M" + _arc(_NAMES, middle - 0.24, middle + 0.24)

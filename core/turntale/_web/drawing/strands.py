"""Linked words, drawn as a web.

Words lie like bricks, in rows of three and two, so none overlaps another even on a phone. Each
takes the free place nearest to the earlier words that it is linked to. So the web grows without
being reshuffled, and players find a word where they left it.
"""

import textwrap
from math import dist
from typing import TypeAlias

from msgspec import Struct

from turntale._rules.views import Web

Point: TypeAlias = tuple[float, float]

WIDTH = 348
_COLUMN, _ROW = 118, 70
_LETTERS, _LINES = 14, 3
_LETTER_WIDTH, _LINE_HEIGHT = 6.7, 14
_ROWS_IN_REACH = 3


class Knot(Struct):
    word: str
    x: float
    y: float
    width: float
    height: float
    lines: list[str]
    linked: list[str]


class Weave(Struct):
    box: str
    knots: list[Knot]
    threads: list[str]


def weave(web: Web) -> Weave:
    neighbours: list[list[int]] = [[] for _ in web.words]
    known = range(len(web.words))
    pairs = {(min(link), max(link)) for link in web.links if link[0] != link[1]}
    links = sorted((a, b) for a, b in pairs if a in known and b in known)
    for a, b in links:
        neighbours[a].append(b)
        neighbours[b].append(a)
    places = _places(neighbours)
    knots = [
        _knot(word, place, [web.words[other] for other in others])
        for word, place, others in zip(web.words, places, neighbours, strict=True)
    ]
    top = min((knot.y - knot.height / 2 for knot in knots), default=0) - 6
    bottom = max((knot.y + knot.height / 2 for knot in knots), default=0) + 6
    taken = set(places)
    threads = [_thread(places[a], places[b], taken) for a, b in links]
    return Weave(f"{-WIDTH // 2} {top} {WIDTH} {bottom - top}", knots, threads)


def _places(neighbours: list[list[int]]) -> list[Point]:
    places: list[Point] = []
    taken: set[Point] = set()
    first = last = 0
    for index, others in enumerate(neighbours):
        anchors = [places[other] for other in others if other < index]
        near = [round(y / _ROW) for _, y in anchors] or [0]
        reach = (row + step for row in near for step in range(-_ROWS_IN_REACH, _ROWS_IN_REACH + 1))
        rows = {first - 1, first, last, last + 1, *reach}
        free = (place for row in rows for place in _row(row) if place not in taken)
        _, place = min((_awkwardness(place, anchors, taken), place) for place in free)
        places.append(place)
        taken.add(place)
        first, last = min(first, round(place[1] / _ROW)), max(last, round(place[1] / _ROW))
    return places


def _row(row: int) -> list[Point]:
    return [(column * _COLUMN, row * _ROW) for column in ((-0.5, 0.5) if row % 2 else (-1, 0, 1))]


def _awkwardness(place: Point, anchors: list[Point], taken: set[Point]) -> float:
    strain = sum(dist(place, each) + _COLUMN * _is_blocked(place, each, taken) for each in anchors)
    return strain + dist(place, (0, 1)) / 10


def _is_blocked(start: Point, end: Point, taken: set[Point]) -> bool:
    """Say whether a straight thread would pass behind another word."""
    (x0, y0), (x1, y1) = sorted((start, end), key=lambda point: point[1])
    if y0 == y1:
        return abs(x1 - x0) > _COLUMN and (0, y0) in taken
    for row in range(round(y0 / _ROW) + 1, round(y1 / _ROW)):
        x = x0 + (x1 - x0) * (row * _ROW - y0) / (y1 - y0)
        if any(place in taken and abs(place[0] - x) < _COLUMN * 0.4 for place in _row(row)):
            return True
    return False


def _thread(start: Point, end: Point, taken: set[Point]) -> str:
    """A thread bows a little, and a lot where it would otherwise seem to join a word between."""
    (x0, y0), (x1, y1), length = start, end, dist(start, end)
    bow = (70 if _is_blocked(start, end, taken) else 12) / length
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    bow *= -1 if x * (y1 - y0) > 0 or (y0 == y1 and y * (x1 - x0) < 0) else 1
    return f"M{x0} {y0}Q{x + (y1 - y0) * bow:.0f} {y - (x1 - x0) * bow:.0f} {x1} {y1}"


def _knot(word: str, place: Point, linked: list[str]) -> Knot:
    lines = textwrap.wrap(word, _LETTERS, max_lines=_LINES, placeholder="…") or [""]
    width = max(map(len, lines)) * _LETTER_WIDTH + 16
    return Knot(word, *place, round(width), len(lines) * _LINE_HEIGHT + 12, lines, linked)

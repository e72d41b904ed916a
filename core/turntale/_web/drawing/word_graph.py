"""Linked words, drawn as a web.

Words lie like bricks, in rows of three and two, so none overlaps another even on a phone. Each
takes the free place nearest to the earlier words that it is linked to. So the web grows without
being reshuffled, and players find a word where they left it.
"""

import textwrap
from math import dist, hypot
from typing import TypeAlias

from msgspec import Struct

from turntale import Web

Point: TypeAlias = tuple[float, float]

WIDTH = 348
_COLUMN, _ROW = 118, 70
_LETTERS, _LINES = 14, 3
_LETTER_WIDTH, _LINE_HEIGHT = 6.7, 14
_ROWS_IN_REACH = 3
_BOWS = (12, -12, 40, -40, 70, -70, 110, -110)
_SAMPLES = 12


class Node(Struct):
    word: str
    x: float
    y: float
    width: float
    height: float
    lines: list[str]
    linked: list[str]

    def covers(self, x: float, y: float) -> bool:
        return abs(x - self.x) < self.width / 2 + 3 and abs(y - self.y) < self.height / 2 + 3


class Layout(Struct):
    box: str
    nodes: list[Node]
    edges: list[str]


def layout_of(web: Web) -> Layout:
    neighbours: list[list[int]] = [[] for _ in web.words]
    known = range(len(web.words))
    pairs = {(min(link), max(link)) for link in web.links if link[0] != link[1]}
    links = sorted((a, b) for a, b in pairs if a in known and b in known)
    for a, b in links:
        neighbours[a].append(b)
        neighbours[b].append(a)
    places = _places(neighbours)
    nodes = [
        _node(word, place, [web.words[other] for other in others])
        for word, place, others in zip(web.words, places, neighbours, strict=True)
    ]
    top = min((node.y - node.height / 2 for node in nodes), default=0) - 6
    bottom = max((node.y + node.height / 2 for node in nodes), default=0) + 6
    rows: dict[int, list[Node]] = {}
    for node in nodes:
        rows.setdefault(round(node.y / _ROW), []).append(node)
    edges = [_edge(nodes[a], nodes[b], rows) for a, b in links]
    return Layout(f"{-WIDTH // 2} {top} {WIDTH} {bottom - top}", nodes, edges)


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


def _edge(start: Node, end: Node, rows: dict[int, list[Node]]) -> str:
    """A thread bows a little, or as much as it must so as not to seem to join a word between."""
    across, down = end.x - start.x, end.y - start.y
    x, y, length = start.x + across / 2, start.y + down / 2, hypot(across, down)

    def snags(control: Point) -> int:
        count = 0
        for t in (step / _SAMPLES for step in range(1, _SAMPLES)):
            pull = 2 * t * (1 - t)
            px = start.x + across * t + (control[0] - x) * pull
            py = start.y + down * t + (control[1] - y) * pull
            others = (k for k in rows.get(round(py / _ROW), ()) if k is not start and k is not end)
            count += abs(px) > WIDTH / 2 or any(node.covers(px, py) for node in others)
        return count

    controls = ((x + down * bow / length, y - across * bow / length) for bow in _BOWS)
    return "M{} {}Q{:.0f} {:.0f} {} {}".format(
        start.x, start.y, *min(controls, key=snags), end.x, end.y
    )


def _node(word: str, place: Point, linked: list[str]) -> Node:
    lines = textwrap.wrap(word, _LETTERS, max_lines=_LINES, placeholder="…") or [""]
    width = max(map(len, lines)) * _LETTER_WIDTH + 16
    return Node(word, *place, round(width), len(lines) * _LINE_HEIGHT + 12, lines, linked)

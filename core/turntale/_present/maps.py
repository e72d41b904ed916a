"""A map as SVG. It has no style sheet, so it looks the same in a page, an e-book and a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import product

import msgspec

from turntale._basics.pictures import INKS, SIDE, SQUARE_SIDE, SQUARES, Pin
from turntale._basics.printable import escaped
from turntale._game.views import Map

_PAPER, _RULE = "#f8f2e2", "#8f826f"
_SKETCHES_IN_A_LAYER = 100
_LINE_HEIGHT, _CELL, _MARGIN = 36, 18, 200
_LABEL_OFFSETS = 46, -22, 86, -62
_decode_strokes = msgspec.json.Decoder(list[tuple[str, list[int]]]).decode


def svg(content: str, attributes: str = "") -> str:
    box = f'viewBox="0 0 {SIDE} {SIDE}" width="{SIDE}" height="{SIDE}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}{attributes}>{content}</svg>'


def strokes(sketches: Mapping[str, bytes]) -> str:
    """Draw stored sketches, each as a group that has its id."""
    groups = "".join(f'<g id="{id_}">{"".join(_paths(data))}</g>' for id_, data in sketches.items())
    pen = 'fill="none" stroke-width="7" stroke-linecap="round" stroke-linejoin="round"'
    return f"<g {pen}>{groups}</g>"


def _paths(data: bytes) -> Iterator[str]:
    with suppress(msgspec.DecodeError):  # `verify` reports damage.
        for colour, numbers in _decode_strokes(data):
            points = " ".join(map(str, numbers * (1 + (len(numbers) == 2))))
            yield f'<path stroke="{INKS.get(colour, _RULE)}" d="M{points}"/>'


def layer(address: str, kind: str = "background") -> str:
    size = f'width="{SIDE}" height="{SIDE}"'
    return f'<image class="{kind}" href="{escaped(address)}" {size}/>' if address else ""


def drawn(block: Map, layers: Iterable[str]) -> str:
    """Draw the paper and its grid, then some `layers`, and the pins on top."""
    steps = range(SQUARE_SIDE, SIDE, SQUARE_SIDE)
    lines = "".join(f"M{each} 0V{SIDE}M0 {each}H{SIDE}" for each in steps)
    names = "".join(
        f'<text x="{(n + 1) * SQUARE_SIDE - 24}" y="{SIDE - 10}">{chr(ord("a") + n)}</text>'
        f'<text x="8" y="{SIDE - (n + 1) * SQUARE_SIDE + 30}">{n + 1}</text>'
        for n in range(SQUARES)
    )
    return (
        f'<rect width="{SIDE}" height="{SIDE}" fill="{_PAPER}"/>{"".join(layers)}'
        f'<path d="{lines}" stroke="{_RULE}" stroke-opacity=".22" stroke-width="2"/>'
        f'<g fill="{_RULE}" font-size="26" font-family="sans-serif">{names}</g>'
        f'<g class="pins" font-size="36" font-family="Georgia, serif">{"".join(_pins(block))}</g>'
    )


def linked(block: Map, address: Callable[[str], str], attributes: str) -> str:
    """Draw a map for a live page, which fetches its pictures by the `address` of their ids."""
    ids = [each.id for each in block.sketches if each.id]
    starts = range(0, len(ids), _SKETCHES_IN_A_LAYER)
    layers = [
        layer(address(" ".join(ids[n : n + _SKETCHES_IN_A_LAYER])), "strokes") for n in starts
    ]
    under = [layer(address(each.id)) for each in [block.background] if each and each.id]
    return svg(drawn(block, under + layers), attributes)


def _pins(block: Map) -> Iterator[str]:
    """A label goes below its pin, or if another is there, above it or further below."""
    taken: set[tuple[int, int]] = set()
    for sketch in (each for each in block.sketches if each.id):
        for pin in sketch.pins:
            anchor = "start" if pin.x < _MARGIN else "end" if pin.x > SIDE - _MARGIN else "middle"
            fitting = (each for each in _LABEL_OFFSETS if _LINE_HEIGHT < pin.y + each < SIDE - 30)
            places = {each: _cells(pin, anchor, each) for each in fitting}
            y = min(places, key=lambda each: len(places[each] & taken), default=0)
            taken |= places.get(y, set())
            yield _pin(pin, sketch.id, anchor, y)


def _cells(pin: Pin, anchor: str, y: int) -> set[tuple[int, int]]:
    """Estimate which cells of a fine grid a label covers."""
    width = len(pin.label) * _CELL
    left = pin.x - {"start": 0, "middle": width // 2, "end": width}[anchor]
    rows = range((pin.y + y - _LINE_HEIGHT) // _CELL + 1, (pin.y + y) // _CELL + 1)
    return set(product(range(left // _CELL, (left + width) // _CELL + 1), rows))


def _pin(pin: Pin, sketch: str, anchor: str, y: int) -> str:
    label = f'<text y="{y}" text-anchor="{anchor}" {{}}>{{}}</text>'.format
    halo, text = f'stroke="{_PAPER}" stroke-width="7" stroke-linejoin="round"', escaped(pin.label)
    return (
        f'<g transform="translate({pin.x} {pin.y})" data-sketch="{escaped(sketch)}">'
        f'<g fill="{INKS["black"]}"><circle r="13" fill="{INKS["red"]}" {halo}/>'
        f"{label(halo, text)}{label('', text)}</g></g>"
    )

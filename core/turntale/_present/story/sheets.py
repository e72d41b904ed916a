"""The sheets that end a story, as outlines that read the same on a page and on paper."""

from collections.abc import Iterable

from msgspec.structs import replace

from turntale._game.views import Block, Grid, Item, Map, Section, Sheet, Value


def final_sheets(blocks: Iterable[Block]) -> list[Section]:
    return _tidied(map(_outline, blocks))


def _outline(block: Block) -> Section:
    """A board is cut down to a line for each side."""
    if isinstance(block, Sheet):
        return Section(
            block.title, parts=[*map(_outline, block.blocks)], picture=block.picture or None
        )
    if isinstance(block, Map) and (sketches := [each for each in block.sketches if each.id]):
        pins = [Item(pin.label, pin.square) for each in sketches for pin in each.pins]
        return Section(block.title, items=pins, picture=sketches[-1])
    if isinstance(block, Grid):
        return Section(block.title, list(map(_in_a_line, block._outline().parts)))
    return block._outline()


def _in_a_line(side: Section) -> Value:
    placed = (f"{piece.title} on {piece.text}" for piece in side.values)
    return Value(side.title or "Pieces", "; ".join(placed))


def _tidied(outlines: Iterable[Section]) -> list[Section]:
    """Drop what is empty. What has no title goes first, or it would fall under another's."""
    tidied = (
        replace(each, values=[v for v in each.values if v.text], parts=_tidied(each.parts))
        for each in sorted(outlines, key=lambda each: bool(each.title))
    )
    return [each for each in tidied if each.values or each.items or each.parts or each.picture]

"""The final sheets, reduced to headed lists that read the same on a page and on paper."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from turntale._game.blocks import linked_words, pieces_by_side
from turntale._game.views import Block, Fields, Grid, Item, Items, Sheet, Track, Web


class Section(Struct):
    """A heading over labelled values, a list, or further sections."""

    title: str
    values: list[tuple[str, str]] = []
    items: Sequence[Item] = []
    sections: list["Section"] = []


def outline(blocks: Iterable[Block]) -> list[Section]:
    """What has no heading comes first, since it would else fall under the one before it."""
    sections = sorted(map(_section, blocks), key=lambda each: bool(each.title))
    return [each for each in sections if each.values or each.items or each.sections]


def _section(block: Block) -> Section:
    match block:
        case Sheet():
            return Section(block.title, sections=outline(block.blocks))
        case Fields():
            return Section(block.title, [(label, value) for label, value in block.values if value])
        case Items():
            return Section(block.title, items=block.items)
        case Track():
            return Section("", [(block.title, _reading(block))])
        case Grid():
            return Section(block.title, list(_sides(block)))
        case Web():
            return Section(block.title, items=list(_linked(block)))


def _reading(track: Track) -> str:
    if not track.ring:
        has_goal = 0 <= track.value <= track.size and not track.tally
        place = f"{track.value} of {track.size}" if has_goal else str(track.value)
        return f"{place} ({track.note})" if track.note else place
    passed = [name for step, name in sorted(track.marks) if step <= track.value]
    return track.note or (passed[-1] if passed else f"step {track.value + 1} of {track.size}")


def _sides(grid: Grid) -> Iterator[tuple[str, str]]:
    for _, title, pieces in pieces_by_side(grid):
        placed = (f"{name} on {', '.join(squares)}" for (_, name), squares in pieces.items())
        yield title or "Pieces", "; ".join(placed)


def _linked(web: Web) -> Iterator[Item]:
    for word, ends in linked_words(web):
        yield Item(f"{word} → {', '.join(ends)}" if ends else word)

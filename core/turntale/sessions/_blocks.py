"""Reading the blocks of a view, for whatever has to put them into words or find one."""

from collections.abc import Iterable, Iterator

from turntale._rules.views import Block, Sheet, Web


def leaves(blocks: Iterable[Block], sheet: str = "") -> Iterator[tuple[str, Block]]:
    """Yield each block that is not a sheet, after the title of the sheet that it is on."""
    for block in blocks:
        if isinstance(block, Sheet):
            yield from leaves(block.blocks, block.title)
        else:
            yield sheet, block


def strands(web: Web) -> Iterator[tuple[str, list[str]]]:
    """Yield each word that links lead from, with their ends, and each that has no link at all."""
    onward: dict[int, list[str]] = {}
    for start, end in web.links:
        if 0 <= end < len(web.words):
            onward.setdefault(start, []).append(web.words[end])
    reached = {end for _, end in web.links}
    for place, word in enumerate(web.words):
        if place in onward or place not in reached:
            yield word, onward.get(place, [])

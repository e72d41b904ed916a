"""The blocks that a game's view is made of.

Each block gives its outline, a tree of titles and values from which any front end can draw it.
A front end may also have a richer way to draw some blocks, such as a track's boxes.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from turntale._basics.pictures import MaybePicture, Picture
from turntale._game.models import Seat
from turntale._game.prompts.base import Step


class Editable(Struct, omit_defaults=True):
    """Lets players change a `field` of a `model` in the state, from the block that shows it.

    The field holds an `int`, `Words` or a list of `Words`. `by` limits which seats may change it,
    and the first of them is whose it is. What a front end gets has an `id` in place of the model
    and the field.
    """

    model: Any = None
    field: str = ""
    by: Sequence[Seat] | None = None
    id: str = ""


class Tap(Struct, omit_defaults=True):
    """Makes a part of the view a button, which takes an action whose prompt is a form.

    `fields` are as a player would type them. If it `asks`, the form opens with those filled in.
    """

    action: str
    fields: Mapping[str, str] = {}
    asks: bool = False


class Item(Struct):
    """An entry in `Items`, with a quieter `note`. `children` make the list a tree."""

    text: str
    note: str = ""
    crossed_out: bool = False
    children: Sequence["Item"] = []
    tap: Tap | UnsetType = UNSET
    picture: MaybePicture = UNSET


class Value(Struct, omit_defaults=True):
    """A value in an outline, with a quieter `note`. It has an `edit_id` if it can be changed."""

    title: str
    text: str
    note: str = ""
    edit_id: str = ""

    @property
    def with_note(self) -> str:
        return f"{self.text} ({self.note})" if self.note else self.text


class Section(Struct, omit_defaults=True, frozen=True):
    """An outline, or a part of one: a title over some values, a list, and further sections.

    The titles that lead to a value name it, as in ["Tobias", "Points"]. A title may be empty, and
    is then no part of that name. The section has an `edit_id` if its list can be changed.
    """

    title: str
    values: Sequence[Value] = ()
    items: Sequence[Item] = ()
    parts: Sequence["Section"] = ()
    edit_id: str = ""
    picture: Picture | None = None


class _Block(Struct, tag_field="kind"):
    title: str

    def _outline(self) -> Section:
        raise NotImplementedError


class Fields(_Block, tag="fields"):
    """Labelled values, in order. Those whose labels are in `edit` can be changed."""

    values: Sequence[tuple[str, str]]
    edit: Mapping[str, Editable] | UnsetType = UNSET

    def _outline(self) -> Section:
        ids = {label: edit.id for label, edit in (self.edit or {}).items()}
        values = [Value(label, text, edit_id=ids.get(label, "")) for label, text in self.values]
        return Section(self.title, values)


class Items(_Block, tag="items"):
    """A list, or a tree."""

    items: Sequence[Item]
    edit: Editable | UnsetType = UNSET

    def _outline(self) -> Section:
        return Section(self.title, items=self.items, edit_id=self.edit.id if self.edit else "")


class Track(_Block, tag="track"):
    """A count out of `size` boxes, which `value` may pass; or, as a `ring`, a place on a cycle.

    On a ring `value` is the step that the marker is on, from 0. `marks` name some steps.
    A `tally` has no goal, so its `size` is only the boxes that are drawn. `min` is how far it can
    go below zero.
    """

    value: int
    size: int
    note: str = ""
    ring: bool = False
    marks: Sequence[tuple[int, str]] = []
    tally: bool = False
    min: int = 0
    edit: Editable | UnsetType = UNSET
    tap: Tap | UnsetType = UNSET

    def _outline(self) -> Section:
        if self.ring:
            step = f"step {self.value + 1} of {self.size}"
            passed = [name for first, name in sorted(self.marks) if first <= self.value]
            name = self.note or (passed[-1] if passed else "")
            text, note = (name, step) if name else (step, "")
        else:
            has_goal = 0 <= self.value <= self.size and not self.tally
            text, note = f"{self.value} of {self.size}" if has_goal else str(self.value), self.note
        return Section("", [Value(self.title, text, note, self.edit.id if self.edit else "")])


class Token(Struct):
    """A piece on a `Grid`. `symbol` is one character, and `side` indexes the grid's `sides`.

    In a form with a board, tapping it chooses the option that has its `id`.
    """

    square: str
    symbol: str
    name: str
    side: int = 0
    id: str = ""


class Grid(_Block, tag="grid"):
    """A board, with `a1` at the bottom left. Several tokens may share a square.

    The two squares of `last_move` are marked.
    """

    columns: int
    rows: int
    tokens: Sequence[Token]
    sides: Sequence[str] = []
    last_move: Step | None = None

    def _outline(self) -> Section:
        sides = [
            Section(title, [Value(name, ", ".join(at)) for (_, name), at in pieces.items()])
            for _, title, pieces in pieces_by_side(self)
        ]
        step = self.last_move
        moved = [Value("Last move", f"{step.start} to {step.end}")] if step else []
        return Section(self.title, moved, parts=sides)


class Web(_Block, tag="web"):
    """Linked words. Each link is a pair of indexes into `words`."""

    words: Sequence[str]
    links: Sequence[tuple[int, int]]

    def _outline(self) -> Section:
        linked = linked_words(self)
        items = [Item(f"{word} → {', '.join(ends)}" if ends else word) for word, ends in linked]
        return Section(self.title, items=items)


class Sheet(_Block, tag="sheet"):
    """Blocks that belong together, such as one character's."""

    blocks: Sequence["Block"]
    picture: MaybePicture = UNSET

    def _outline(self) -> Section:
        parts = [block._outline() for block in self.blocks]
        return Section(self.title, parts=parts, picture=self.picture or None)


class Map(_Block, tag="map"):
    """The answers to some `Sketch` prompts, laid over one another and over any `background`."""

    sketches: Sequence[Picture] = []
    background: Picture | None = None

    def _outline(self) -> Section:
        shown = [each for each in self.sketches if each.id]
        pins = sorted((pin.square, pin.label) for each in shown for pin in each.pins)
        values = [Value(*each) for each in pins]
        values += [Value("Last drawn", each.description) for each in shown[-1:]]
        return Section(self.title, values, picture=self.background)


class OutlineBlock(_Block, tag="outline", kw_only=True):
    """The base of any other block. A subclass adds its fields and `_outline`, and keeps this tag.

    Front ends get only its title and its outline, so none needs the subclass, even on another
    machine. A block whose fields a front end does need has a tag of its own, and joins `Block`.
    """

    outline: Section = Section("")

    def __post_init__(self) -> None:
        self.outline = self._outline()

    def _outline(self) -> Section:
        return self.outline


Block: TypeAlias = Fields | Items | Track | Grid | Web | Sheet | Map | OutlineBlock


def leaves(blocks: Iterable[Block], sheet: str = "") -> Iterator[tuple[str, Block]]:
    """Yield each block that is not a sheet, paired with the title of the sheet that it is on."""
    for block in blocks:
        if isinstance(block, Sheet):
            yield from leaves(block.blocks, block.title)
        else:
            yield sheet, block


def linked_words(web: Web) -> Iterator[tuple[str, list[str]]]:
    """Yield each word with the words that it links to. Skip one that links only lead to."""
    onward: dict[int, list[str]] = {}
    for start, end in web.links:
        if 0 <= end < len(web.words):
            onward.setdefault(start, []).append(web.words[end])
    reached = {end for _, end in web.links}
    for place, word in enumerate(web.words):
        if place in onward or place not in reached:
            yield word, onward.get(place, [])


def pieces_by_side(grid: Grid) -> Iterator[tuple[int, str, dict[tuple[str, str], list[str]]]]:
    """Yield each side's number and title, and the squares of its pieces, by symbol and name."""
    for side in sorted({token.side for token in grid.tokens}):
        pieces: dict[tuple[str, str], list[str]] = {}
        for token in grid.tokens:
            if token.side == side:
                # A crowd shares one entry: "Guards (pawn 3)" is among "Guards (pawn)".
                name = re.sub(r" \d+\)$", ")", token.name)
                pieces.setdefault((token.symbol, name), []).append(token.square)
        yield side, grid.sides[side] if 0 <= side < len(grid.sides) else "", pieces

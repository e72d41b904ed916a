"""The blocks that a game's view is made of. Front ends draw them."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from turntale._game.models import Seat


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


class _Block(Struct, tag_field="kind"):
    title: str


class Fields(_Block, tag="fields"):
    """Labelled values, in order. Those whose labels are in `edit` can be changed."""

    values: Sequence[tuple[str, str]]
    edit: Mapping[str, Editable] | UnsetType = UNSET


class Item(Struct):
    """An entry in `Items`, with a quieter `note`. `children` make the list a tree."""

    text: str
    note: str = ""
    crossed_out: bool = False
    children: Sequence["Item"] = []


class Items(_Block, tag="items"):
    """A list, or a tree."""

    items: Sequence[Item]
    edit: Editable | UnsetType = UNSET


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
    """A board, with `a1` at the bottom left. Several tokens may share a square."""

    columns: int
    rows: int
    tokens: Sequence[Token]
    sides: Sequence[str] = []


class Web(_Block, tag="web"):
    """Linked words. Each link is a pair of indexes into `words`."""

    words: Sequence[str]
    links: Sequence[tuple[int, int]]


class Sheet(_Block, tag="sheet"):
    """Blocks that belong together, such as one character's."""

    blocks: Sequence["Block"]


Block: TypeAlias = Fields | Items | Track | Grid | Web | Sheet

"""Finding what can be changed in a view, by the same names in every front end."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from turntale._basics.errors import Misuse, Refused, some, unknown
from turntale._basics.matching import find
from turntale._game.models import Seat
from turntale._game.views import Block, Editable, Fields, Items, Sheet, Track


class SheetEntry(Struct):
    """A value, a track or a list that can be changed. `sheet` is the title of what it is on."""

    sheet: str
    label: str
    edit: Editable
    block: Fields | Items | Track

    @property
    def name(self) -> str:
        return ": ".join(filter(None, (self.sheet, self.label)))

    @property
    def in_a_sentence(self) -> str:
        return f"{self.label} ({self.sheet})" if self.label and self.sheet else self.name

    def allows(self, seat: Seat | None) -> bool:
        return seat is not None and (self.edit.by is None or seat in self.edit.by)


def entries_of(blocks: Iterable[Block], sheet: str = "") -> Iterator[SheetEntry]:
    for block in blocks:
        if isinstance(block, Sheet):
            yield from entries_of(block.blocks, block.title or sheet)
        elif isinstance(block, Fields) and block.edit:
            for label, edit in block.edit.items():
                yield SheetEntry(sheet or block.title, label, edit, block)
        elif isinstance(block, Items | Track) and block.edit:
            yield SheetEntry(sheet, block.title, block.edit, block)


def with_ids(blocks: Iterable[Block]) -> list[Block]:
    """Return a view as front ends get it. An id is made from titles, so it gives nothing away."""
    blocks, seen = list(blocks), Counter[str]()

    def ids() -> Iterator[Editable]:
        for entry in entries_of(blocks):
            if not isinstance(entry.edit, Editable) or isinstance(entry.edit.by, str):
                raise Misuse("`edit` takes an Editable, whose `by` is a list of seats")
            seen[entry.name] += 1
            id_ = f"s{crc32(f'{entry.name} {seen[entry.name]}'.encode()):08x}"
            yield Editable(by=entry.edit.by, id=id_)

    return _replaced(blocks, ids().__next__) if any(entries_of(blocks)) else blocks


def _replaced(blocks: Iterable[Block], next_edit: Callable[[], Editable]) -> list[Block]:
    def changed(block: Block) -> Block:
        if isinstance(block, Sheet):
            return replace(block, blocks=_replaced(block.blocks, next_edit))
        if isinstance(block, Fields) and block.edit:
            return replace(block, edit={label: next_edit() for label in block.edit})
        if isinstance(block, Items | Track) and block.edit:
            return replace(block, edit=next_edit())
        return block

    return [changed(block) for block in blocks]


def entry_named(typed: str, entries: list[SheetEntry], seat: Seat) -> SheetEntry:
    """Find an entry by its id, its label, or its sheet and label. The seat's own come first."""
    own = [each for each in entries if seat in (each.edit.by or ())[:1]]
    allowed = [each for each in entries if each.allows(seat)]
    wanted, distinct = typed.replace(":", " "), _distinct_names(entries)
    for partly in (False, True):
        for among in (own, allowed, entries):
            by_id = {each.edit.id: each for each in among}
            names = {
                id_: [e.name.replace(":", " "), e.label, distinct[id_].replace(":", " ")]
                for id_, e in by_id.items()
            }
            try:
                found = find(wanted, names, partly=partly and len(wanted.strip()) > 2)
            except Refused as refusal:
                message = (
                    f"That could mean any of: {some(distinct[c] for c in refusal.candidates)}."
                )
                raise Refused(message, "ambiguous", candidates=refusal.candidates) from None
            if found:
                return by_id[found]
    raise unknown("entry", typed, (each.name for each in allowed))


def _distinct_names(entries: list[SheetEntry]) -> dict[str, str]:
    """Number the entries that share a name, as `Wall 1` and `Wall 2`."""
    counts, seen, names = Counter(each.name for each in entries), Counter[str](), {}
    for each in entries:
        seen[each.name] += 1
        names[each.edit.id] = each.name + f" {seen[each.name]}" * (counts[each.name] > 1)
    return names

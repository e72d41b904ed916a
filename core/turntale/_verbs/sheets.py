"""Changing a field, a track or a list that a view shows."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Struct

from turntale._basics.errors import Misuse, Refused, brief, some
from turntale._basics.matching import find, is_blank
from turntale._basics.splitting import at_colon
from turntale._engine.match import Match
from turntale._engine.records import Standing
from turntale._game.blame import guarded
from turntale._game.changes import EntryAdded, EntryRemoved, FieldSet, Stepped
from turntale._game.editables import SheetEntry, entries_of, entry_named, with_ids
from turntale._game.models import Audience, Seat
from turntale._game.paths import Path, follow, lasting_path_to, type_of
from turntale._game.prompts.numbers import Number, whole
from turntale._game.views import Editable, Track
from turntale._game.words import checked, player, words_in
from turntale._history.state import SessionState
from turntale._present.sentences import MoveAsSeen
from turntale._verbs.base import SeatRequest, Usage
from turntale._verbs.draft import Draft
from turntale._verbs.fields import argument, option
from turntale._verbs.staleness import Seen, match_seen, reworded_since, stale, state_seen
from turntale._verbs.typed_changes import TypedChange, changes_in

_LARGEST, _LONGEST_LIST = 10**9, 500

_Change: TypeAlias = tuple[Callable[..., FieldSet], object, str]
"""A kind of event, its value, and what the player did, in words."""


class Set(SeatRequest, kw_only=True):
    """Change a field, a track or a list on a sheet."""

    name: Annotated[
        str, argument("NAME", "Its label, after its sheet if need be; or `A = 1, B = 2`.")
    ]
    value: Annotated[str | int | None, argument("VALUE", "The new number or text.", prose=True)] = (
        None
    )
    add: Annotated[str | int | None, option("VALUE", "Add this much, or add this to a list.")] = (
        None
    )
    remove: Annotated[
        str | int | None, option("VALUE", "Take this much away, or this off a list.")
    ] = None
    expect: Seen = None

    _group = "Play"
    _needs_seat = True
    _standing = Standing.BY_THE_RULES
    _commands = {"set": Usage("NAME = VALUE", "Change a sheet; + adds, and - takes away")}

    @classmethod
    def _read_command(cls, command: str, rest: str) -> dict[str, Any] | None:
        changes = changes_in(rest)
        if len(changes) == 1:
            return {"name": changes[0].name, changes[0].way: changes[0].given}
        return {"name": rest} if changes else None

    def _changes(self) -> list[TypedChange]:
        ways = ((way, getattr(self, way)) for way in ("value", "add", "remove"))
        given = [TypedChange(self.name, way, it) for way, it in ways if it is not None]
        if len(given) == 1 or (not given and (given := changes_in(self.name))):
            return given
        raise Refused("Give one of: a new value, what to add, or what to remove.", "wrong_usage")

    def _arguments(self) -> tuple[object, ...]:
        return self.as_, *chain(*self._changes())

    def _draft(self, draft: Draft) -> None:
        wanted, move, seat = self._changes(), draft.move, draft.seated(self._who)
        match = draft.match_in_play()
        game, entries = match.rules.book.game.id, _entries(draft, wanted, self.expect)
        audiences = {guarded(game, _audience, match, each.edit) for each in entries}
        if len(audiences) > 1:
            raise Refused("Change what is secret apart from what is not.", "invalid_value")
        if len({(id(each.edit.model), each.edit.field) for each in entries}) < len(entries):
            raise Refused("That changes one thing twice. Name each once.", "invalid_value")
        to = draft.audience = audiences.pop()
        move.title, move.secret = (
            ", ".join(e.name for e in entries),
            "" if to is None else "private",
        )
        move.seen_by = to if match.has_hidden_roles else None
        changes, values, sentences = [], [], []
        for entry, (_, way, given) in zip(entries, wanted, strict=True):
            model, field = entry.edit.model, entry.edit.field
            path, kind = guarded(game, _place, match, entry)
            event, value, done = kind(draft, entry, getattr(model, field), way, given)
            changes.append(change := event(path=path, field=field, value=value))
            values.append(change.new_value(model) if isinstance(change, Stepped) else value)
            sentences.append(f"{player(seat)} {done}.")
        move.value, draft.played = values if values[1:] else values[0], True
        events = match.set(move.move, changes, to)
        for stored, sentence in zip(events, sentences, strict=False):
            stored.text = sentence
        draft.record_result(match, events)

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"{seen.who} changes {seen.title if seen.shows_value else 'something private'}."


def _entries(draft: Draft, wanted: list[TypedChange], expect: int | None) -> list[SheetEntry]:
    """In `Vex: Cool = 1, Hard = 2`, both are Vex's, if that sheet has both."""
    then, entries = state_seen(draft, expect), list[SheetEntry]()

    def find_entry(name: str, way: str, given: object) -> SheetEntry:
        if then:
            return _entry_seen(draft, then, name, way, given)
        return _entry(draft, draft.match(), name)

    sheet = ""
    for name, way, given in wanted:
        own_sheet = (at_colon(name) or [""])[0]
        try:
            on_sheet = f"{sheet}: {name}" if sheet and not own_sheet else name
            entries.append(find_entry(on_sheet, way, given))
        except Refused as refusal:
            if refusal.code != "unknown_entry":
                raise
            entries.append(find_entry(name, way, given))
        sheet = own_sheet or sheet
    return entries


def _entry(draft: Draft, match: Match, name: str) -> SheetEntry:
    game, seat = match.rules.book.game.id, draft.move.seat or ""
    view = guarded(game, match.view, seat)
    real, shown = list(entries_of(view)), list(entries_of(guarded(game, with_ids, view)))
    titles = iter(draft.fill([title for each in shown for title in (each.sheet, each.label)]))
    for each in shown:
        each.sheet, each.label = next(titles), next(titles)
    found = entry_named(name, shown, seat)
    if not found.allows(seat):
        whose = some(map(player, found.edit.by or ())) or "the rules"
        raise Refused(f"“{found.name}” is for {whose} to change.", "wrong_seat")
    return real[[each.edit.id for each in shown].index(found.edit.id)]


def _entry_seen(draft: Draft, then: SessionState, name: str, way: str, given: object) -> SheetEntry:
    """Return what a name meant then, as it is now. A whole value replaces only the one seen."""
    seen, match, seat = match_seen(then), draft.match(), draft.move.seat
    was, game = _entry(draft, seen, name), match.rules.book.game.id
    model = follow(guarded(game, _place, seen, was)[0], seen.state, match.state)
    field, entries = was.edit.field, entries_of(guarded(game, match.view, seat))
    same = (e for e in entries if e.edit.model is model and e.edit.field == field)
    if (entry := next((each for each in same if each.allows(seat)), None)) is None:
        raise stale(f"“{was.name}” has been removed, moved or renamed meanwhile.", can_repeat=False)
    old, new = getattr(was.edit.model, field), getattr(model, field)
    texts = words_in(" ".join(new) if isinstance(new, list) else str(new))
    if old == new and not reworded_since(draft.state, texts, then.last.move):
        return entry
    if isinstance(new, list):
        # Else a part of its text could find another entry: "rope" would take "rope ladder" off.
        if way == "remove" and str(given).strip() not in draft.fill(new):
            raise stale(
                f"“{entry.name}” has changed meanwhile, and has no {brief(given)}.",
                can_repeat=False,
            )
    elif way == "value":
        shown = new + 1 if isinstance(entry.block, Track) and entry.block.ring else new
        raise stale(f"“{entry.name}” has been changed meanwhile, to “{shown}”.")
    return entry


def _place(match: Match, entry: SheetEntry) -> tuple[Path, Callable[..., _Change]]:
    model, field = entry.edit.model, entry.edit.field
    if not isinstance(model, Struct):
        raise Misuse("an Editable takes a model of the state, and the name of one of its fields")
    declared = type_of(model, field)
    kinds = ((1, _number), ("\0", _text), (["\0"], _list))
    for example, kind in kinds:
        if _holds(declared, example):
            return lasting_path_to(model, match.state), kind
    raise Misuse(f"the field {field!r} is editable, so it must be an int, Words or list[Words]")


def _holds(declared: Any, example: object) -> bool:
    try:
        msgspec.convert(example, declared)
    except msgspec.ValidationError:
        return False
    return True


def _audience(match: Match, edit: Editable) -> Audience:
    """A change is seen by those in whose views the same thing is editable, by whomever."""

    def sees(seat: Seat | None) -> bool:
        entries = entries_of(match.view(seat))
        return any(e.edit.model is edit.model and e.edit.field == edit.field for e in entries)

    return None if sees(None) else tuple(filter(sees, match.state.seats))


def range_of(entry: SheetEntry, old: int) -> range:
    """Return the numbers that an entry can be changed to. One that is off its track may stay so."""
    block, least, most = entry.block, -_LARGEST, _LARGEST
    if isinstance(block, Track):
        least, most = block.min, most if block.tally else block.size
    return range(min(least, old), max(most, old) + 1)


def _number(draft: Draft, entry: SheetEntry, old: Any, way: str, given: object) -> _Change:
    old, block = old or 0, entry.block
    ring = block.ring * block.size if isinstance(block, Track) else 0
    step, given = None, whole(given)
    if way != "value":
        step = Number("", entry.name, -_LARGEST, _LARGEST)._value(given)
        step = step if way == "add" else -step
        given = (old + step) % ring + 1 if ring else old + step
    if ring:  # Players count its steps from 1.
        new = Number("", entry.name, 1, ring)._value(given) - 1
        done = f"moves {entry.in_a_sentence} to step {new + 1}"
    else:
        allowed = range_of(entry, old)
        new = Number("", entry.name, allowed[0], allowed[-1])._value(given)
        done = f"sets {entry.in_a_sentence} to {new}, from {old}"
    return (FieldSet, new, done) if step is None else (partial(Stepped, ring=ring), step, done)


def _text(draft: Draft, entry: SheetEntry, old: Any, way: str, given: object) -> _Change:
    if way != "value":
        raise Refused(f"“{entry.name}” is a text, so give it a new value.", "invalid_value")
    if is_blank(str(given)):
        return FieldSet, "", f"clears {entry.in_a_sentence}"
    words = draft.keep(checked(str(given), title=entry.name))
    return FieldSet, words, f"sets {entry.in_a_sentence} to “{words}”"


def _list(draft: Draft, entry: SheetEntry, old: Any, way: str, given: object) -> _Change:
    if way == "remove":
        texts, typed = draft.fill(old), str(given).strip()
        found = typed if typed in texts else find(typed, {t: [t] for t in texts}, partly=True)
        if found is None:
            message = f"“{entry.name}” has no {brief(typed)}. It has: {some(texts) or 'nothing'}."
            raise Refused(message, "invalid_value")
        words = old[texts.index(found)]
        return EntryRemoved, words, f"takes “{words}” off {entry.in_a_sentence}"
    if len(old) >= _LONGEST_LIST:
        raise Refused(f"A list holds at most {_LONGEST_LIST} entries.", "too_long")
    words = draft.keep(checked(str(given), title=entry.name))
    return EntryAdded, words, f"adds “{words}” to {entry.in_a_sentence}"

"""Keeping two players from giving their characters one name. Rules cannot, since they read none.

Only the move that gives a name is refused, so a session that already has two alike plays on. Only
public texts are compared, so a refusal tells nothing that is hidden.
"""

from turntale._basics.errors import Refused
from turntale._basics.matching import loose
from turntale._engine.gate import Gate
from turntale._engine.records import Cast, Move, StoredText
from turntale._engine.rewind import crossings
from turntale._game.words import handle, player, words_in


def check_names(move: Move, texts: list[StoredText], before: Cast, after: Cast, gate: Gate) -> None:
    """Refuse a move that gives a character the name of another player's.

    `gate` is an onlooker's, from before the move and its `texts`.
    """
    if move.kind not in ("answer", "act", "set", "amend") or move.via not in ("", "presumed"):
        return
    written = {
        text.amends or text.id: text.text or ""
        for text in texts
        if (gate.may_read(text.amends) if text.amends else text.to is None)
    }
    old = {name for names in before.values() for name in names}
    # An earlier text may have been picked by a roll or a sealed vote, which a refusal would show.
    is_foreseen = not crossings(move, move.events)
    was, now = _spelt(before, gate, {}), _spelt(after, gate, written)
    typed = {pair for pair in now if not written.keys().isdisjoint(words_in(pair[1]))}
    for seat, name in sorted(now, key=typed.__contains__, reverse=True):
        spelling, is_typed_now = now[seat, name], (seat, name) in typed
        is_given = is_typed_now or (is_foreseen and name not in old and bool(words_in(name)))
        if not is_given or any((seat, spelling) == (s, each) for (s, _), each in was.items()):
            continue
        for (other, theirs), their_spelling in now.items():
            if other != seat and their_spelling == spelling:
                taken = _with_texts(theirs, written)
                mend = "Choose another name" if is_typed_now else "Amend the new name, or undo it"
                message = f"{player(other)} already has a character called {taken}. {mend}."
                raise Refused(message, "name_taken", field=_field_of(move, name))


def gives_a_taken_name(move: Move, before: Cast, after: Cast, gate: Gate) -> bool:
    """Say whether a stored move would be refused for a name, if it changed the cast so."""
    try:
        if before != after:
            check_names(move, [], before, after, gate)
    except Refused:
        return True
    return False


def _spelt(cast: Cast, gate: Gate, written: dict[str, str]) -> dict[tuple[str, str], str]:
    """Spell each seat's names as they are compared, leaving out the hidden and the struck."""
    pairs = [(seat, name) for seat, names in cast.items() for name in names]
    names = [_with_texts(name, written) for _, name in pairs]
    return {
        pair: loose(spelling)
        for pair, name, spelling in zip(pairs, names, gate.let_out(names, list[str]), strict=True)
        if all((reading := gate.reading(id_)) and reading.versions for id_ in words_in(name))
    }


def _with_texts(name: str, written: dict[str, str]) -> str:
    for id_ in written.keys() & words_in(name):
        name = name.replace(handle(id_), written[id_])
    return name


def _field_of(move: Move, name: str) -> str | None:
    fields = move.value if isinstance(move.value, dict) else {}
    return next((key for key, value in fields.items() if value == name), None)

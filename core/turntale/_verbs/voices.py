"""Characters' names, where a seat or a voice is wanted."""

from turntale._basics import limits
from turntale._basics.errors import Refused, brief, some
from turntale._basics.matching import is_called, loose
from turntale._engine.match import Match
from turntale._game.models import Seat
from turntale._game.validation import checked_name
from turntale._game.words import checked, player
from turntale._history.state import SessionState
from turntale._present.voices import characters_of, minor_characters_of, voiced_so_far
from turntale._verbs.draft import Draft

_MOST_REMEMBERED = 200
"""For each seat. Past that, its oldest minor character is forgotten."""


def seat_of(state: SessionState, who: str) -> Seat:
    """Return the seat with this id or player, or else the one that plainly has this character."""
    try:
        return state.settings.seat(who)
    except Refused as refusal:
        if refusal.code != "unknown_seat" or not (found := characters_called(state, who)):
            raise
    if len(players := {seat: state.settings.players[seat] for seat, _ in found}) > 1:
        raise ambiguous_character(who, players)
    return found[0][0]


def ambiguous_character(name: str, players: dict[Seat, str]) -> Refused:
    message = f"{brief(name)} could be a character of any of: {some(players.values())}."
    return Refused(f"{message} Name the player.", "ambiguous", candidates=list(players))


def voice_of(draft: Draft, name: str) -> str:
    """Return the name to store: that of a character who is known already, or else a new text."""
    state, name = draft.state, checked_name(name, "voice")
    minor = _minor_character(state, name)
    found = characters_called(state, name, only_wholly=bool(minor))
    own = [character for seat, character in found if seat == draft.move.seat]
    if len(own) == 1:
        return own[0]
    if found and not own:
        seat, character = found[0]
        raise Refused(f"{character} is {player(seat)}'s character to voice.", "wrong_seat")
    return minor or _remembered(draft, draft.keep(checked(name, limits.NAME), limits.NAME))


def _minor_character(state: SessionState, name: str) -> str | None:
    known = [each for names in voiced_so_far(state).values() for each in names]
    if isinstance(match := state.match, Match):
        known[:0] = (each for seat in state.attendance for each in minor_characters_of(match, seat))
    spellings = zip(known, state.gate(None).let_out(known, list[str]), strict=True)
    return next((each for each, spelt in spellings if loose(spelt) == loose(name)), None)


def _remembered(draft: Draft, voice: str) -> str:
    move, voices = draft.move, voiced_so_far(draft.state)
    own = [*voices.get(seat := move.seat or "", ()), voice][-_MOST_REMEMBERED:]
    move.voices, move.voices_at = voices | {seat: own}, move.move
    return voice


def characters_called(
    state: SessionState, name: str, *, only_wholly: bool = False
) -> list[tuple[Seat, str]]:
    """List the characters that have this name, or else have it as a part of theirs."""
    if not isinstance(match := state.match, Match):
        return []
    cast = [(seat, each) for seat in match.state.seats for each in characters_of(match, seat)]
    names = state.gate(None).let_out([character for _, character in cast], list[str])
    for wholly in (True, only_wholly):
        pairs = zip(cast, names, strict=True)
        if found := [each for each, spelt in pairs if is_called(spelt, name, wholly=wholly)]:
            return found
    return []

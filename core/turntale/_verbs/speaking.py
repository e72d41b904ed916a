"""Drafting narration, talk and whispers."""

from collections.abc import Sequence

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._game.words import checked
from turntale._verbs.draft import Draft
from turntale._verbs.voices import seat_of, voice_of


def say(draft: Draft, who: str, text: str, voice: str | None = None) -> None:
    narration = draft.move.kind == "say"
    draft.made_by(who)
    if narration:
        draft.check_not_paused()
        draft.seated(who)
        draft.match(mismatch_ok=True)
    draft.move.value = draft.keep(checked(text), narration=narration)
    if voice is not None and not narration:
        raise _no_voice()
    if voice is not None:
        draft.move.voice = voice_of(draft, voice)


def whisper(draft: Draft, who: str, text: str, voice: str | None, to: Sequence[str]) -> None:
    """Its audience is the people who hold those seats now, and not the seats."""
    move, settings = draft.move, draft.state.settings
    seat = move.seat = settings.seat(who)
    if not settings.whispers:
        raise Refused("This table has turned whispers off.", "not_available")
    if voice is not None:
        raise _no_voice()
    if len(to) > limits.SEATS:
        raise Refused(f"A whisper is to {limits.SEATS} seats at most.", "too_long")
    named = dict.fromkeys(seat_of(draft.state, each) for each in to)
    if not (others := [each for each in named if each != seat]):
        raise Refused("A whisper is to someone else. Name them.", "invalid_value")
    move.secret, draft.audience = "private", tuple(map(settings.holding, (seat, *others)))
    move.value = draft.keep(checked(text))


def allow_whispers(draft: Draft, who: str | None, on: bool) -> None:
    draft.made_by(who)
    draft.move.value = on


def _no_voice() -> Refused:
    return Refused("Talk out of character has no voice. Narrate it instead.", "invalid_value")

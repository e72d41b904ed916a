"""Narration, talk, whispers and channels."""

from typing import Annotated, Any, Self

from msgspec.structs import replace

from turntale._basics import limits
from turntale._basics.errors import Refused, some
from turntale._basics.matching import find_or_refuse
from turntale._basics.printable import isolated
from turntale._basics.splitting import at_colon
from turntale._engine.records import Standing
from turntale._files.images import fitted
from turntale._game.asking import each_of
from turntale._game.blame import guarded
from turntale._game.roles import Channel
from turntale._game.words import checked, player
from turntale._present.sentences import MoveAsSeen, channel_of, whispered_to
from turntale._present.voices import characters_of
from turntale._verbs.base import PictureFile, SeatRequest, Usage, declare_kind, unless_none
from turntale._verbs.draft import Draft
from turntale._verbs.fields import argument, flag, option
from turntale._verbs.voices import seat_of, voice_of


class Say(SeatRequest, kw_only=True):
    """Narrate, talk out of character, or whisper. With a picture, the words describe it."""

    text: Annotated[str, argument("TEXT", "The words.", prose=True)]
    ooc: Annotated[bool, flag("Out of character, and out of the story.")] = False
    voice: Annotated[
        str | None, option("NAME", "Speak as this character: yours, or a minor one.")
    ] = None
    to: Annotated[
        list[str] | str, option("SEAT", "Whisper to this player.", completes="seats")
    ] = []
    picture: PictureFile = None
    channel: Annotated[str | None, option("ID", "Talk in a channel of the game's.")] = None

    _group = "Play"
    _needs_seat = True
    _standing = Standing.UNDOABLE
    _commands = {
        "say": Usage("TEXT", "Add to the story"),
        "voice": Usage("CHARACTER: TEXT", "Speak as a character, such as a minor one"),
        "ooc": Usage("TEXT", "Talk outside the story"),
        "whisper": Usage("PLAYERS: TEXT", "Talk to some players alone"),
    }

    @classmethod
    def _read_command(cls, command: str, rest: str) -> dict[str, Any] | None:
        if command in ("say", "ooc"):
            return {"text": rest, "ooc": command == "ooc"}
        if (parts := at_colon(rest)) is None:
            return None
        names, text = parts
        return {"text": text} | (
            {"voice": names} if command == "voice" else {"to": names.split(",")}
        )

    def _kind(self) -> str:
        return "talk" if self.ooc or self.to or self.channel is not None else "say"

    def _arguments(self) -> tuple[object, ...]:
        if self.channel is not None:
            return self.as_, self.text, self.picture, self.channel
        if self.to or self.picture is not None:
            return self.as_, self.text, self.voice, each_of(self.to), *unless_none(self.picture)
        return self.as_, self.text, *unless_none(self.voice)

    def _in_character(self, name: str) -> Self:
        return self if self._kind() == "talk" else replace(self, voice=self.voice or name)

    def _draft(self, draft: Draft) -> None:
        draft.made_by(self.as_)
        if is_narration := draft.move.kind == "say":
            draft.check_not_paused()
            draft.seated(self._who)
            draft.match(mismatch_ok=True)
            draft.check_right("narrate")
        elif self.channel is not None:
            self._address_channel(draft, self.channel)
        elif self.to:
            self._address_whisper(draft)
        else:
            draft.check_right("talk")
        draft.move.value = draft.keep(checked(self.text), narration=is_narration)
        if self.picture is not None:
            draft.attach(draft.move.value, fitted(self.picture))
        if self.voice is not None and not is_narration:
            message = "Talk out of character has no voice. Narrate it instead."
            raise Refused(message, "invalid_value")
        if self.voice is not None:
            draft.move.voice = voice_of(draft, self.voice)

    def _address_whisper(self, draft: Draft) -> None:
        """It is for the people in those seats now. A seat's next player cannot read it."""
        settings, to = draft.state.settings, each_of(self.to)
        if not settings.whispers:
            raise Refused("This table has turned whispers off.", "not_available")
        draft.check_right("whisper")
        if len(to) > limits.SEATS:
            raise Refused(f"A whisper is to {limits.SEATS} seats at most.", "too_long")
        seats = dict.fromkeys(seat_of(draft.state, each) for each in (self._who, *to))
        if len(seats) == 1:
            raise Refused("A whisper is to someone else. Name them.", "invalid_value")
        draft.move.secret, draft.audience = "private", tuple(map(settings.tenure, seats))

    def _address_channel(self, draft: Draft, name: str) -> None:
        """As a whisper is, it is for the people who are in the channel now."""
        if self.to:
            raise Refused("Whisper to players, or talk in a channel, but not both.", "wrong_usage")
        move, channel, match = draft.move, channel_named(draft, name), draft.match(mismatch_ok=True)
        members = guarded(match.rules.book.game.id, channel._members, match.state)
        move.key, move.title, move.secret = channel.id, channel.title, "private"
        move.seen_by = draft.audience = tuple(map(draft.state.settings.tenure, members))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        move, who = seen.move, seen.who
        if move.kind == "say":
            does = " shows a picture" if move.words and move.words[0].picture else " narrates"
            return who + (f", as {move.voice}" if move.voice else does) + seen.given
        if channel := channel_of(move):
            return f"{who}, in “{channel}”{seen.given}"
        if not move.secret:
            return f"{who}, out of character{seen.given}"
        whom = " and ".join(map(isolated, whispered_to(move, seen.settings)))
        return f"{who} whispers to {whom}: {move.value}" if seen.shows_value else f"{who} whispers."


declare_kind("talk", Standing.ASIDE, Say._sentence)


def channel_named(draft: Draft, name: str) -> Channel[Any]:
    """Find a channel that the move's seat is in."""
    match, seat = draft.match(mismatch_ok=True), draft.move.seat or ""
    game = match.rules.book.game
    id_ = find_or_refuse("channel", name, {each.id: [each.title] for each in game.channels})
    for channel in guarded(game.id, match.channels, seat):
        if channel.id == id_:
            return channel
    raise Refused(f"{player(seat)} is not in the channel {id_} just now.", "not_allowed")


class Portrait(SeatRequest, kw_only=True):
    """Give your character a portrait. With no character, it is your own."""

    text: Annotated[str, argument("TEXT", "What it shows.", prose=True)]
    picture: PictureFile = None
    of: Annotated[str | None, option("NAME", "The character, if you have several.")] = None

    _group = "Play"
    _needs_seat = True
    _standing = Standing.UNDOABLE | Standing.CARE

    def _in_character(self, name: str) -> Self:
        return replace(self, of=self.of or name)

    def _draft(self, draft: Draft) -> None:
        draft.check_not_paused()
        own = characters_of(draft.match(mismatch_ok=True), draft.seated(self._who))
        draft.check_right("narrate")
        if self.picture is None:
            raise Refused("A portrait needs a picture.", "invalid_value")
        draft.move.value = draft.keep(checked(self.text))
        draft.attach(draft.move.value, fitted(self.picture))
        if self.of is None and len(own) > 1:
            raise Refused(f"Say whose portrait it is: {some(own)}.", "ambiguous", field="of")
        draft.move.voice = "".join(own) if self.of is None else voice_of(draft, self.of)
        if draft.move.voices:  # The name is new to the table, and may be a secret.
            message = "Everyone sees a portrait, so it is of a character whom they all know."
            raise Refused(message, "invalid_value", field="of")

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"{seen.who} gives {seen.move.voice or 'themselves'} a portrait{seen.given}"


class Whispers(SeatRequest, kw_only=True):
    """Turn whispers off at a table, or on again."""

    on: Annotated[bool, argument("on|off", "Whether they are allowed.")]

    _group = "Take care"
    _standing = Standing.CARE

    def _draft(self, draft: Draft) -> None:
        draft.made_by(self.as_)
        draft.move.value = self.on

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"{seen.who} turns whispers {'on' if seen.move.value else 'off'}."

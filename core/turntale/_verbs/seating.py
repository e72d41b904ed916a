"""Who is at the table: players come and go, hand seats over, and lend them to the stand-in."""

from typing import Annotated, Any

from turntale._basics.errors import Refused, some
from turntale._basics.matching import loose
from turntale._basics.printable import isolated
from turntale._engine.match import Match
from turntale._engine.records import Standing
from turntale._game.game import Game
from turntale._game.models import Seat
from turntale._game.validation import checked_name, checked_player
from turntale._game.words import player
from turntale._history.consent import ConsentRequest
from turntale._history.state import SessionState
from turntale._history.tombstones import new_serial
from turntale._present.sentences import MoveAsSeen
from turntale._verbs.base import Request, SeatRequest
from turntale._verbs.draft import Draft
from turntale._verbs.fields import argument, flag


class Join(Request, kw_only=True):
    """Seat a newcomer, or someone who left, in a game that is under way.

    A newcomer gets an unused seat, and someone who returns their own. `invite` has the link.
    """

    player: Annotated[str, argument("PLAYER", "Their name.")]

    _group = "Come and go"
    _standing = Standing.BY_THE_RULES | Standing.CARE  # Undoing it does not erase the name.

    def _check_allowed(self, state: SessionState, seat: Seat | None) -> None:
        if seat is not None and self.player != state.settings.players[seat]:
            raise Refused("Only the owner can seat someone else.", "not_allowed")

    def _draft(self, draft: Draft) -> None:
        move, settings = draft.move, draft.state.settings
        match, game = _match(draft)
        name = checked_name(self.player, "player's name")
        known = {loose(each): seat for seat, each in settings.players.items()}
        seat = known.get(loose(name)) or (name if name in draft.state.attendance else None)
        if seat in match.state.seats:
            raise Refused(f"{player(seat)} is already at the table.", "name_taken")
        if seat:
            move.value = settings.players[seat]
        else:
            seat = _unused_seat(draft, game)
            move.value = checked_player(
                name, seat, dict.fromkeys(game.seats, "") | settings.players
            )
        move.seat, move.title, draft.played = seat, game.seats.get(seat, seat), True
        move.link = 0 if seat in draft.state.attendance else new_serial()
        move.attendance = move.attendance | {seat: True}
        draft.record_result(match, match.join(move.move, seat))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        is_back = seen.move.move not in seen.settings.holders.get(seen.move.seat or "", ())
        return f"{seen.who} {'returns to' if is_back else 'joins'} the table."


class Leave(SeatRequest):
    """Leave the table for now. Your seat is kept until you join again."""

    _group = "Come and go"
    _needs_seat = True
    _standing = Standing.BY_THE_RULES

    def _draft(self, draft: Draft) -> None:
        move, seat = draft.move, draft.seated(self._who)
        match, game = _match(draft)
        if len(match.state.seats) <= (least := game._fewest_players):
            message = f"{game.title} needs {least} at the table. Hand the seat over, or pause."
            raise Refused(message, "player_count")
        move.attendance, draft.played = move.attendance | {seat: False}, True
        draft.record_result(match, match.leave(move.move, seat))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        return f"{seen.who} leaves the table."


class _AboutASeat(Request, kw_only=True):
    """Another player can ask for one of these, once the seat's answer is overdue."""

    seat: Annotated[str, argument("SEAT", "Its id or its player.", completes="seats")]

    _standing = Standing.CARE | Standing.INTERRUPTS

    def _absentee(self) -> str:
        return self.seat


class Bot(_AboutASeat, kw_only=True):
    """Give a seat to the stand-in, or take it back."""

    on: Annotated[bool, flag("Take it back.", opposite="off")] = True
    once: Annotated[bool, flag("For one answer only, now.")] = False

    _group = "Come and go"
    _asks_to = "let the stand-in answer for {absentee}, this once"

    def _needs_consent(self, state: SessionState, seat: Seat | None) -> bool:
        whose = state.settings.seat(self.seat)
        if seat in (None, whose) or (self.once and whose in state.settings.bots):
            return False
        if self.once and state.last.is_overdue(whose):
            return True
        message = "That is for the seat's own player or the owner, unless its answer is overdue."
        raise Refused(message, "not_allowed")

    def _wanted(self, asked: ConsentRequest, is_own: bool) -> str:
        return self._asks_to.format(absentee=player(asked.whose))

    def _arguments(self) -> tuple[object, ...]:
        return self.seat, "once" if self.once else self.on

    def _draft(self, draft: Draft) -> None:
        move, settings = draft.move, draft.state.settings
        seat = move.key = settings.seat(self.seat)
        move.value = "once" if self.once else self.on
        if self.once:
            draft.match_in_play()
            if seat not in move.openly_awaited:
                raise Refused(f"The table is not waiting for {player(seat)}.", "wrong_seat")
        elif self.on == (seat in settings.bots):
            has = "already has" if self.on else "does not have"
            raise Refused(f"The stand-in {has} {player(seat)}'s seat.", "not_available")

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        whose = player(seen.move.key)
        if seen.move.value == "once":
            return f"The stand-in answers for {whose}, this once."
        if seen.move.value:
            return f"The stand-in plays for {whose}."
        return f"{whose} plays again, in place of the stand-in."


class Handover(_AboutASeat, kw_only=True):
    """Give a seat to someone else. Its old link stops working."""

    player: Annotated[str, argument("PLAYER", "Who takes it over.")]

    _group = "Come and go"
    _asks_to = "hand {absentee}'s seat over to {player}"

    def _needs_consent(self, state: SessionState, seat: Seat | None) -> bool:
        whose = state.settings.seat(self.seat)
        if seat is not None and (whose == seat or not state.last.is_overdue(whose)):
            why = "Only the owner can hand a seat over, unless it is someone else's and is overdue."
            raise Refused(why, "not_allowed")
        return seat is not None

    def _wanted(self, asked: ConsentRequest, is_own: bool) -> str:
        return self._asks_to.format(absentee=player(asked.whose), player=isolated(self.player))

    def _draft(self, draft: Draft) -> None:
        settings = draft.state.settings
        seat = draft.move.key = settings.seat(self.seat)
        draft.move.value = checked_player(self.player, seat, settings.players)
        draft.move.link = new_serial()

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        move, settings = seen.move, seen.settings
        before = settings.player_before(move.key, move.move)
        does = "gets a new link" if before == move.value else f"takes over from {isolated(before)}"
        return f"{player(move.key)} {does} ({settings.titles.get(move.key)})."


def _match(draft: Draft) -> tuple[Match, Game[Any]]:
    match = draft.match_in_play()
    if not (game := match.rules.book.game).drop_in:
        message = f"Nobody can join or leave a game of {game.title}. A seat can be handed over."
        raise Refused(message, "not_available")
    return match, game


def _unused_seat(draft: Draft, game: Game[Any]) -> Seat:
    """One whose joining was undone is given out last, since it still bears that player's name.

    If only that joining was taken back, it can come back with its secrets, so the seat is kept.
    """
    state, timeline = draft.state, draft.state.timeline()
    attendance, ever_taken = state.attendance, state.settings.players
    kept = [seat for seat, move in state.settings.joined_at.items() if timeline.has_removed(move)]
    if free := [seat for seat in game.seats if seat not in (*attendance, *kept)]:
        return min(free, key=ever_taken.__contains__)
    away = some(player(seat) for seat, is_here in attendance.items() if not is_here)
    hint = f" Hand over the seat of someone who has left ({away}), and join again." * bool(away)
    raise Refused(f"All {len(game.seats)} seats are taken.{hint}", "player_count")

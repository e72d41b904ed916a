"""Drafting a player's arrival or departure, or the stand-in's."""

from typing import Any, Literal

from turntale._basics.errors import Refused, some
from turntale._basics.matching import loose
from turntale._engine.match import Match
from turntale._game.game import Game
from turntale._game.models import Seat
from turntale._game.validation import checked_name, checked_player
from turntale._game.words import player
from turntale._history.tombstones import new_serial
from turntale._verbs.draft import Draft


def join(draft: Draft, name: str) -> None:
    """A newcomer gets an unused seat, and someone who returns gets their own."""
    move, settings = draft.move, draft.state.settings
    match, game = _match(draft)
    name = checked_name(name, "player's name")
    known = {loose(each): seat for seat, each in settings.players.items()}
    seat = known.get(loose(name)) or (name if name in draft.state.attendance else None)
    if seat in match.state.seats:
        raise Refused(f"{player(seat)} is already at the table.", "name_taken")
    if seat:
        move.value = settings.players[seat]
    else:
        seat = _unused_seat(draft, game)
        move.value = checked_player(name, seat, dict.fromkeys(game.seats, "") | settings.players)
    move.seat, move.title, draft.played = seat, game.seats.get(seat, seat), True
    move.link = 0 if seat in draft.state.attendance else new_serial()
    move.attendance = move.attendance | {seat: True}
    draft.record_result(match, match.join(move.move, seat))


def leave(draft: Draft, who: str) -> None:
    move, seat = draft.move, draft.seated(who)
    match, game = _match(draft)
    if len(match.state.seats) <= (least := game._fewest_players):
        message = f"{game.title} needs {least} at the table. Hand the seat over, or pause."
        raise Refused(message, "player_count")
    move.attendance, draft.played = move.attendance | {seat: False}, True
    draft.record_result(match, match.leave(move.move, seat))


def bot(draft: Draft, who: str, how: bool | Literal["once"]) -> None:
    move, settings = draft.move, draft.state.settings
    seat = move.key = settings.seat(who)
    move.value = how
    if how == "once":
        draft.match_in_play()
        if seat not in move.awaited:
            raise Refused(f"The table is not waiting for {player(seat)}.", "wrong_seat")
    elif how == (seat in settings.bots):
        has = "already has" if how else "does not have"
        raise Refused(f"The stand-in {has} {player(seat)}'s seat.", "not_available")


def _match(draft: Draft) -> tuple[Match, Game[Any]]:
    match = draft.match_in_play()
    if not (game := match.rules.book.game).drop_in:
        message = f"Nobody can join or leave a game of {game.title}. A seat can be handed over."
        raise Refused(message, "not_available")
    return match, game


def _unused_seat(draft: Draft, game: Game[Any]) -> Seat:
    """One whose joining was undone is given out last, since it still bears that player's name."""
    attendance, ever_taken = draft.state.attendance, draft.state.settings.players
    if free := [seat for seat in game.seats if seat not in attendance]:
        return min(free, key=ever_taken.__contains__)
    away = some(player(seat) for seat, is_here in attendance.items() if not is_here)
    hint = f" Hand over the seat of someone who has left ({away}), and join again." * bool(away)
    raise Refused(f"All {len(game.seats)} seats are taken.{hint}", "player_count")

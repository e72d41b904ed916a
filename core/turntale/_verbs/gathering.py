"""Who has come for a session that has yet to start. These names are stored."""

import secrets
from collections.abc import Mapping, Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from turntale._basics.errors import Refused, brief
from turntale._basics.matching import find, find_or_refuse, loose, role_of
from turntale._files.document import Document
from turntale._game.models import Seat
from turntale._game.validation import checked_player
from turntale._history.files import session_rules
from turntale._present.games import about_game
from turntale._verbs.creation import NewSession, opening_moves
from turntale._verbs.writer import StoreContext


class Guest(Struct):
    name: str
    role: str
    """A role's seats fill in order of arrival."""
    secret: str
    request: str
    seat: Seat = ""
    """The seat that they asked for, if that was not the next of its role."""


class Gathering(Struct, kw_only=True):
    wanted: NewSession
    name: str | None
    title: str
    summary: str
    seats: dict[Seat, str]
    least: int
    at: float
    request: str
    """That of the new session, so that it is started once."""
    secret: str | None
    guests: list[Guest] = []
    closed: bool = False
    session: str | None = None
    links: dict[Seat, str] = {}
    """The seats' first tokens. A guest's link leads to those, so a hand-over ends it too."""

    def seated(self) -> dict[Seat, Guest]:
        seated = {each.seat: each for each in self.guests if each.seat}
        waiting = [each for each in self.guests if not each.seat]
        for seat, title in self.seats.items():
            guest = next((each for each in waiting if each.role == role_of(title)), None)
            if guest and seat not in seated:
                seated[seat] = guest
                waiting.remove(guest)
        return seated

    def choices(self) -> dict[str, Seat]:
        """Return the first free seat of each role."""
        taken = self.seats if self.closed else self.seated()
        free = [seat for seat in self.seats if seat not in taken]
        return {role_of(self.seats[seat]): seat for seat in reversed(free)}

    def players(self) -> dict[Seat, str]:
        """Name the players that it would start with. Seats fill in order, so a gap gets a bot."""
        seated, seats = self.seated(), list(self.seats)
        needed = max([self.least, *(seats.index(seat) + 1 for seat in seated)])
        taken = {loose(name) for name in (*seats, *(each.name for each in self.guests))}
        names = ("Bot" if number == 1 else f"Bot {number}" for number in count(1))
        bots = (name for name in names if loose(name) not in taken)
        return {
            seat: seated[seat].name if seat in seated else next(bots) for seat in seats[:needed]
        }

    def admit(self, name: str, wanted: str | None, secret: str, request: str) -> None:
        if any(each.request == request for each in self.guests):
            return
        if self.secret is None:
            raise Refused("The invitation has been withdrawn.", "link_revoked")
        if not self.choices():
            raise Refused(f"The {'game has begun' if self.closed else 'table is full'}.", "full")
        self.guests.append(Guest(self._checked(name), "", secret, request))
        self._seat(self.guests[-1], wanted)

    def correct(self, guest: Guest, name: str, wanted: str | None) -> None:
        """Give a guest another name, or a seat of another role."""
        is_staying = not wanted or role_of(self.seats[self._named(wanted)]) == guest.role
        if is_staying and name.strip() == guest.name:
            return
        self._check_open()
        guest.name = self._checked(name, guest)
        if not is_staying:
            self.guests.remove(guest)
            self._seat(guest, wanted)
            self.guests.append(guest)

    def _seat(self, guest: Guest, wanted: str | None) -> None:
        choices = self.choices()
        first = min(choices.values(), key=list(self.seats).index)
        seat = self._named(wanted) if wanted else first
        if (role := role_of(self.seats[seat])) not in choices:
            raise Refused(f"Someone has just taken {self.seats[seat]}. Pick another.", "full")
        is_next = seat == choices[role] or seat in self.seated()
        guest.role, guest.seat = role, "" if is_next else seat

    def _named(self, wanted: str) -> Seat:
        return find_or_refuse("seat", wanted, {seat: [title] for seat, title in self.seats.items()})

    def _checked(self, name: str, own: Guest | None = None) -> str:
        name = checked_player(name, "", {seat: seat for seat in self.seats})
        if any(loose(each.name) == loose(name) for each in self.guests if each is not own):
            raise Refused(f"{brief(name)} has come already. Give another name.", "name_taken")
        return name

    def _check_open(self) -> None:
        if self.closed:
            message = "The game has begun. The host can still hand the seat over, to any name."
            raise Refused(message, "not_available")

    def called(self, who: str) -> Guest:
        seated = self.seated()
        if seat := find(who, {seat: [guest.name] for seat, guest in seated.items()}):
            return seated[seat]
        raise Refused(f"Nobody called {brief(who)} has a seat now.", "unknown_seat")

    def remove(self, guest: Guest) -> None:
        self._check_open()
        self.guests.remove(guest)

    def close(self, expect: Sequence[str] | None) -> None:
        seated = self.seated()
        names = [seated[seat].name if seat in seated else "" for seat in self.seats]
        if expect is not None and list(expect) != names and not self.closed:
            message = "Someone has just come, gone or made a change. Look again, and then start."
            raise Refused(message, "log_moved")
        if not self.guests:
            raise Refused("Nobody has come yet. Open the link, and take a seat.", "player_count")
        self.closed = True

    def started(self, session: str, links: dict[Seat, str]) -> None:
        self.session, self.links = session, self.links or links


def gathering_for(
    context: StoreContext,
    wanted: NewSession,
    files: Mapping[str, Document],
    name: str | None,
    request: str,
) -> Gathering:
    """The session is tried out in memory, so that the host hears of a mistake before any guest."""
    game = context.registry.rules(context.registry.game_id(wanted.game), []).book.game
    gathering = Gathering(
        wanted=replace(wanted, game=game.id),
        name=name,
        title=game.title,
        summary=game.summary,
        seats=dict(game.seats),
        least=game._fewest_players,
        at=context.clock(),
        request=request,
        secret=secrets.token_hex(16),
    )
    trial = replace(wanted, players=list(gathering.players().values()))
    first = opening_moves(context, trial, files, None)[0]
    if opening := first.move.opening:
        rules = session_rules(context.registry, opening, first.files.__getitem__)
        gathering.title, gathering.summary = opening.title, about_game(game, rules.files).summary
    return gathering

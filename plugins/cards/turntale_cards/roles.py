"""Roles, in the layouts that tell each something of its own."""

from itertools import zip_longest

from turntale import Action, Choice, Event, Option, Seat, Table, player
from turntale_cards.plan import Card
from turntale_cards.state import Spread


class RoleTaken(Event[Spread], name="role_taken", mechanic=True):
    role: int
    seat: Seat

    def apply(self, spread: Spread) -> None:
        spread.roles += [[] for _ in range(self.role + 1 - len(spread.roles))]
        spread.roles[self.role].append(self.seat)

    def tell(self, spread: Spread) -> str:
        return f"{player(self.seat)} plays {spread.plan().roles[self.role]}."


def players_of(spread: Spread) -> list[tuple[str, Seat | None]]:
    """List each role's name and its player. One who returns gets their role back."""
    here = (
        next((seat for seat in takers if seat in spread.seats), None) for takers in spread.roles
    )
    return list(zip_longest(spread.plan().roles, here))


def hand_out(table: Table[Spread]) -> None:
    """Each player gets one role. A spare one is told nothing until someone takes it."""
    for seat in table.state.seats:
        welcome(table, seat)


def welcome(table: Table[Spread], seat: Seat) -> None:
    spare = [role for role, (_, held) in enumerate(players_of(table.state)) if held is None]
    if spare and not any(seat in takers for takers in table.state.roles):
        table.record(RoleTaken(role=spare[0], seat=seat))


def tell_each(table: Table[Spread], cards: list[Card]) -> None:
    """Everyone is told something, so that a shared keyboard gives away nothing by its path."""
    if not (cards := [card for card in cards if any(card.roles)]):
        return
    for seat in table.state.seats:
        told = [text for card in cards for text in told_to(table.state, seat, card)]
        table.tell("\n\n".join(told) or "Nothing for you this time.", to=seat, mechanic=not told)


def told_to(spread: Spread, seat: Seat, card: Card) -> list[str]:
    roles = zip(players_of(spread), card.roles, strict=False)
    own = [(name, text) for (name, by), text in roles if by == seat]
    return [f"{name}: " * (len(own) > 1) + text for name, text in own if text]


def _to_take(spread: Spread, seat: Seat) -> Choice[str]:
    roles = enumerate(players_of(spread), 1)
    spare = {str(n): Option(f"role{n}", name) for n, (name, held) in roles if held is None}
    return Choice("role", "Which role do you play as well?", spare.values(), old_ids=[*spare])


def _take(table: Table[Spread], seat: Seat, role: str) -> None:
    table.record(RoleTaken(role=int(role.removeprefix("role")) - 1, seat=seat))


TAKE_ROLE = Action("role", "Take a spare role", _to_take, _take)

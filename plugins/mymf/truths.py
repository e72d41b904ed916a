"""Creating Truths."""

from collections.abc import Iterable
from functools import partial

from mymf.events.story import TruthGiven
from mymf.names import name
from mymf.pieces import KINGS, LEADERS, QUEENS, TROOPS, rival
from mymf.state import War
from turntale import Seat, Table, Text

WHAT_A_TRUTH_IS = (
    "A Truth is a fact that no scene may contradict: a trait, a flaw or a vow. It cannot foretell "
    "an event: “has sworn to take the city”, not “will take the city”."
)

# Who gives a Truth to whom: five for each Leader, then three for each queen.
FIRST_TRUTHS = [
    *[(leader, KINGS[leader]) for leader in LEADERS] * 3,
    *[(leader, KINGS[rival(leader)]) for leader in LEADERS],
    *[(TROOPS, king) for king in KINGS.values()],
    *[(giver, queen) for giver in (TROOPS, *LEADERS) for queen in QUEENS.values()],
]


async def create_truths(table: Table[War]) -> None:
    for giver, holder in FIRST_TRUTHS[len(table.state.truths) :]:
        text = await table.ask(giver, partial(_truth, holder=holder))
        give_truth(table, giver, holder, text)


def give_truth(table: Table[War], giver: Seat, holder: str, text: str) -> None:
    id_ = f"{holder}_{len(table.state.truths_of(holder)) + 1}"
    table.record(TruthGiven(truth=id_, holder=holder, text=text, by=giver))


def truths_held(war: War, characters: Iterable[str]) -> list[tuple[str, str]]:
    """The facts for a prompt that asks for a new Truth: those that it must not contradict."""
    quoted = ((name(war, each), quoted_truths(war, each)) for each in characters)
    return [(whose, truths) for whose, truths in quoted if truths]


def quoted_truths(war: War, character: str) -> str:
    return " ".join(f"“{truth.text}”" for truth in war.truths_of(character).values())


def _truth(war: War, holder: str) -> Text:
    count = f"{len(war.truths_of(holder)) + 1} of {5 if holder in KINGS.values() else 3}"
    title = f"Give {name(war, holder)} a Truth ({count})"
    return Text("truth", title, help=WHAT_A_TRUTH_IS, facts=truths_held(war, [holder]))

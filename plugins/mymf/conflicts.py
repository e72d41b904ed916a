"""Conflicts within Scenes, and the Betrayal of Truths."""

from functools import partial
from typing import Any

from mymf.dice import roll_off
from mymf.endgame import check_triggers
from mymf.events.scenes import (
    ConflictDecided,
    ConflictEnded,
    ConflictRaised,
    TruthBetrayed,
    TruthInvoked,
)
from mymf.names import character_options, name
from mymf.pieces import CHARACTERS, EXTRA, PIECES, is_king
from mymf.setup import others_agree
from mymf.state import Conflict, War
from turntale import (
    Choice,
    Form,
    Model,
    Narration,
    Option,
    Prompt,
    Refused,
    Seat,
    Table,
    Text,
    resolution,
)

FIRST, SECOND = 0, 1
# These stand for many people, so they can be on both sides of a conflict.
_CROWDS = {EXTRA, *CHARACTERS.keys() - PIECES.keys()}

ACCEPT = "accept"
BETRAY = Option("betray", "Betray a Truth", "It beats all but another betrayal.")
PROPOSE = Option("propose", "Propose an outcome", "It stands if all three of you agree.")
PROPOSAL = Narration("proposal", "An outcome that all might agree on", proposal=True).optional()


class Dispute(Model):
    over: str
    one: str
    other: str
    proposal: str | None = None


class Betrayal(Model):
    truth: str
    how: str
    reversal: str


class Verdict(Model):
    """Which contender decides a conflict (0 or 1), and on what grounds. None leaves it to dice."""

    winner: int | None
    by: str


@resolution
def decide_conflict(war: War, conflict: Conflict) -> Verdict:
    """A betrayal beats a Truth, and a Truth beats being a Leader. What both sides have cancels."""
    grounds = {
        "betrayal": [side.betrayed is not None for side in conflict.contenders],
        "truth": [side.invoked is not None for side in conflict.contenders],
        "leader": [is_king(side.character) for side in conflict.contenders],
    }
    for by, held in grounds.items():
        if held.count(True) == 1:
            return Verdict(winner=held.index(True), by=by)
    return Verdict(winner=None, by="dice")


async def raise_conflict(table: Table[War], seat: Seat, dispute: Dispute) -> None:
    """Open a conflict. If all three agree on an outcome, that is the end of it."""
    if dispute.one == dispute.other and dispute.one not in _CROWDS:
        twice = name(table.state, dispute.one)
        message = f"A conflict needs two characters. Choose someone besides {twice}."
        raise Refused(message, field="other")
    table.record(ConflictRaised(over=dispute.over, characters=[dispute.one, dispute.other]))
    await put_to_the_table(table, seat, dispute.proposal)


async def put_to_the_table(table: Table[War], seat: Seat, proposal: str | None) -> None:
    if_not = "If not, Truths, rank and dice decide who says how it ends."
    if proposal and await others_agree(table, seat, proposal, if_not):
        table.record(ConflictEnded(outcome=proposal, agreed=True))


async def settle_conflict(table: Table[War]) -> None:
    """Find who decides the open conflict, and have them say how it ends."""
    war, conflict = table.state, table.state.this_conflict
    side = conflict.winner
    if side is None:
        await (ask_whoever_is_losing if war.quick_conflicts else ask_both_sides)(table)
        if not war.this_scene.conflict:
            return  # They agreed.
        side = await decide(table)
    await tell_outcome(table, side)


async def ask_whoever_is_losing(table: Table[War]) -> None:
    """Ask each side that is not ahead, until it accepts that or has nothing left to try."""
    war, accepted = table.state, set[int]()
    while conflict := war.this_scene.conflict:
        ahead = table.resolve(decide_conflict, war, conflict).winner
        behind = (side for side in (FIRST, SECOND) if side != ahead and side not in accepted)
        side = next((side for side in behind if _ways_to_win(war, side)), None)
        if side is None:
            return
        seat = conflict.contenders[side].seat
        stand = await table.ask(seat, partial(_stand, side, ahead))
        if stand == ACCEPT:
            accepted.add(side)
        elif stand == PROPOSE.id:
            await put_to_the_table(table, seat, await table.ask(seat, PROPOSAL))
        elif stand != BETRAY.id:
            table.record(TruthInvoked(contender=side, truth=stand))
            accepted.clear()
        elif await offer_betrayal(table, side):
            accepted.clear()


async def ask_both_sides(table: Table[War]) -> None:
    """Without `quick_conflicts`: each is offered a Truth, and then each a betrayal."""
    for side in (FIRST, SECOND):
        contender = table.state.this_conflict.contenders[side]
        is_spent = contender.invoked or contender.betrayed
        if is_spent or not table.state.truths_of(contender.character):
            continue
        if truth := await table.ask(contender.seat, partial(_invocation, contender.character)):
            table.record(TruthInvoked(contender=side, truth=truth))
    await offer_betrayal(table, FIRST)
    if await offer_betrayal(table, SECOND):
        await offer_betrayal(table, FIRST)  # Having passed, it may still answer in kind.


async def offer_betrayal(table: Table[War], side: int) -> bool:
    """Let one side betray a Truth that has never been reversed. Return whether it did."""
    contender = table.state.this_conflict.contenders[side]
    if not _can_betray(table.state, side):
        return False
    character = contender.character
    betrayal = await table.ask(contender.seat, lambda war: _betrayal(character, war).optional())
    if betrayal:
        betray(table, side, betrayal)
    return betrayal is not None


def betray(table: Table[War], side: int, betrayal: Betrayal) -> None:
    truth, how, reversal = betrayal.truth, betrayal.how, betrayal.reversal
    table.record(TruthBetrayed(contender=side, truth=truth, how=how, reversal=reversal))
    check_triggers(table)


async def decide(table: Table[War]) -> int:
    war, conflict = table.state, table.state.this_conflict
    verdict = table.resolve(decide_conflict, war, conflict)
    winner = verdict.winner
    if winner is None:
        seats = [side.seat for side in conflict.contenders]
        why = [f"For {name(war, side.character)}. High decides." for side in conflict.contenders]
        winner = await roll_off(table, seats, why)
    table.record(ConflictDecided(winner=winner, by=verdict.by))
    return winner


async def tell_outcome(table: Table[War], side: int) -> None:
    """The side that decides may never have been asked, so it can still betray a Truth."""
    winner = table.state.this_conflict.contenders[side]
    prompt = Narration(
        "outcome",
        f"You decide, for {name(table.state, winner.character)}. How does the conflict end?",
        help="Say who prevails, and how. You are free to have your own character lose.",
    )

    def who_may_betray(war: War) -> list[Seat]:
        return [winner.seat] if war.quick_conflicts and _can_betray(war, side) else []

    offer = (who_may_betray, partial(_betrayal, winner.character))
    while isinstance(answer := (await table.first((winner.seat, prompt), offer)).value, Betrayal):
        betray(table, side, answer)
    table.record(ConflictEnded(outcome=answer, agreed=False))


def conflict_prompt(war: War) -> Prompt[Dispute | None]:
    cast = character_options(war, [*war.this_scene.characters, EXTRA, *war.who_can_appear()])
    fields: list[Prompt[Any]] = [
        Text("over", "What is at issue?"),
        Choice("one", "Between whom?", cast),
        Choice("other", "And whom?", cast),
    ]
    return Form(
        "conflict",
        "Raise a conflict",
        Dispute,
        fields if war.quick_conflicts else [*fields, PROPOSAL],
        help="For when two characters want different things. Unless you all agree, a betrayed "
        "Truth decides it, then a Truth, then being a Leader, then the higher die. Skip to say "
        "that you are ready for the scene to end.",
    ).optional()


def _stand(side: int, ahead: int | None, war: War) -> Choice[str]:
    conflict = war.this_conflict
    names = [name(war, each.character) for each in conflict.contenders]
    accept = "Leave it to the dice" if ahead is None else f"Let {names[ahead]} decide"
    return Choice(
        "stand",
        f"What does {names[side]} do in this conflict?",
        [Option(ACCEPT, accept), *_ways_to_win(war, side), PROPOSE],
        help="A Truth has to bear on the action. It beats even a Leader, but not a betrayal. "
        "What both sides do cancels.",
        facts=[("At issue", conflict.over)],
    )


def _ways_to_win(war: War, side: int) -> list[Option[str]]:
    """A Truth is of no use against a betrayal that has not been answered in kind."""
    own, other = (war.this_conflict.contenders[each] for each in (side, 1 - side))
    is_useless = own.invoked or (other.betrayed and not own.betrayed)
    truths = {} if is_useless else war.truths_of(own.character)
    ways = [Option(id_, f"Invoke “{truth.text}”") for id_, truth in truths.items()]
    return [*ways, BETRAY] if _can_betray(war, side) else ways


def _can_betray(war: War, side: int) -> bool:
    contender = war.this_conflict.contenders[side]
    return not contender.betrayed and bool(_unreversed(war, contender.character))


def _unreversed(war: War, character: str) -> list[Option[str]]:
    truths = war.truths_of(character).items()
    return [Option(id_, truth.text) for id_, truth in truths if not truth.reversed]


def _invocation(character: str, war: War) -> Prompt[str | None]:
    return Choice(
        "invoke",
        f"Does a Truth win this for {name(war, character)}?",
        [Option(id_, truth.text) for id_, truth in war.truths_of(character).items()],
        help="Skip unless one bears on it. It beats even a Leader, but not a betrayal, and a "
        "Truth on the other side cancels it.",
    ).optional()


def _betrayal(character: str, war: War) -> Form[Betrayal]:
    return Form(
        "betray",
        f"Have {name(war, character)} betray a Truth",
        Betrayal,
        [
            Choice("truth", "Which Truth, of those never reversed?", _unreversed(war, character)),
            Narration("how", "Why and how is it betrayed?"),
            Text("reversal", "The Truth as it now reads", help="For the worse, or for the better."),
        ],
        help="It must bear on the action, and beats all but another betrayal. A Truth is reversed "
        "only once, and a Leader who reverses them all brings on the Final Conflict.",
    )

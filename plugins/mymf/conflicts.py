"""Conflicts within Scenes, and the Betrayal of Truths."""

from functools import partial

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


class Dispute(Model):
    over: str
    one: str
    other: str
    proposal: str | None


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
    if_not = "If not, Truths, rank and dice decide who says how it ends."
    if dispute.proposal and await others_agree(table, seat, dispute.proposal, if_not):
        table.record(ConflictEnded(outcome=dispute.proposal, agreed=True))


async def settle_conflict(table: Table[War]) -> None:
    """Find who decides the open conflict, and have them say how it ends."""
    war, conflict = table.state, table.state.this_conflict
    side = conflict.winner
    if side is None:
        await offer_truth(table, FIRST)
        await offer_truth(table, SECOND)
        await offer_betrayal(table, FIRST)
        if await offer_betrayal(table, SECOND):
            await offer_betrayal(table, FIRST)  # Having passed, it may still answer in kind.
        side = await decide(table)
    winner = conflict.contenders[side]
    prompt = Narration(
        "outcome",
        f"You decide, for {name(war, winner.character)}. How does the conflict end?",
        help="Say who prevails, and how. You are free to have your own character lose.",
    )
    table.record(ConflictEnded(outcome=await table.ask(winner.seat, prompt), agreed=False))


async def offer_truth(table: Table[War], side: int) -> None:
    contender = table.state.this_conflict.contenders[side]
    if contender.invoked or contender.betrayed or not table.state.truths_of(contender.character):
        return
    if truth := await table.ask(contender.seat, partial(_invocation, contender.character)):
        table.record(TruthInvoked(contender=side, truth=truth))


async def offer_betrayal(table: Table[War], side: int) -> bool:
    """Let one side betray a Truth that has never been reversed. Return whether it did."""
    contender = table.state.this_conflict.contenders[side]
    if contender.betrayed or not _unreversed(table.state, contender.character):
        return False
    betrayal = await table.ask(contender.seat, partial(_betrayal, contender.character))
    if betrayal:
        truth, how, reversal = betrayal.truth, betrayal.how, betrayal.reversal
        table.record(TruthBetrayed(contender=side, truth=truth, how=how, reversal=reversal))
        check_triggers(table)
    return betrayal is not None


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


def conflict_prompt(war: War) -> Prompt[Dispute | None]:
    cast = character_options(war, [*war.this_scene.characters, EXTRA, *war.who_can_appear()])
    return Form(
        "conflict",
        "Raise a conflict",
        Dispute,
        [
            Text("over", "What is at issue?"),
            Choice("one", "Between whom?", cast),
            Choice("other", "And whom?", cast),
            Narration("proposal", "An outcome that all might agree on", proposal=True).optional(),
        ],
        help="For when two characters want different things. Unless you all agree, a betrayed "
        "Truth decides it, then a Truth, then being a Leader, then the higher die. Skip to say "
        "that you are ready for the scene to end.",
    ).optional()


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


def _betrayal(character: str, war: War) -> Prompt[Betrayal | None]:
    return Form(
        "betray",
        f"Will {name(war, character)} betray a Truth to decide this?",
        Betrayal,
        [
            Choice("truth", "Which Truth, of those never reversed?", _unreversed(war, character)),
            Narration("how", "Why and how is it betrayed?"),
            Text("reversal", "The Truth as it now reads", help="For the worse, or for the better."),
        ],
        help="Skip if not. It must bear on the action, and beats all but another betrayal. A Truth "
        "is reversed only once, and a Leader who reverses them all brings on the Final Conflict.",
    ).optional()

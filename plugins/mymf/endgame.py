"""Endgame: triggering the Final Conflict, and playing it."""

from mymf.events.story import (
    EndCalled,
    FinalConflictBegan,
    FutureChosen,
    TriggerMet,
    TruthNegated,
    VisionGiven,
)
from mymf.names import name
from mymf.pieces import KINGS, LEADERS, TROOPS, rival
from mymf.state import SceneKind, War
from mymf.triggers import progress, trigger_title
from turntale import (
    Action,
    Choice,
    Confirm,
    Form,
    Model,
    Narration,
    Option,
    Seat,
    Several,
    Table,
    resolution,
)


class Meeting(Model):
    narration: str
    negated: list[str] | None


@resolution
def end_triggers(war: War) -> list[str]:
    """List the triggers that hold now. The first is the one that is named."""
    return [each.trigger for each in progress(war) if each.have >= each.need]


def check_triggers(table: Table[War]) -> None:
    """Note the first trigger to be met. It stays met, whatever happens next."""
    if not table.state.trigger and (met := table.resolve(end_triggers, table.state)):
        table.record(TriggerMet(trigger=met[0]))


def end_if_due(table: Table[War]) -> bool:
    """In an action: leave the turn, and say so, if a trigger is met with no scene to finish."""
    war = table.state
    check_triggers(table)
    between_scenes = not war.scene or (war.scene.ended and war.scene.kind is SceneKind.FLASHBACK)
    due = triggered(war) and between_scenes
    if due:
        table.restart(skip=True)
    return due


def triggered(war: War) -> bool:
    return war.trigger != "" and not war.carried_over


def battle_is_on(war: War) -> bool:
    return war.turn > 0 and not war.final


async def final_conflict(table: Table[War]) -> None:
    war = table.state
    if not war.final:
        table.record(FinalConflictBegan(trigger=war.trigger))
    if not war.visions:
        for leader, vision in (await table.together(LEADERS, _vision)).items():
            table.record(VisionGiven(seat=leader, vision=vision))
    seer = war.future
    if not seer:
        seer = await table.ask(TROOPS, _future)
        table.record(FutureChosen(seat=seer))
    meeting = await table.ask(rival(seer), _last_meeting)
    table.tell(meeting.narration)
    for truth in meeting.negated or []:
        table.record(TruthNegated(truth=truth))


def _vision(war: War) -> Narration:
    stakes = f" of “{war.stakes}”" if war.stakes else ""
    rule = f"Say what comes{stakes} if you have your way. Reach far: the bigger, the better."
    title, why = "What future does your Leader see?", [("Triggered by", trigger_title(war))]
    return Narration("vision", title, help=rule, facts=why, proposal=True)


def _future(war: War) -> Choice[Seat]:
    return Choice(
        "future",
        "Whose vision comes true?",
        [Option(seat, name(war, KINGS[seat]), vision) for seat, vision in war.visions.items()],
        help="Pick the better story. The other Leader then tells how the two meet.",
    )


def _last_meeting(war: War) -> Form[Meeting]:
    truths = [Option(id_, truth.text, name(war, truth.holder)) for id_, truth in war.truths.items()]
    return Form(
        "last_meeting",
        "Tell how the two Leaders meet at last",
        Meeting,
        [
            Narration("narration", "What happens?"),
            Several("negated", "Which Truths no longer hold?", truths, min=0).optional(),
        ],
        help="Both their lives are in your hands, and you may negate any Truth. "
        "Only the vision that came true is beyond your reach.",
    )


def _call(war: War, seat: Seat) -> Confirm | None:
    if not battle_is_on(war) or war.trigger or seat in war.calling_for_the_end:
        return None
    rule = "Once all three of you have called for it, it begins after the current scene."
    return Confirm("call_end", "Call for the Final Conflict?", help=rule)


def _withdrawal(war: War, seat: Seat) -> Confirm | None:
    if war.trigger or seat not in war.calling_for_the_end:
        return None
    rule = "The battle goes on until all three of you call for it, or another trigger is met."
    return Confirm("fight_on", "Take back your call for the Final Conflict?", help=rule)


def _call_end(table: Table[War], seat: Seat, _: bool) -> None:
    table.record(EndCalled(seat=seat, calling=True))
    end_if_due(table)


def _fight_on(table: Table[War], seat: Seat, _: bool) -> None:
    table.record(EndCalled(seat=seat, calling=False))


CALLS = [
    Action("call_end", "Call for the Final Conflict", _call, _call_end),
    Action("fight_on", "Take back your call", _withdrawal, _fight_on),
]

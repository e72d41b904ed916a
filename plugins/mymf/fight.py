"""A Fight: a Flashback, then a Battle, then what becomes of the two pieces."""

from functools import partial
from typing import Any

from mymf.board import neighbours
from mymf.endgame import check_triggers
from mymf.events.field import FightEnded, FightResolved, PieceMoved, PieceRemoved
from mymf.events.scenes import SceneCast
from mymf.names import character_options, name, opponents, piece_label
from mymf.pieces import KINGS, LEADERS, PIECES, TROOPS, is_king, rival
from mymf.scenes import play_scene
from mymf.state import SceneKind, War
from mymf.truths import WHAT_A_TRUTH_IS, give_truth, truths_held
from turntale import (
    Choice,
    Form,
    GridMove,
    Model,
    Narration,
    Option,
    Prompt,
    Seat,
    Step,
    Table,
    Text,
)

BOTH = "both"
FRAMER = Option("framer", "Framer", "You say whom the scene is about, and who else is there.")
STIPULATOR = Option("stipulator", "Stipulator", "You put a restriction on the scene.")
RESOLVER = Option("resolver", "Resolver", "You set the closing tone, and say when the scene ends.")


class Aftermath(Model):
    holder: str
    truth: str
    removed: str = BOTH
    fate: str = ""


async def play_out_fight(table: Table[War]) -> None:
    """Play the Fight, if there is one, from wherever it stands."""
    fight = table.state.fight
    if not fight:
        return
    defender = PIECES[fight.occupant].side

    table.open_chapter(f"Fight {table.state.fights}: {opponents(table.state)}")
    if not fight.scene:
        await cast_flashback(table, defender)
    if table.state.this_scene.kind is SceneKind.FLASHBACK:
        await play_scene(table)
        if table.state.trigger:
            return
        await cast_battle(table, rival(defender))
    await play_scene(table)

    if not fight.resolved:
        await resolve_battle(table)
    if fight.between_kings:
        await part_kings(table)
    table.record(FightEnded())


async def cast_flashback(table: Table[War], defender: Seat) -> None:
    """The Troops frame, and the Leader of the piece that was on the square picks a role."""
    prompt = Choice(
        "role",
        "Pick your role in the Flashback",
        [STIPULATOR, RESOLVER],
        help="A Fight opens with a scene from the Leaders' past. The other Leader takes the role "
        "that you leave, and in the Battle that follows nobody keeps theirs.",
    )
    stipulates = await table.ask(defender, prompt) == STIPULATOR.id
    stipulator = defender if stipulates else rival(defender)
    table.record(
        SceneCast(
            scene=SceneKind.FLASHBACK,
            framer=TROOPS,
            stipulator=stipulator,
            resolver=rival(stipulator),
        )
    )


async def cast_battle(table: Table[War], chooser: Seat) -> None:
    """The other Leader picks a new role. Nobody may repeat one, so all three pass the same way."""
    flashback = table.state.this_scene
    seats = [flashback.framer, flashback.stipulator, flashback.resolver]
    had = seats.index(chooser)
    roles = [FRAMER, STIPULATOR, RESOLVER]
    prompt = Choice(
        "role",
        "Pick your role in the Battle",
        [role for role in roles if role is not roles[had]],
        help="Nobody keeps their role from the Flashback, so your pick settles the others. "
        "A Battle's Resolver also says which pieces are removed, and gives one a Truth.",
    )
    takes = [role.id for role in roles].index(await table.ask(chooser, prompt))
    framer, stipulator, resolver = (seats[(role + had - takes) % 3] for role in range(3))
    table.record(
        SceneCast(scene=SceneKind.BATTLE, framer=framer, stipulator=stipulator, resolver=resolver)
    )


async def resolve_battle(table: Table[War]) -> None:
    """The Resolver removes one piece or both, but never a king, and gives one of them a Truth."""
    fight, resolver = table.state.this_fight, table.state.this_scene.resolver
    aftermath = await table.ask(resolver, _aftermath)
    for piece in fight.pieces:
        if aftermath.removed in (piece, BOTH) and not is_king(piece):
            table.record(PieceRemoved(piece=piece))
    give_truth(table, resolver, aftermath.holder, aftermath.truth)
    table.record(FightResolved())
    check_triggers(table)


async def part_kings(table: Table[War]) -> None:
    """Each king steps to a free square beside them, the Resolver's first. One with none stays."""
    war = table.state
    first = war.this_scene.resolver
    if first == TROOPS:
        together = len({war.squares[king] for king in KINGS.values()}) == 1
        first = await table.ask(TROOPS, _first_to_part) if together else LEADERS[0]
    for leader in (first, rival(first)):
        if war.squares[KINGS[leader]] == war.this_fight.square and _ways_out(war):
            step = await table.ask(leader, partial(_parting, KINGS[leader]))
            table.record(PieceMoved(piece=KINGS[leader], square=step.end, how="part"))


def _aftermath(war: War) -> Form[Aftermath]:
    fight = war.this_fight
    mortals = [piece for piece in fight.pieces if not is_king(piece)]
    fields: list[Prompt[Any]] = []
    if len(mortals) == 2:
        options = [
            Option(fight.mover, piece_label(war, fight.mover), "The piece that moved in."),
            Option(fight.occupant, piece_label(war, fight.occupant), "The piece that stood there."),
            Option(BOTH, "Both"),
        ]
        fields.append(Choice("removed", "Who leaves the board?", options))
    if mortals:
        whom = "them" if len(mortals) == 2 else piece_label(war, mortals[0])
        fates = "Killed, wounded, captured, fled: anything that takes them out of the story."
        fields.append(Narration("fate", f"What becomes of {whom}?", help=fates))
    fields += [
        Choice(
            "holder",
            "Who gains a Truth?",
            character_options(war, fight.characters),
            help="Even a removed piece may. A side's pawns share Truths, and so do its knights.",
        ),
        Text("truth", "The Truth", help=WHAT_A_TRUTH_IS),
    ]
    rule = [
        "Neither Leader can be removed. One of them gains a Truth, and then they part.",
        "A Leader cannot be removed, so the other piece is. One of the two gains a Truth.",
        "One piece leaves the board, or both do. One of the two gains a Truth.",
    ][len(mortals)]
    held = truths_held(war, fight.characters)
    return Form("aftermath", "Resolve the Battle", Aftermath, fields, help=rule, facts=held)


def _first_to_part(war: War) -> Choice[Seat]:
    options = [Option(leader, name(war, king)) for leader, king in KINGS.items()]
    rule = "Each steps to a free square beside them. One who finds none stays."
    return Choice("first_to_part", "Which Leader steps away first?", options, help=rule)


def _ways_out(war: War) -> list[Step]:
    square, board = war.this_fight.square, war.board()
    return [Step(square, end) for end in neighbours(square) if end not in board]


def _parting(king: str, war: War) -> GridMove:
    return GridMove(
        "part",
        f"Step {name(war, king)} away from {war.this_fight.square}",
        _ways_out(war),
        lambda start, end: "a king that parts steps one square, to an empty one",
        {war.this_fight.square: piece_label(war, king)},
        help="After two Leaders fight, each steps aside. It does not use up their move.",
    )

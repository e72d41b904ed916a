"""Playing the Game: the Troops move pieces, and then the Leaders do."""

from functools import partial

from mymf.board import distance
from mymf.dice import roll_off
from mymf.events.field import (
    FightBegan,
    InitiativeWon,
    KingStayed,
    PieceMoved,
    TroopsHalted,
    TurnBegan,
    TurnCarriedOver,
    TurnResumed,
)
from mymf.fight import play_out_fight
from mymf.movement import legal_moves, why_not
from mymf.names import name, piece_label
from mymf.pieces import KINGS, LEADERS, PIECES, TROOPS, is_king, rival
from mymf.placement import scatter_the_rest
from mymf.state import War
from turntale import GridMove, Prompt, Seat, Step, Table, YesNo

_FIGHTS = (
    "Entering an occupied square starts a Fight, which you play as two scenes. "
    "Any piece may step one square to do so."
)


async def turn(table: Table[War]) -> None:
    war = table.state
    if war.carried_over:
        table.record(TurnResumed(turn=table.turn))
    elif war.turn != table.turn:
        scatter_the_rest(table)  # There are some only if the placement was skipped.
        table.record(TurnBegan(turn=table.turn))
    elif war.dice_used:
        # A restarted turn is dealt the same dice again, but this one has other rolls to make.
        table.record(TurnCarriedOver())
        return
    await play_out_fight(table)  # There is one only if a restart broke into it.

    if not war.trigger and not war.troops_done:
        await troops_move(table)
        await play_out_fight(table)

    if not war.trigger and not war.initiative:
        why = ["The higher roll moves their king first."] * 2
        first = LEADERS[await roll_off(table, LEADERS, why)]
        table.record(InitiativeWon(order=[first, rival(first)]))

    for leader in war.initiative:
        if not war.trigger and KINGS[leader] not in war.moved:
            await leader_moves(table, leader)
            await play_out_fight(table)


async def troops_move(table: Table[War]) -> None:
    """Any pieces but the kings, each once at most, until a Fight starts or the Troops stop."""
    while not table.state.fight and _movable(table.state, TROOPS):
        if not await _move_a_piece(table, TROOPS):
            break
    table.record(TroopsHalted())


async def leader_moves(table: Table[War], leader: Seat) -> None:
    if not await _move_a_piece(table, leader):
        table.record(KingStayed(piece=KINGS[leader]))


async def _move_a_piece(table: Table[War], seat: Seat) -> bool:
    """Have a seat make one move. Return False if it would rather not."""
    war = table.state
    while step := await table.ask(seat, partial(_move, table, seat)):
        piece = next(each for each in _movable(war, seat) if war.squares[each] == step.start)
        occupant = war.board().get(step.end)
        traitor = occupant and PIECES[occupant].side == PIECES[piece].side
        if occupant and traitor and not await _treachery_stands(table, seat, piece, occupant):
            continue
        leap = is_king(piece) and distance(step.start, step.end) > 1
        table.record(PieceMoved(piece=piece, square=step.end, how="leap" if leap else "move"))
        if occupant:
            table.record(FightBegan(mover=piece, occupant=occupant, square=step.end))
        return True
    return False


async def _treachery_stands(table: Table[War], seat: Seat, mover: str, occupant: str) -> bool:
    """Have a Fight within one side confirmed. A ruling on the board meanwhile voids the move."""
    war = table.state
    squares = dict(war.squares)
    confirmation = YesNo(
        "traitor",
        f"One side holds both {piece_label(war, mover)} and {piece_label(war, occupant)}. "
        "Has one of them turned traitor?",
        help="Yes starts the Fight, and no takes the move back. Treachery is best kept rare.",
    )
    return await table.ask(seat, confirmation) and war.squares == squares


def _movable(war: War, seat: Seat) -> list[str]:
    if seat != TROOPS:
        return [KINGS[seat]]
    spent = {*war.moved, *KINGS.values()}
    return [piece for piece in war.squares if piece not in spent]


def _move(table: Table[War], seat: Seat, war: War) -> Prompt[Step | None]:
    if seat == TROOPS:
        title = "Move a piece of either side, or skip to stop"
        rule = "Each piece but the kings may move once, as in chess; pawns step along rank or file."
    else:
        title = f"Move {name(war, KINGS[seat])} from {war.squares[KINGS[seat]]}, or skip to stay"
        rule = "Your king steps one square, or leaps beside the closest enemy."
        rule += " To end the war sooner, all three of you “Call for the Final Conflict”."
    pieces = _movable(war, seat)
    moves = table.resolve(legal_moves, war, pieces)
    explain = partial(why_not, war, pieces)
    # Two kings may share a square, and then it goes by the one that can move.
    names = {war.squares[piece]: piece_label(war, piece) for piece in (*war.squares, *pieces)}
    return GridMove("move", title, moves, explain, names, help=f"{rule} {_FIGHTS}").optional()

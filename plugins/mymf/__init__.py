"""My Enemy / My Friend: two Leaders, their last battle, and the past that led to it.

The names exported here are those that its resolution hooks take and return.
"""

from mymf import conflicts, endgame, movement, placement, rulings, scenes, setup, truths, turn
from mymf.conflicts import Verdict
from mymf.names import characters_of
from mymf.pieces import LEADERS, PIECES, Kind
from mymf.ready_made import SETUPS
from mymf.sheets import view
from mymf.stand_in import play_for_absentee
from mymf.state import Conflict, Contender, War
from turntale import Game, Phase, YesNo, hookimpl

__all__ = ["PIECES", "Conflict", "Contender", "Kind", "Verdict", "War"]


@hookimpl
def turntale_game() -> Game[War]:
    return Game(
        id="mymf",
        title="My Enemy / My Friend",
        summary="Two Leaders, old friends and old enemies, meet in their last battle, and the "
        "third player, the Troops, is everyone else. Chess pieces move on a 10×10 board. Whenever "
        "two meet, you play a Flashback from the Leaders' past and then the Battle itself. Nobody "
        "wins: move towards the scenes that you want to see. When enough has been lost, one "
        "Leader's vision of the future comes true, and the other tells how the two meet.",
        credit="After My Enemy / My Friend, whose rulebook names no author.",
        length="Three hours or more",
        mood="Tragic, on the scale of a war",
        state=War,
        seats={"leader1": "First Leader", "leader2": "Second Leader", "troops": "Troops"},
        phases=[
            Phase(setup.pick_genre, title="The genre", setup=True),
            Phase(setup.define_leaders, title="The Leaders", setup=True),
            Phase(setup.define_pieces, each=LEADERS, title="The armies", setup=True),
            Phase(truths.create_truths, title="The Truths", setup=True),
            Phase(setup.decide_stakes, title="The Stakes", setup=True),
            Phase(setup.define_battlefield, title="The battlefield", setup=True),
            Phase(placement.place_pieces, title="The eve of battle", setup=True),
            Phase(turn.turn, until=endgame.triggered, title="The battle"),
            Phase(endgame.final_conflict, title="The Final Conflict"),
        ],
        view=view,
        options=[
            YesNo(
                "framing_opens",
                "Does a scene that is framed in prose open with that?",
                help="If not, whoever runs the scene is also asked for an opening.",
            ),
            YesNo(
                "quick_conflicts",
                "In a conflict, is only a side that stands to lose asked what it does?",
                help="If not, both are asked in turn for a Truth, and then for a betrayal.",
            ),
        ],
        recommended={"framing_opens": True, "quick_conflicts": True},
        characters=characters_of,
        actions=[scenes.TAKE_PART, *endgame.CALLS, rulings.DESCRIBE, *rulings.RULINGS],
        hooks=[movement.legal_moves, conflicts.decide_conflict, endgame.end_triggers],
        setups=SETUPS,
        stand_in=play_for_absentee,
    )

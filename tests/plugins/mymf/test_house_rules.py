from mymf import PIECES, Kind, Verdict
from tests.plugins.mymf.tables import (
    accept,
    awaited,
    battlefield,
    conflict,
    fight,
    in_flashback,
    reach,
    remove,
    rook_attacks_bishop,
)
from turntale import HouseRule, hookimpl


def house(hooks):
    return [HouseRule(id="ours", game="mymf", title="Ours", hooks=hooks)]


def test_a_house_rule_can_change_the_legal_moves():
    class PawnsHoldTheLine:
        @hookimpl(wrapper=True)
        def legal_moves(self, war, pieces):
            pawns = {war.squares[each] for each in pieces if PIECES[each].kind is Kind.PAWN}
            return [step for step in (yield) if step.start not in pawns]

    play = battlefield(house_rules=house(PawnsHoldTheLine()), pawn1a="c3", rook1a="h3")
    assert not reach(play, "c3")
    assert reach(play, "h3")


def test_a_house_rule_can_decide_a_conflict():
    class AlwaysRoll:
        @hookimpl
        def decide_conflict(self):
            return Verdict(winner=None, by="dice")

    play = in_flashback(rook_attacks_bishop(house_rules=house(AlwaysRoll())))
    conflict(play, "king1", "extra")
    accept(play)
    assert awaited(play) == [("leader1", "roll")]


def test_a_house_rule_can_replace_the_triggers():
    class SixLosses:
        @hookimpl
        def end_triggers(self, war):
            return ["six_losses"] if len(war.removed) >= 6 else []

    play = rook_attacks_bishop(house_rules=house(SixLosses()))
    remove(play, "queen1", "rook2a", "bishop1a", "pawn1a")
    assert not play.state.trigger
    fight(play)
    assert play.events("final_conflict_began") == [{"trigger": "six_losses"}]

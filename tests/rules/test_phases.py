from tests.rules.tiny import note, table_for
from turntale import Confirm, Game, Phase, Rounds, State
from turntale.testing import Playtest

GO = Confirm("go", "Go")


async def alone(table):
    note(table, "-")


async def seated(table, seat):
    note(table, seat)


async def waiting(table, seat):
    note(table, seat)
    await table.ask(seat, GO)


def order(*phases):
    return "".join(table_for(*phases).state.notes)


def test_a_phase_runs_for_each_seat_in_each_round():
    assert order(alone, Phase(seated, each=["b", "a"], rounds=2)) == "-baba"


def test_a_seat_can_have_two_turns_in_a_round():
    assert order(Phase(seated, each=["a", "b", "b", "a"])) == "abba"


def test_until_is_checked_before_every_turn():
    assert order(Phase(seated, each=["a", "b"], until=lambda s: len(s.notes) >= 3)) == "aba"
    assert order(Phase(seated, each=["a"], until=lambda s: True), alone) == "-"


def test_rounds_repeat_a_group_and_when_leaves_a_phase_out_of_some():
    late = Phase(alone, when=lambda state: len(state.notes) > 2)
    assert order(Rounds([Phase(seated, each=["a", "b"]), late], rounds=3)) == "abab-ab-"


def test_a_seat_that_drops_out_in_its_turn_costs_nobody_else_theirs():
    def remaining(state):
        return [seat for seat in state.seats if seat not in state.notes]

    assert order(Phase(seated, each=remaining, until=lambda state: False)) == "abc"


def test_turns_are_counted_over_the_whole_group():
    play = table_for(
        alone, Rounds([Phase(waiting, each=["a", "b"]), Phase(alone, name="rest")], rounds=3)
    )
    play.answer("a", "go")
    play.answer("b", "go")
    status = play.session.status()
    assert (status.phase, status.turn, status.turns, status.title) == ("waiting", 4, 9, "Waiting")


def test_a_restart_keeps_what_was_recorded_and_a_skip_goes_on():
    play = table_for(Phase(waiting, each=["a", "b"]))
    play.session.restart()
    assert (play.state.notes, play.session.status().turn) == (["a", "a"], 1)
    play.session.restart(skip=True)
    assert (play.state.notes, play.session.status().turn) == (["a", "a", "b"], 2)


def test_a_title_and_a_script_have_the_round():
    async def night(table):
        table.tell(f"night {table.round}")

    async def day(table, seat):
        table.tell(f"{seat} {table.round}")

    phases = [
        Rounds(
            [Phase(night, title="Night {round}"), Phase(day, ["a"], title="Day {round}")],
            rounds=2,
        ),
        Phase(day, ["a", "b"], "coda", "Coda {round}.{turn}", rounds=2),
    ]
    game = Game(id="g", title="G", state=State, seats={"a": "A", "b": "B"}, phases=phases)
    told = [each.text.rstrip(".") for each in Playtest(game).session.passages() if each.move == 1]
    assert told[:8] == ["Night 1", "night 1", "Day 1", "a 1", "Night 2", "night 2", "Day 2", "a 2"]
    assert told[8:16:2] == ["Coda 1.1", "Coda 1.2", "Coda 2.3", "Coda 2.4"]

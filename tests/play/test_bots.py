"""Seats that the stand-in plays."""


def answered(table):
    return [(move.player, move.key) for move in table.moves() if move.kind == "answer"]


def test_bots_alone_play_to_the_end(table):
    session = table.new()
    table.pipe(args=["job", "--bot", "Ana", "--bot", "driver"])
    assert session.status().over


def test_a_bot_leaves_a_shared_question_to_the_person_unless_invited(table):
    table.new()
    assert "/2 Bo's stand-in: Name the mark" in table.pipe(args=["job", "--bot", "Bo"])
    assert table.moves() == []
    table.pipe("/2", args=["job", "--bot", "Bo"])
    assert answered(table) == [("Bo", "mark")]


def test_a_bot_waits_while_a_person_could_cut_in(table):
    table.new("marked")
    out = table.pipe(args=["job", "--bot", "Ana"])
    assert "Waiting for Ana.\n  Lay the plan\n  1. Bo may: Walk away\n  Enter lets the" in out
    assert table.moves() == []
    table.pipe("", args=["job", "--bot", "Ana"])
    assert answered(table) == [("Ana", "plan")]


def test_a_bot_that_is_not_awaited_does_nothing(table):
    table.new("marked")
    table.pipe("/sheet", "", args=["job", "--bot", "Bo"])
    assert table.moves() == []


def test_a_bot_does_not_repeat_an_undone_move_until_it_is_told_to(table):
    session = table.new("shared")
    table.pipe("/undo", "/sheet", args=["job", "--bot", "Bo"])
    table.pipe(args=["job", "--bot", "Bo"])
    assert (answered(table), session.status().over) == ([], False)
    table.pipe("", args=["job", "--bot", "Bo"])
    assert answered(table) == [("Bo", "drive")]


def test_a_bot_does_not_move_at_a_paused_table(table):
    table.new("shared").pause()
    assert "\n! " not in table.pipe(args=["job", "--bot", "Bo"])
    assert answered(table) == []


def test_a_seat_named_bot_stays_a_bot_when_the_game_is_resumed(table):
    table.pipe("Ana", "BOT", "the plan", "", args=["heist", "--name", "job"])
    table.pipe("20000")
    assert table.store.open("job").status().over


def test_a_seat_is_given_to_the_stand_in_during_play(table):
    table.new("planned")
    assert table.pipe("/bot Bo", "/quit").endswith("play job\n")
    assert "Bo (Driver, the stand-in)" in " ".join(table.pipe("/sheet").split())
    table.pipe("/bot Bo")
    assert "the stand-in)" not in table.pipe("/sheet")

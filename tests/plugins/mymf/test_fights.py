import pytest

from tests.plugins.mymf.tables import (
    awaited,
    battlefield,
    block,
    conflict,
    fight,
    in_battle,
    in_flashback,
    leaders_turn,
    open_scene,
    option_ids,
    put,
    reply,
    resolve,
    rook_attacks_bishop,
    to_aftermath,
)
from turntale import Refused

T, D, O = "troops", "leader2", "leader1"  # noqa: E741
KINDS = ["pawn2a", "knight2a", "rook2a", "bishop2a", "queen2", "king2"]


def cast(event):
    return event["framer"], event["stipulator"], event["resolver"]


def kings_fight(**squares):
    play = battlefield(**{"king1": "d4", "king2": "e5"} | squares)
    leaders_turn(play)
    reply(play, "move", f"{play.state.squares['king1']} {play.state.squares['king2']}")
    return play


@pytest.mark.parametrize(
    ("d_picks", "o_picks", "flashback", "battle"),
    [
        ("stipulator", "framer", (T, D, O), (O, T, D)),
        ("stipulator", "stipulator", (T, D, O), (D, O, T)),
        ("resolver", "framer", (T, O, D), (O, D, T)),
        ("resolver", "resolver", (T, O, D), (D, T, O)),
    ],
)
def test_two_picks_settle_all_six_roles(d_picks, o_picks, flashback, battle):
    play = rook_attacks_bishop()
    play.answer(D, "role", d_picks)
    open_scene(play)
    play.answer(flashback[2], "end_scene", None)
    assert len(play.prompt("role").options) == 2
    play.answer(O, "role", o_picks)
    scenes = play.events("scene_cast")
    assert [(each["scene"], cast(each)) for each in scenes] == [
        ("flashback", flashback),
        ("battle", battle),
    ]


def test_framings_come_from_the_occupant_and_stipulations_from_the_mover():
    play = rook_attacks_bishop()
    reply(play, "role", "stipulator")
    assert option_ids(play.prompt("frame"), "framing") == ["contest", "rise", "rift", "own"]
    reply(play, "frame", {"framing": "rift", "about": "king2"})
    assert option_ids(play.prompt("stipulation", D)) == [
        "fight",
        "interruption",
        "last_words",
        "own",
    ]


def test_the_six_kinds_bring_36_different_cues():
    cues = set()
    for occupant in KINDS:
        play = battlefield(**{occupant: "c4", occupant.replace("2", "1"): "c3"})
        if occupant == "king2":
            leaders_turn(play)
        reply(play, "move", "c3 c4")
        reply(play, "role", "stipulator")
        cues |= {option.label for option in play.prompt("frame").fields[0].options[:-1]}
        reply(play, "frame", {"framing": "1", "about": "king1"})
        cues |= {option.label for option in play.prompt("stipulation").options[:-1]}
    assert len(cues) == 36


def test_the_view_shows_the_scene_its_truths_and_how_near_the_end_is():
    play = rook_attacks_bishop()
    reply(play, "role", "stipulator")
    reply(play, "frame", {"framing": "own", "about": "queen1"})
    play.answer(T, "own", "A wedding")
    reply(play, "stipulation", "own")
    play.answer(D, "own", "It rains")
    with pytest.raises(Refused, match="limit is 3"):
        play.answer(O, "tone", "Not at all well")
    play.answer(O, "tone", "Not well")
    scene = dict(block(play, "The scene").values)
    assert (scene["Framing"], scene["Stipulation"]) == ("A wedding", "It rains")
    assert scene["Tone"] == "Not well"
    assert "No Leader is removed" in scene["Always"]
    truths = {item.text: len(item.children) for item in block(play, "Truths in play").items}
    assert truths == {"Maren Voss": 5, "Edric Thole": 5, "Ilse": 3}
    assert (block(play, "All rooks").value, block(play, "All rooks").size) == (0, 4)


@pytest.mark.parametrize(("about", "runner"), [("king1", O), ("king2", D), ("rook2b", T)])
def test_a_scene_is_run_by_whoever_controls_its_subject(about, runner):
    play = rook_attacks_bishop()
    reply(play, "role", "stipulator")
    reply(play, "frame", {"framing": "1", "about": about})
    reply(play, "stipulation", "1")
    reply(play, "tone", "Sad")
    assert awaited(play) == [(runner, "scene")]


def test_a_leader_who_is_absent_from_a_flashback_plays_someone_else():
    play = rook_attacks_bishop()
    reply(play, "role", "stipulator")
    with pytest.raises(Refused, match="absent"):
        reply(play, "frame", {"framing": "1", "about": "king2", "absent": "king2"})
    reply(play, "frame", {"framing": "1", "about": "king1", "absent": "king2"})
    reply(play, "stipulation", "1")
    reply(play, "tone", "Sad")
    with pytest.raises(Refused, match="one of the two"):
        play.answer(D, "take_part", {})
    play.answer(D, "take_part", {"someone": "Edric's mother"})
    assert "Edric's mother" in dict(block(play, "The scene").values)["Cast"]


def test_a_leader_who_takes_a_part_in_a_battle_rolls_for_it():
    play = in_battle(rook_attacks_bishop())
    play.act(D, "take_part", {"character": "bishop2a"})
    with pytest.raises(Refused, match="already plays"):
        play.act(O, "take_part", {"character": "bishop2a"})
    conflict(play, "bishop2a", "rook1a")
    assert awaited(play) == [(D, "roll")]


@pytest.mark.parametrize(
    ("removed", "gone"),
    [("rook1a", ["rook1a"]), ("bishop2a", ["bishop2a"]), ("both", ["rook1a", "bishop2a"])],
)
def test_the_resolver_removes_one_piece_or_both_and_gives_either_a_truth(removed, gone):
    play = to_aftermath(rook_attacks_bishop())
    assert awaited(play) == [(D, "aftermath")]
    assert option_ids(play.prompt("aftermath"), "holder") == ["rook1a", "bishop2a"]
    resolve(play, removed=removed, holder="rook1a")
    assert [event["piece"] for event in play.events("piece_removed")] == gone
    assert play.events("truth_given")[-1]["holder"] == "rook1a"
    assert list(play.state.squares.values()).count("c4") == 2 - len(gone)


def test_a_fight_within_one_side_is_confirmed_first_and_the_other_leader_picks_second():
    play = battlefield(rook1a="c2", queen1="c4")
    reply(play, "move", "c2 c4")
    assert "traitor" in play.prompt("traitor").title
    reply(play, "traitor", "no")
    assert not play.events("piece_moved")
    reply(play, "move", "c2 c4")
    reply(play, "traitor", "yes")
    assert awaited(play) == [("leader1", "role")]
    reply(in_flashback(play), "end_scene", None)
    assert awaited(play) == [("leader2", "role")]


@pytest.mark.parametrize("king_attacks", [True, False])
def test_a_king_is_never_removed_so_its_opponent_always_is(king_attacks):
    play = battlefield(king1="c3", queen2="c4")
    if king_attacks:
        leaders_turn(play)
    reply(play, "move", "c3 c4" if king_attacks else "c4 c3")
    to_aftermath(play)
    with pytest.raises(Refused):
        resolve(play, removed="king1")
    resolve(play, holder="king1")
    assert play.events("piece_removed") == [{"piece": "queen2"}]
    assert len(play.state.truths_of("king1")) == 6


def test_two_kings_remove_nobody_and_part_with_the_resolver_first():
    play = kings_fight()
    fight(play)
    with pytest.raises(Refused, match="one square"):
        play.answer(D, "part", "e5 e3")
    play.answer(D, "part", "e5 e6")
    with pytest.raises(Refused, match="empty"):
        play.answer(O, "part", "e5 e6")
    play.answer(O, "part", "e5 d4")
    assert [move["how"] for move in play.events("piece_moved")] == ["move", "part", "part"]
    assert not play.events("piece_removed")
    assert awaited(play) == [(D, "move")]


def test_a_troops_resolver_says_which_king_parts_first():
    play = to_aftermath(kings_fight(), battle_role="stipulator")
    resolve(play)
    play.answer(T, "first_to_part", D)
    assert awaited(play) == [(D, "part")]


def test_a_cornered_king_with_no_free_square_stays():
    play = kings_fight(king1="b2", king2="a1", pawn1a="a2", pawn1b="b1")
    fight(play)
    play.answer(D, "part", "a1 b2")
    assert (play.state.squares["king1"], play.state.squares["king2"]) == ("a1", "b2")
    assert awaited(play) == [(D, "move")]


def test_two_kings_with_no_way_out_share_the_square_and_play_goes_on():
    play = kings_fight(king1="b2", king2="a1", pawn1a="a2", pawn1b="b1")
    put(play, "pawn1c", "b2")
    fight(play)
    play.answer(D, "move", "a1 b2")
    assert play.events("fight_began")[-1] == {
        "mover": "king2",
        "occupant": "pawn1c",
        "square": "b2",
    }


@pytest.mark.parametrize(("kind", "group"), [("pawn", "pawns1"), ("knight", "knights1")])
def test_a_truth_given_to_a_pawn_or_a_knight_holds_for_all_of_its_side(kind, group):
    play = battlefield(**{f"{kind}1a": "c3", f"{kind}1b": "h3", "pawn2a": "c4", "king2": "h4"})
    reply(play, "move", "c3 c4")
    fight(play, holder=group, truth="They never run.")
    leaders_turn(play, first="leader2")
    reply(play, "move", "h4 h3")
    conflict(in_battle(play), group, "pawns2")
    play.answer(T, "stand", "They never run.")
    assert play.events("conflict_decided") == [{"winner": 0, "by": "truth"}]


def test_one_turn_can_hold_three_fights():
    play = rook_attacks_bishop(king1="a1", pawn2a="a2", king2="j1", pawn1a="j2")
    fight(play)
    leaders_turn(play)
    play.answer(O, "move", "a1 a2")
    assert awaited(play) == [(D, "role")]
    fight(play)
    play.answer(D, "move", "j1 j2")
    assert (len(play.events("fight_began")), play.state.turn) == (3, 1)
    fight(play)
    assert (awaited(play), play.state.turn) == ([(T, "move")], 2)

"""The options that bring play closer to the book, or make it quicker."""

import pytest
from msgspec import UNSET

from tests.cli.runner import Cli
from tests.plugins.shooting_moon.playing import (
    S1,
    S2,
    B,
    begin,
    first_pool,
    gained,
    last,
    reach_climax,
    reach_responses,
    respond,
    roll,
    sentence,
    waiting,
)
from tests.plugins.shooting_moon.test_example import SCRIPT
from turntale.sessions import ALOUD, requests

TWIST = {"narration": "The Board calls in its debt.", "trait": "ruined"}
OWN = {"narration": "She sells the lens.", "trait": "penniless"}


def invoking_the_obstacle(**options):
    play = begin(options=options)
    first_pool(play, "loss")
    play.answer(S1, "second_pool", "obstacle")
    return play


def test_both_teammates_have_to_want_a_second_pool():
    play = invoking_the_obstacle()
    play.answer(B, "agree", False)
    play.answer(S2, "telling", None)
    assert waiting(play) == [(S2, "location")]


def test_a_headless_game_needs_both_teammates_to_agree_to_a_second_pool(tmp_path):
    cli = Cli(tmp_path / "store.db")
    players = ["--player=Ana", "--player=Bo", "--player=Cy"]
    cli.ok("new", "shooting_moon", "--name=rock", *players, "--setup=lighthouse", "--seed=1")
    # In the example, Ana loses her First Pool and then calls on her Conflict.
    before, calling, _ = SCRIPT.read_text("utf-8").partition("Ana: conflict\n")
    assert cli("run", "rock", stdin=before + calling).status == 0
    (asked,) = cli.ok("show", "rock")["prompts"]
    assert (asked["seat"], asked["key"]) == (B, "agree")
    (following,) = cli.ok("answer", "rock", "--as=Cy", "no")["prompts"]
    assert (following["seat"], following["key"]) == (S2, "telling")


@pytest.mark.parametrize("agrees", [True, False])
def test_a_suitor_cannot_put_a_trait_on_the_beloved_unasked(agrees):
    play = invoking_the_obstacle(consent="given")
    play.answer(S2, "twist", TWIST)
    play.answer(S1, "agree", False)
    play.answer(S1, "alternative", OWN)
    play.answer(B, "agree", agrees)
    assert ((B, "penniless", S1) in gained(play)) == agrees
    assert waiting(play) == [(S1, "roll") if agrees else (S2, "telling")]
    assert ("She sells the lens." in "".join(play.session.story())) == agrees


def test_a_hurdle_can_be_the_opponents_own_character():
    play = begin()
    play.answer(S1, "location", "world.1")
    play.answer(S2, "hurdle", {"element": S2, "narration": "She walks in.", "stake": "flustered"})
    assert "from “Isaude”" in sentence(play, "hurdle_raised")


@pytest.mark.parametrize(("finale", "winner"), [("pools", S1), ("successes", S2)])
def test_the_last_roll_can_count_fives_and_sixes(finale, winner):
    play = reach_climax(2, 2, options={"finale": finale})
    play.auto(until="roll")
    roll(play, [6, 1], [5, 5])
    assert last(play, "goals_decided")["winner"] == winner
    assert "house rule" not in sentence(play, "pools_compared")


def test_a_teammate_objects_to_presumed_consent_without_anyone_elses():
    play = begin(options={"consent": "given"})
    reach_responses(play)
    respond(play, S1, "beloved.1")
    session = play.session
    assert (len(play.state.scene.responses), session.status(S1).objection) == (1, UNSET)
    assert session.submit(requests.Undo(to=session.status(B).objection), B)
    assert waiting(play) == [(B, "agree")]
    session.say(S1, "Go on.")
    play.answer(B, "agree", False)
    assert play.state.scene.responses == []
    assert session.verify().rules.result == "passed"


def test_the_reply_to_a_move_includes_the_consent_that_it_presumes():
    play = begin(options={"consent": "given"})
    reach_responses(play)
    move = play.session.answer(S1, {"element": "beloved.1", "narration": "She holds."})
    reply = play.session.reply(move)
    assert (reply.move, reply.events[-1].name) == (move + 1, "response_given")


def test_a_suggestion_that_was_spoken_is_jotted_down_where_it_was_accepted():
    play = begin()
    reach_responses(play)
    move = play.session.answer(S1, {"element": "beloved.1", "narration": ALOUD})
    play.answer(B, "agree", True)
    play.session.amend(S1, f"w{move}.1", "She holds the door.")
    (told,) = (each for each in play.session.passages(since=move - 1) if each.kind == "prose")
    assert (told.move, told.text) == (move + 1, "She holds the door.")

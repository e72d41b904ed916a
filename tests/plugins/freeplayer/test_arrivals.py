from pathlib import Path

import pytest

from tests.cli.runner import Cli
from tests.plugins.freeplayer.table import at_status_quo, challenge
from tests.record.playing import PASSED, refused, results
from turntale.sessions import Store
from turntale.testing import Playtest

TEO = {"name": "Teo", "origin": "A drover", "purpose": "Go home"}


def keys(play, seat):
    return [prompt.key for prompt in play.prompts if prompt.seat == seat]


def test_a_newcomer_makes_a_character_between_challenges_and_then_challenges():
    play = Playtest("freeplayer", players=2, setup="salt_road")
    play.auto(until="bid")
    seat = play.join("Cy")
    assert keys(play, seat) == []
    play.auto(until="character")
    assert (keys(play, seat), play.state.challenge) == (["character"], None)
    play.answer(seat, "character", TEO)
    assert keys(play, seat) == ["challenge"]
    assert results(play.session) == PASSED


def test_the_host_is_awaited_once_the_last_restless_player_leaves():
    play = Playtest("freeplayer", players=3, setup="salt_road")
    play.answer("Bo", "challenge", None)
    play.leave("Cy")
    assert [each.key for each in play.prompts if not each.aside] == ["close"]


def test_neither_the_host_nor_a_challenger_can_leave():
    play = Playtest("freeplayer", players=3, setup="salt_road")
    play.answer("Bo", "challenge", {"goal": "Unchain the well", "plan": "By night"})
    for who, why in (("Ana", "needs its Host"), ("Bo", "is in a Challenge")):
        with refused("against_rules", why):
            play.leave(who)


def test_a_newcomer_joins_a_challenge_only_with_a_character():
    play = challenge(at_status_quo(players=2))
    seat = play.join("Cy")
    assert (keys(play, seat), "May still join" in play.prompt("scope").help) == ([], False)
    play.act(seat, "create_character", TEO)
    assert "May still join: Cy." in play.prompt("scope").help
    play.answer(seat, "join", True)
    assert results(play.session) == PASSED


def test_whoever_returns_in_time_may_join_and_is_named_only_while_they_are_there():
    play = at_status_quo()
    play.leave("Cy")
    challenge(play)
    assert "May still join" not in play.prompt("scope").help
    play.join("Cy")
    assert "May still join: Cy." in play.prompt("scope").help
    assert keys(play, "player2") == ["join"]


def test_what_the_scope_is_about_stays_the_same_as_players_come_and_join():
    play = challenge(at_status_quo())
    before = play.prompt("scope")
    play.join("Dee")
    play.answer("Cy", "join", True)
    assert (play.prompt("scope").title, play.prompt("scope").facts) == (before.title, before.facts)


@pytest.mark.parametrize("by", ["challenge", "restart", "skip", "leaving"])
def test_a_newcomer_who_is_interrupted_is_still_offered_the_same_form(by):
    play = at_status_quo()
    seat = play.join("Dee")
    asked = play.prompt("character")
    if by == "challenge":
        challenge(play)
    elif by == "leaving":
        play.leave("Dee")
        play.join("Dee")
    else:
        play.session.restart(skip=by == "skip")
    (action,) = play.session.status(seat).actions
    assert (action.title, action.prompt.fields) == (asked.title, asked.fields)
    assert keys(play, seat) == ([] if by == "challenge" else ["character"])


def test_someone_who_has_left_is_not_invited_to_play_the_scene(tmp_path):
    cli = Cli(tmp_path / "store.db")
    players = [f"--player={name}" for name in ("Ana", "Bo", "Cy")]
    cli.ok("new", "freeplayer", "--name=it", "--setup=salt_road", *players)
    cli.ok("leave", "it", "--as=Cy")
    for command in "show", "play":
        here, gone = (cli(command, "it", f"--as={name}", stdin="") for name in ("Bo", "Cy"))
        assert "what does Maren say or do?" in here.out + here.err
        assert "say or do?" not in gone.out + gone.err
        assert "Add to the story" not in gone.out


def test_a_challenge_that_a_newcomer_led_under_the_old_rules_plays_on():
    """1.1.0 exported it, after the Host had also edited some Momentum."""
    lines = Path(__file__).with_name("challenge_of_1.1.0.jsonl").read_text("utf-8").splitlines()
    session = Store(":memory:").import_archive(lines)
    assert session.status().problem is None
    session.answer("Ana", "The mule limps on.", prompt="recap")
    session.answer("Cy", "add", prompt="tone")
    assert results(session) == PASSED

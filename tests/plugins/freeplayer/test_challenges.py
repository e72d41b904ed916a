import pytest

from freeplayer import ContestResult, Side, Standing
from tests.plugins.freeplayer.table import (
    AIM,
    at_status_quo,
    challenge,
    contest,
    open_prompts,
    outcomes,
    shown,
    sum_up,
)
from turntale import HouseRule, Refused, hookimpl

STATUS_QUO = {("player1", "challenge"), ("player2", "challenge"), ("host", "close")}


def test_any_player_may_challenge_and_the_host_may_close():
    assert open_prompts(at_status_quo()) == STATUS_QUO


@pytest.mark.parametrize("last_words", ["And the well ran free.", {"aloud": True}])
def test_closing_the_story_ends_the_game(last_words):
    play = at_status_quo()
    play.answer("host", "close", last_words)
    assert play.over


def test_the_table_waits_only_for_the_scope_after_a_challenge():
    play = challenge(at_status_quo())
    assert [(p.seat, p.key) for p in play.prompts if not p.aside] == [("host", "scope")]
    assert {(p.seat, p.key) for p in play.prompts if p.aside} == {
        ("host", "verdict"),
        ("player2", "join"),
        ("player1", "withdraw"),
        ("player1", "power"),
    }


@pytest.mark.parametrize("scope", [1, 1000])
def test_a_scope_outside_2_to_999_is_refused(scope):
    with pytest.raises(Refused, match="2 to 999"):
        challenge(at_status_quo(), scope)


@pytest.mark.parametrize("bid", [0, 6])
def test_a_bid_outside_1_to_5_is_refused(bid):
    play = challenge(at_status_quo(), 6)
    play.answer("player1", "tone", "add")
    with pytest.raises(Refused, match="1 to 5"):
        play.answer("host", "bid", bid)


def test_a_challenge_sent_back_is_reworked_and_judged_again():
    play = challenge(at_status_quo())
    play.answer("host", "verdict", {"verdict": "rework", "why": "There is no lock"})
    assert open_prompts(play) == {("player1", "rework"), ("player1", "withdraw")}
    play.answer("player1", "rework", AIM | {"plan": "Saw through the chain"})
    assert "Saw through the chain" in shown(play)
    assert ("host", "scope") in open_prompts(play)


def test_a_rejected_challenge_changes_nothing():
    play = at_status_quo(season=True)
    before = shown(play)
    challenge(play).answer("host", "verdict", "reject")
    assert outcomes(play) == ["rejected"]
    assert shown(play) == before
    assert open_prompts(play) == STATUS_QUO


def test_a_conceded_challenge_is_summed_up_and_leaves_the_season_alone():
    play = challenge(at_status_quo(season=True))
    play.answer("host", "verdict", "concede")
    sum_up(play, "The chain was only rust")
    assert outcomes(play) == ["conceded"]
    assert "only rust" in shown(play)
    assert play.events("season_advanced") == []


def test_withdrawing_takes_a_cost_that_the_host_accepts():
    play = challenge(at_status_quo())
    play.answer("player1", "withdraw", "Nothing at all")
    play.answer("host", "accept_cost", False)
    assert outcomes(play) == []
    play.answer("player1", "withdraw", "Her good name")
    play.answer("host", "accept_cost", True)
    assert play.events("challenger_left") == [{"seat": "player1", "cost": "Her good name"}]
    assert outcomes(play) == ["withdrawn"]


def test_a_challenge_sent_back_can_be_withdrawn():
    play = challenge(at_status_quo())
    play.answer("host", "verdict", "rework")
    play.answer("player1", "withdraw", "A night's sleep")
    play.answer("host", "accept_cost", True)
    assert outcomes(play) == ["withdrawn"]


def test_a_total_on_the_scope_fails_after_its_momentum_is_told():
    play = challenge(at_status_quo(season=True), 6)
    assert contest(play, 3, 3, text="A guard wakes") == "host"
    assert outcomes(play) == ["failure"]
    assert "A guard wakes" in shown(play)
    assert play.events("season_advanced") == []


def test_momentum_follows_the_running_total_and_not_the_latest_bids():
    play = challenge(at_status_quo(), 18)
    assert contest(play, 1, 2) == "player1"
    assert contest(play, 1, 1) == "player1"
    assert contest(play, 1, 2) == "host"


def test_any_challenger_may_lead_a_contest_onto_the_shared_total():
    play = challenge(at_status_quo(players=4), 12, joined_by=["player3"])
    assert {p.seat for p in play.prompts if p.key == "tone"} == {"player1", "player3"}
    contest(play, 2, 2)
    assert contest(play, 2, 1, leader="player3") == "player3"
    assert [event["total"] for event in play.events("contest_resolved")] == [4, 7]


def test_once_every_player_is_content_the_host_is_awaited_but_anyone_may_still_challenge():
    play = at_status_quo()
    play.answer("player1", "challenge", None)
    assert [prompt.seat for prompt in play.prompts if not prompt.aside] == ["player2"]
    play.answer("player2", "challenge", None)
    assert [prompt.key for prompt in play.prompts if not prompt.aside] == ["close"]
    assert ("host", "scope") in open_prompts(challenge(play))


def test_a_skip_does_not_end_the_game():
    with pytest.raises(Refused):
        at_status_quo().answer("host", "close", None)


def test_nobody_gives_up_before_the_first_contest():
    assert open_prompts(challenge(at_status_quo(), 12)) == {("player1", "tone")}


def test_a_challenge_is_abandoned_only_when_all_have_given_up():
    play = challenge(at_status_quo(), 12, joined_by=["player2"])
    contest(play, 2, 1, text="A file, hidden in a loaf")
    play.answer("player1", "give_up", True)
    assert open_prompts(play) == {("player2", "tone"), ("player2", "give_up")}
    play.answer("player2", "give_up", True)
    sum_up(play)
    assert outcomes(play) == ["abandoned"]
    assert "hidden in a loaf" in shown(play)


def test_a_joint_failure_can_fall_on_one_challenger_alone():
    play = challenge(at_status_quo(), 6, joined_by=["player2"])
    contest(play, 5, 1)
    play.answer("host", "consequences", {"player2": "He is recognised"})
    assert play.events("failure_borne") == [{"seat": "player2", "consequence": "He is recognised"}]
    assert open_prompts(play) == {("host", "summary")}


def test_each_summary_replaces_the_status_quo_and_its_momentum():
    play = at_status_quo()
    for name in ("first", "second"):
        contest(challenge(play, 6), 4, 3, text=f"The {name} twist")
        sum_up(play, f"The {name} summary")
    assert play.read(play.state.status_quo) == "The second summary"
    assert "second twist" in shown(play)
    assert "first" not in shown(play)


def test_the_host_describes_the_status_quo_afresh_only_between_challenges():
    play = at_status_quo()
    play.act("host", "describe", "Night falls on the gate")
    assert "Night falls" in shown(play)
    with pytest.raises(Refused):
        challenge(play).act("host", "describe", "Dawn")


def test_the_host_edits_a_players_momentum_until_the_closing_summary():
    play = challenge(at_status_quo(host_edits=True), 6)
    contest(play, 4, 3, text="An army arrives")
    play.act("host", "edit_momentum", {"momentum": "An army", "text": "A scout arrives"})
    assert "A scout arrives" in shown(play)
    assert "army" not in shown(play)
    sum_up(play)
    with pytest.raises(Refused):
        play.act("host", "edit_momentum", {"momentum": "momentum1", "text": "Nobody comes"})


def test_the_host_cannot_edit_momentum_without_the_option():
    play = challenge(at_status_quo(), 12)
    contest(play, 4, 3)
    with pytest.raises(Refused):
        play.act("host", "edit_momentum", {"momentum": "momentum1", "text": "Nobody comes"})


@pytest.mark.parametrize("skip", [False, True])
def test_a_restart_sets_the_challenge_aside_and_keeps_its_momentum(skip):
    play = challenge(at_status_quo(), 12)
    contest(play, 2, 1, text="A friend inside")
    play.session.restart(skip=skip)
    assert open_prompts(play) == STATUS_QUO
    assert "A friend inside" in shown(play)
    contest(challenge(play, 12), 1, 1)
    assert play.events("contest_resolved")[-1]["total"] == 2


def test_a_house_rule_can_change_momentum_and_the_outcome():
    class Generous:
        @hookimpl
        def resolve_contest(self, total, bids):
            return ContestResult(total=total + 2 * bids.challenger, momentum=Side.CHALLENGER)

        @hookimpl
        def resolve_challenge(self, total, scope):
            return Standing.SUCCESS if total == scope else None

    rule = HouseRule(id="generous", game="freeplayer", title="Generous", hooks=Generous())
    play = challenge(at_status_quo(house_rules=[rule]), 6)
    assert contest(play, 3, 5) == "player1"
    assert outcomes(play) == ["success"]


@pytest.mark.parametrize("applies", [True, False])
def test_a_power_is_declared_with_the_challenge_before_any_scope(applies):
    play = at_status_quo()
    play.answer("player1", "challenge", AIM | {"power": "1"})
    assert open_prompts(play) == {("host", "power_applies")}
    play.answer("host", "power_applies", applies)
    assert outcomes(play) == ["power"] * applies


def test_the_host_is_shown_who_may_still_join():
    play = challenge(at_status_quo(4), joined_by=["player2"])
    names = {seat.id: seat.player for seat in play.session.status().seats}
    assert f"May still join: {names['player3']}." in play.prompt("scope").help


def test_the_host_begins_to_edit_momentum_in_mid_game():
    play = challenge(at_status_quo(), 12)
    contest(play, 2, 1)
    play.act("host", "begin_editing", True)
    play.act("host", "edit_momentum", {"momentum": "1", "text": "A smaller twist"})
    assert "A smaller twist" in shown(play)
    assert dict(play.prompt("tone").facts) | {"Goal": ""} == {
        "Goal": "",
        "Total": "3",
        "Scope": "12",
    }


def test_an_edit_meant_for_earlier_momentum_does_not_land_on_the_next_challenges():
    def offered(action):
        return next(
            each.prompt for each in play.session.status("host").actions if each.id == action
        )

    play = challenge(at_status_quo(host_edits=True), 6)
    assert offered("pattern").facts == offered("set_score").facts[:1] == [("Goal", AIM["goal"])]
    contest(play, 4, 3)
    earlier = offered("edit_momentum").fields[0].options[0].id
    sum_up(play)
    contest(challenge(play, 12), 2, 1)
    with pytest.raises(Refused, match="will not do"):
        play.act("host", "edit_momentum", {"momentum": earlier, "text": "Nobody comes"})

"""Making characters, their Powers, and their Journeys."""

import pytest

from tests.plugins.freeplayer.table import (
    at_status_quo,
    challenge,
    contest,
    open_prompts,
    outcomes,
    shown,
    sum_up,
)
from turntale import Refused
from turntale.testing import Playtest

SHEET = {"name": "Wren", "origin": "A lighthouse", "purpose": "Reach the mainland"}
STEP = {"character": "player1", "achievement": "The well is open"}
CHAPTER = {"origin": "Warden of the road", "purpose": "Find the road's end"}


def at_first_character(*entries, **options):
    play = Playtest("freeplayer", players=2, options=options)
    for entry in (*entries, None):
        play.answer("host", "lists", entry)
    return play


def suggested(play):
    return {f.key: f.suggestions for f in play.prompt("character").fields if f.suggestions}


def test_the_hosts_lists_are_suggested_and_free_text_is_allowed_too():
    play = at_first_character({"origin": "Smuggler", "power": "Fog"}, {"origin": "Pilot, retired"})
    assert suggested(play) == {"origin": ["Smuggler", "Pilot, retired"], "power": ["Fog"]}
    play.answer("player1", "character", SHEET)
    assert "A lighthouse" in shown(play)


def test_an_entry_of_a_list_can_be_amended_or_struck():
    play = at_first_character({"origin": "Smugler"}, {"origin": "Something cruel"})
    misspelt, cruel = [words.id for entry in play.session.log() for words in entry.words]
    play.session.amend("host", misspelt, "Smuggler")
    play.session.strike(cruel)
    assert suggested(play)["origin"][0] == "Smuggler"
    assert "cruel" not in "".join([*play.session.export(), shown(play), *suggested(play)["origin"]])


def test_a_sheet_shows_a_faction_and_the_descriptors_of_all_three_traits():
    play = at_first_character()
    described = {f"{key}_descriptors": f"like {key}" for key in ("origin", "purpose", "power")}
    play.answer("player1", "character", SHEET | described | {"power": "Beacon", "faction": True})
    for text in ("lighthouse (like origin)", "(like purpose)", "Beacon (like power)", "a faction"):
        assert text in shown(play)


def test_descriptors_without_their_power_are_refused():
    with pytest.raises(Refused, match="no Power"):
        at_first_character().answer("player1", "character", SHEET | {"power_descriptors": "bright"})


def test_a_player_whose_turn_was_skipped_makes_a_character_later():
    play = at_first_character()
    play.session.restart(skip=True)
    play.answer("host", "status_quo", "Fog, for a month now")
    challenge(play, 6).act("player1", "create_character", SHEET)
    assert "Wren" in shown(play)


def test_play_cannot_begin_behind_the_back_of_a_player_who_is_making_a_character():
    play = at_first_character()
    with pytest.raises(Refused):
        play.act("host", "describe", "Fog, for a month now")
    with pytest.raises(Refused):
        play.act("player1", "create_character", SHEET)


def test_without_powers_none_is_asked_for_or_offered():
    fields = at_first_character(powers=False).prompt("character").fields
    assert not [field.key for field in fields if "power" in field.key]
    assert ("player1", "power") not in open_prompts(challenge(at_status_quo(powers=False)))


def spend_power(play, applies=True):
    challenge(play).answer("player1", "power", "Call the sandstorm")
    play.answer("host", "power_applies", applies)


def test_a_power_succeeds_with_no_scope_contest_or_season():
    play = at_status_quo(season=True)
    spend_power(play)
    assert outcomes(play) == ["power"]
    assert open_prompts(play) == {("host", "summary")}
    assert play.events("scope_set") == play.events("season_advanced") == []


def test_a_power_that_does_not_apply_is_not_spent():
    play = at_status_quo()
    spend_power(play, applies=False)
    assert {("host", "scope"), ("player1", "power")} <= open_prompts(play)


def test_a_power_cannot_be_spent_once_the_scope_is_set():
    assert ("player1", "power") not in open_prompts(challenge(at_status_quo(), 6))


def test_a_power_stays_spent_until_the_host_records_its_recharge():
    play = at_status_quo()
    spend_power(play)
    sum_up(play)
    assert ("player1", "power") not in open_prompts(challenge(play))
    play.act("host", "recharge", {"power": "power1", "cost": "Three days alone on the flats"})
    assert ("player1", "power") in open_prompts(play)
    assert play.events("power_recharged")[0]["cost"] == "Three days alone on the flats"


def test_only_the_host_advances_a_character_and_may_reward_them():
    play = at_status_quo()
    with pytest.raises(Refused):
        play.act("player1", "advance", STEP)
    play.act("host", "advance", STEP | {"power": "Read the dunes", "benefit": "A mule"})
    assert play.state.characters["player1"].step == 1
    assert "A mule" in shown(play)
    assert len(challenge(play).prompt("power").options) == 2


def test_a_momentum_step_uses_up_momentum_from_the_latest_challenge():
    play = at_status_quo()
    for step in (1, 2):
        play.act("host", "condition", {"character": "player1", "step": step, "by_momentum": True})
    contest(challenge(play, 12), 1, 1)
    with pytest.raises(Refused, match="only by use of Momentum"):
        play.act("host", "advance", STEP)
    contest(play, 2, 1)
    play.act("host", "advance", STEP)
    with pytest.raises(Refused, match="Step 2"):
        play.act("host", "advance", STEP)


def test_a_condition_shows_on_the_sheet_until_it_is_lifted():
    play = at_status_quo()
    step = {"character": "player1", "step": 3}
    play.act("host", "condition", step | {"terms": "Face the old captain"})
    assert "old captain" in shown(play)
    play.act("host", "condition", step)
    assert "old captain" not in shown(play)


def test_the_sixth_step_opens_a_new_chapter_and_powers_are_kept():
    play = at_status_quo()
    for _ in range(6):
        assert ("player1", "challenge") in open_prompts(play)
        play.act("host", "advance", STEP)
    assert open_prompts(play) == {("player1", "new_chapter")}
    play.answer("player1", "new_chapter", CHAPTER)
    character = play.state.characters["player1"]
    assert (character.chapter, character.step) == (2, 0)
    assert play.read(character.origin.name) == "Warden of the road"
    assert ("player1", "power") in open_prompts(challenge(play))


def test_a_purpose_reached_during_a_challenge_waits_for_its_summary():
    play = challenge(at_status_quo(), 6)
    for _ in range(6):
        play.act("host", "advance", STEP)
    with pytest.raises(Refused):
        play.act("host", "advance", STEP)
    contest(play, 4, 3)
    sum_up(play)
    assert open_prompts(play) == {("player1", "new_chapter")}


def test_a_new_chapter_that_is_put_off_is_asked_for_again():
    play = at_status_quo()
    play.act("host", "set_step", {"character": "player1", "step": 6}, reason="Long played")
    play.answer("player1", "new_chapter", None)
    challenge(play).answer("host", "verdict", "reject")
    assert open_prompts(play) == {("player1", "new_chapter")}

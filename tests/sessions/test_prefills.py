"""A question that is asked again starts from the answer that it had."""

import pytest

from turntale.sessions import Store, requests

NAMES = ["Ana", "Bo", "Cy"]
AIM = {"goal": "Free the mules", "plan": "At night."}


@pytest.fixture
def store():
    return Store(":memory:")


@pytest.fixture
def camp(store):
    return store.new("freeplayer", NAMES, setup="salt_road")


def starts_from(session, who, key, viewer=None):
    prompts = session.status(viewer or who).prompts
    (prompt,) = (each for each in prompts if (each.seat, each.key) == (session.seat(who), key))
    return {field.key: field.prefill for field in prompt.fields[:2]} or prompt.prefill


def test_an_undone_answer_comes_back_to_its_own_seat(camp):
    camp.answer("Bo", AIM)
    camp.undo()
    assert starts_from(camp, "Bo", "challenge") == AIM
    assert starts_from(camp, "Cy", "challenge") == dict.fromkeys(AIM)


def test_a_struck_text_does_not_come_back(camp):
    move = camp.answer("Bo", AIM)
    camp.undo()
    camp.strike(f"w{move}.2")
    assert starts_from(camp, "Bo", "challenge") == AIM | {"plan": None}


def test_an_undone_sealed_answer_comes_back_to_nobody_else(camp):
    camp.answer("Bo", AIM)
    camp.answer("Ana", 3, prompt="scope")
    camp.answer("Bo", "add", prompt="tone")
    camp.answer("Bo", 4, prompt="bid")
    camp.undo()
    assert starts_from(camp, "Bo", "bid") == 4
    assert starts_from(camp, "Bo", "bid", viewer="Ana") is None


def test_a_challenge_is_reworked_from_what_it_was(camp):
    camp.answer("Bo", AIM)
    camp.answer("Ana", {"verdict": "rework"}, prompt="verdict")
    assert starts_from(camp, "Bo", "rework") == AIM


def test_a_proposal_that_is_voted_down_is_told_and_given_back(store):
    session = store.new("shooting_moon", NAMES)
    session.answer("Bo", "A hotel on the moon")
    no = session.answer("Cy", False)
    (notice,) = session.passages(since=no - 1)
    assert (notice.topic, "A hotel on the moon" in notice.text) == ("no", True)
    assert starts_from(session, "Bo", "setting") == "A hotel on the moon"
    assert starts_from(session, "Cy", "setting") is None


def test_whoever_agrees_to_the_beloveds_name_is_shown_the_description(store):
    session = store.new("shooting_moon", NAMES[:2], seed=1)
    while "name for the Beloved" not in session.status().prompts[0].title:
        session.auto(session.status().prompts[0].seat)
    session.answer("Ana", {"name": "Isaude", "description": "Tall, and owed money."})
    assert "Tall, and owed money." in session.status("Bo").prompts[0].title


def test_a_prompt_says_which_id_it_opened_with(store):
    session = store.new("shooting_moon", NAMES, setup="lighthouse")
    (first,) = session.status().prompts
    session.act("Cy", "add_to_world", {"word": "the weather station"})
    (changed,) = session.status().prompts
    session.auto(first.seat)
    session.undo()
    (reopened,) = store.open(session.name).status().prompts
    assert len({first.id, changed.id, reopened.id}) == 3
    assert changed.first_id == reopened.first_id == first.id


@pytest.mark.parametrize("end", ["lapse", "decline"])
def test_a_ruling_that_is_not_made_can_be_asked_for_again(camp, end):
    ruling = next(each for each in camp.status("Bo").actions if each.ruling)
    value = {
        f.key: f.options[0].id if f.options else f.min or "Because" for f in ruling.prompt.fields
    }
    camp.submit(requests.Act(action=ruling.id, value=value), "Bo")
    if end == "lapse":
        camp.answer("Cy", None)
    else:
        camp.submit(requests.Consent(id=camp.consent_request().id, answer="decline"), "Cy")
    told = camp.consent_request("Bo")
    assert (told.open, told.action, end in told.text) == (False, ruling.id, True)
    assert camp.consent_request("Cy") is None
    again = next(each for each in camp.status("Bo").actions if each.id == ruling.id)
    assert {field.key: field.prefill for field in again.prompt.fields} == value


def test_a_request_outlasts_a_correction_and_is_told_of_a_strike(camp):
    move = camp.answer("Bo", AIM)
    camp.submit(requests.Undo(), "Cy")
    camp.amend("Bo", f"w{move}.1", "Free the camels")
    camp.pause()
    camp.resume()
    assert camp.consent_request("Ana").open
    camp.strike(f"w{move}.1")
    assert "has lapsed" in camp.consent_request("Cy").text

"""Channels, and who may narrate, talk, whisper and give consent."""

import pytest

from tests.cli.runner import Cli
from tests.pictures import picture
from tests.roles import hamlet
from turntale.sessions import Refused, requests


def heard(session, seat):
    return [(p.author, p.channel, p.text) for p in session.passages(seat) if p.kind == "talk"]


def test_a_channel_is_heard_by_those_who_are_in_it(session):
    session.say("ana", "The miller?", channel="pack")
    assert heard(session, "bo") == [("Ana", "The pack", "The miller?")]
    assert heard(session, "cy") == heard(session, None) == []
    assert "miller" not in "".join(session.story("bo"))
    assert [each.id for each in session.status("bo").channels] == ["pack"]
    assert not session.status("cy").channels


def test_a_seats_next_player_hears_its_channel_only_from_then_on(session):
    session.say("ana", "Before.", channel="pack")
    session.make(requests.Handover(seat="bo", player="Zed"))
    session.say("ana", "After.", channel="pack")
    assert [text for *_, text in heard(session, "bo")] == ["After."]


@pytest.mark.parametrize(
    ("seat", "how", "code"),
    [
        ("cy", {"channel": "pack"}, "not_allowed"),
        ("ana", {"channel": "pak"}, "unknown_channel"),
        ("ana", {"channel": ""}, "unknown_channel"),
        ("ana", {"channel": "pack", "to": ["cy"]}, "wrong_usage"),
    ],
)
def test_words_for_a_channel_are_never_said_elsewhere(session, seat, how, code):
    with pytest.raises(Refused) as refusal:
        session.say(seat, "The miller?", **how)
    assert (refusal.value.code, session.move) == (code, 1)


@pytest.mark.parametrize("how", [{}, {"ooc": True}, {"to": ["cy"]}])
def test_a_channels_command_is_not_taken_for_prose(session, how):
    with pytest.raises(Refused, match="looks meant for “The pack”"):
        session.say("ana", "/Pack The miller?", **how)


def test_only_its_writer_amends_a_line_of_a_channel_and_any_listener_can_strike_it(session):
    session.say("ana", "The miller?", channel="pack")
    with pytest.raises(Refused, match="Only its writer"):
        session.amend("bo", "w2.1", "The baker?")
    session.submit(requests.Strike(words="w2.1", yes=True), "bo")
    assert heard(session, "ana") == []


def test_a_channel_is_a_command_in_a_script_and_a_flag_of_say(session, tmp_path):
    cli = Cli(tmp_path / "store.db", hamlet.catalog())
    assert "say --channel pack" in cli("show", "moor", "--as", "Ana").out
    cli.ok("say", "moor", "The miller?", "--channel", "The Pack", "--as", "Ana")
    script = cli("run", "moor", "-", stdin="Bo: /pack No: the baker.\nBo: Eli\n")
    assert script.status == 0
    assert not {"Bo", "baker."} & set(script.out.partition("Hamlet:")[0].split())
    assert [text for *_, text in heard(session, "ana")] == ["The miller?", "No: the baker."]


@pytest.mark.parametrize(
    "blurted",
    [
        requests.Say(text="Ana is the wolf."),
        requests.Say(text="Ana is the wolf.", ooc=True),
        requests.Say(text="Ana is the wolf.", to=["dee"]),
        requests.Amend(words="w5.1", text="Ana is the wolf."),
        requests.Edit(epilogue="Ana is the wolf."),
        requests.Undo(reason="Ana is the wolf."),
        requests.Portrait(text="Ana is the wolf.", picture=picture()),
    ],
    ids=lambda request: type(request).__name__,
)
def test_the_dead_cannot_speak_by_any_door(day, blurted):
    day.say("dee", "Poor Eli.")
    with pytest.raises(Refused, match=r"does not let Eli .* You are dead\.") as refusal:
        day.submit(blurted, "eli")
    assert (refusal.value.code, day.move, day.consent_request()) == ("not_allowed", 5, None)


def test_the_dead_can_still_take_care(day):
    day.say("dee", "Something ugly.")
    for request in requests.Line(text="Spiders"), requests.Strike(words="w5.1", yes=True):
        assert day.submit(request, "eli")
    day.submit(requests.Pause(), "eli")
    day.submit(requests.Say(text="I need a moment.", ooc=True), "eli")
    day.submit(requests.Resume(), "eli")
    assert not day.status("eli").rights.talk


def test_the_dead_can_ask_but_cannot_give_consent(day):
    day.submit(requests.Undo(request="back"), "dee")
    assert (day.consent_request("eli").barred, day.consent_request("ana").is_put_to("ana")) == (
        True,
        True,
    )
    for answer in "allow", "decline":
        with pytest.raises(Refused, match="does not let Eli answer a request"):
            day.submit(requests.Consent(id="back", answer=answer), "eli")
    day.submit(requests.Consent(id="back", answer="withdraw"), "dee")
    day.submit(requests.Undo(request="again"), "eli")
    assert day.submit(requests.Consent(id="again"), "dee")
    assert not day.status("eli").rights


def test_everyone_writes_again_once_the_game_is_over(day):
    while not day.status().over:
        day.play_on()
    assert day.say("eli", "I knew it.")
    assert not day.status("eli").rights.consent

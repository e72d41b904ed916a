"""Making sheets in few entries, secrets, and minor characters."""

import pytest

from tests.cli.runner import Cli
from tests.record.playing import PASSED, everything_shown, refused, results
from turntale.sessions import Refused, Store, requests
from turntale.testing import Playtest


@pytest.fixture
def play():
    play = Playtest("freeform", ["Mo", "Ana", "Bo"])
    play.act("Ana", "character", "Vex")
    return play


def numbers(view):
    """Map each sheet's title, or "" for the table, to its counters and clocks."""
    sheets = {"": view} | {each.title: each.blocks for each in view if hasattr(each, "blocks")}
    found = {
        title: {each.title: each.value for each in blocks if hasattr(each, "value")}
        for title, blocks in sheets.items()
    }
    return {title: values for title, values in found.items() if values}


THREE_SHEETS = """\
Ana: /character Vex: a pilot who never sleeps
Ana: /counter Cool 2, Hard -1, Hot 0, Sharp +1, Weird 0
Ana: /clock Vex: Harm 6
Ana: /list Vex: Gear, Debts
Bo: /character Okoro like Vex
Bo: /set Cool = 1, Hard = 2, Hot = -1, Sharp = 0, Weird = 1
Cy: /character Wren like Vex
Cy: /set Cool = -1, Hard = 0, Hot = 1, Sharp = 1, Weird = 2
"""


@pytest.mark.parametrize("command", ["run", "play"])
def test_three_sheets_take_eight_entries(tmp_path, command):
    cli = Cli(tmp_path / "store.db")
    cli.ok("new", "freeform", "--name=it", "--player=Ana", "--player=Bo", "--player=Cy")
    assert cli(command, "it", *["-"] * (command == "run"), stdin=THREE_SHEETS).status == 0
    with Store(cli.db) as store:
        status = store.open("it").status()
    assert status.move - 1 == len(THREE_SHEETS.splitlines()) == 8
    assert {name: [*values.values()] for name, values in numbers(status.view).items()} == {
        "Vex": [2, -1, 0, 1, 0, 0],
        "Okoro": [1, 2, -1, 0, 1, 0],
        "Wren": [-1, 0, 1, 1, 2, 0],
    }
    assert [each.title for each in status.view[2].blocks[-3:]] == ["Harm", "Gear", "Debts"]


@pytest.mark.parametrize(
    ("by", "typed", "made"),
    [
        ("Ana", "Cool 2, Hard -1", {"Vex": {"Cool": 2, "Hard": -1}}),
        ("Ana", "Cool: +2; Hard=\u22121", {"Vex": {"Cool": 2, "Hard": -1}}),
        ("Ana", {"name": "Cool+2, Hard"}, {"Vex": {"Cool": 2, "Hard": 0}}),
        ("Ana", "Supplies", {"": {"Supplies": 0}}),
        ("Ana", '"Room 101"', {"": {"Room 101": 0}}),
        ("Ana", {"name": "Act 2", "number": 3}, {"": {"Act 2": 3}}),
        ("Mo", "Gold 1,000", {"": {"Gold": 1000}}),
        ("Mo", "Vex: Luck 3", {"Vex": {"Luck": 3}}),
        ("Mo", "Act 1: Dawn", {"": {"Act 1: Dawn": 0}}),
    ],
)
def test_counters_are_typed_in_a_line(play, by, typed, made):
    play.act(by, "counter", typed)
    assert numbers(play.view()) == made


def test_a_stat_is_never_doubled_and_a_missing_comma_is_noticed(play):
    play.act("Ana", "counter", "Cool 2")
    play.act("Ana", "counter", "cool 3, Hard 1")
    assert numbers(play.view()) == {"Vex": {"Cool": 3, "Hard": 1}}
    with refused("ambiguous", "two numbers"):
        play.act("Ana", "counter", "Hot 2 Weird -1")


def test_several_changes_are_one_move_and_all_or_nothing(play):
    play.act("Ana", "counter", "Cool 2, Hard -1")
    play.act("Bo", "character", "Okoro like Vex")
    play.act("Mo", "clock", "Alarm 4")
    play.set("Bo", "Vex: Cool +1, Hard +2, Alarm +1")
    after = {"": {"Alarm": 1}, "Vex": {"Cool": 3, "Hard": 1}, "Okoro": {"Cool": 0, "Hard": 0}}
    assert numbers(play.view()) == after
    both = play.session.move
    for code, typed in [
        ("invalid_value", "Cool = 5, Alarm = 9"),
        ("unknown_entry", "Cool = 5, Luck = 1"),
        ("invalid_value", "Cool = 5, cool = 6"),
        ("ambiguous", "Cool 2, Hard -1"),
    ]:
        with refused(code):
            play.set("Ana", typed)
    assert numbers(play.view()) == after
    play.set("Ana", "About = tall, thin, and tired, Hard = 4")
    assert play.view()[0].blocks[1].values == [("About", "tall, thin, and tired")]
    with refused("depended_on"):
        play.session.undo(only=both)
    play.session.undo()
    play.set("Ana", "Cool", add=1)
    play.session.undo(only=both)
    assert numbers(play.view())["Vex"] == {"Cool": 3, "Hard": -1}
    assert results(play.session) == PASSED


SECRETS = [
    ("note", {"name": "Zanzibar", "text": "Quixote", "secret": "yes"}),
    ("clock", {"name": "Zanzibar", "number": 7, "secret": "yes"}),
    ("counter", {"name": "Zanzibar", "sheet": "Vex", "secret": "yes"}),
    ("list", {"name": "Zanzibar", "secret": True}),
    ("character", {"name": "Zanzibar", "text": "Quixote", "secret": "yes"}),
    ("secret_note", "Zanzibar: Quixote"),
    ("secret_counter", "Zanzibar 3"),
    ("secret_npc", "Zanzibar: Quixote"),
]


def to_others(play):
    """All that Ana and an onlooker are shown, but for what differs between any two sessions."""
    session = play.session
    statuses = [session.status(who) for who in ("Ana", None)]
    log = [(e.text, e.key, e.value, e.events, e.words) for e in session.log("Ana")]
    return [(each.view, each.actions, each.seats) for each in statuses], log


def test_others_cannot_tell_one_secret_from_another():
    seen = []
    for action, value in SECRETS:
        play = Playtest("freeform", ["Mo", "Ana", "Bo"])
        play.act("Ana", "character", "Vex")
        play.act("Mo", action, value)
        seen.append(to_others(play))
        play.act("Mo", "remove", "Zanzibar")
        seen[-1] += to_others(play)
    assert seen == [seen[0]] * len(SECRETS)


@pytest.mark.parametrize(("action", "value"), SECRETS)
def test_a_secret_is_its_keepers_until_it_is_revealed(play, action, value):
    play.act("Mo", action, value)
    assert "Zanzibar" in str(play.view("Mo"))
    assert not {"Zanzibar", "Quixote"} & set(everything_shown(play.session, "Ana").split('"'))
    with refused("not_available"):
        play.act("Ana", "reveal", "Zanzibar")
    play.act("Mo", "reveal", "Zanz")
    assert play.view("Mo") == play.view("Ana")
    assert "Zanzibar" in str(play.view("Ana"))
    assert "[hidden]" not in everything_shown(play.session, "Ana")
    play.session.undo(force=True)
    assert "Zanzibar" not in str(play.view("Ana"))
    assert results(play.session) == PASSED


def test_what_is_done_to_a_secret_character_is_secret_too(play):
    play.act("Mo", "secret_npc", "The Harbourmaster")
    play.act("Mo", "counter", "Harbourmaster: Guile 3")
    play.act("Mo", "list", "Harbourmaster: Bribes")
    play.set("Mo", "Bribes", add="a first draft")
    play.set("Mo", "Bribes", remove="first draft")
    play.set("Mo", "Bribes", add="a brass eel")
    play.act("Mo", "secret_roll", "Harbourmaster: 2d6+Guile")
    with refused("invalid_value"):
        play.act("Mo", "roll", "Harbourmaster: 2d6+Guile")
    with refused("invalid_value", "apart"):
        play.set("Mo", "Guile = 2, Vex: About = tall")
    seen = everything_shown(play.session, "Ana")
    assert [word for word in ("Harbour", "Guile", "Bribes", "eel") if word in seen] == []
    play.act("Mo", "reveal", "Harbourmaster")
    assert numbers(play.view("Ana")) == {"The Harbourmaster": {"Guile": 3}}
    assert "a brass eel" in (seen := everything_shown(play.session, "Ana"))
    assert "first draft" not in seen


def test_a_secret_outlasts_the_character_that_it_is_about(play):
    play.act("Mo", "secret_clock", "Vex: Curse 4")
    play.act("Bo", "remove", "Vex")
    play.act("Mo", "reveal", "Curse")
    assert numbers(play.view()) == {"": {"Curse": 0}}


def test_a_keeper_of_secrets_can_still_reveal_sealed_answers(play):
    play.act("Mo", "secret_note", "Plan")
    play.act("Mo", "ask", "Well?")
    with refused("invalid_value", "Plan"):
        play.act("Mo", "reveal")
    play.act("Mo", "reveal", "answers")
    assert play.state.ballot is None


def test_a_minor_character_is_anyones_to_voice_and_no_protagonist(play):
    play.act("Bo", "gm", "Mo")
    play.act("Mo", "character", "Porter Dunn")
    play.act("Bo", "npc", "Mrs Vex")
    play.session.say("Ana", "Tickets.", voice="porter dunn")
    story = "".join(play.session.story())
    assert story.startswith("# Vex\n")
    assert "- Mo, Game master\n" in story
    assert "**Porter Dunn (Ana):** Tickets." in story
    with refused("name_taken", "Ana's character"):
        play.act("Bo", "npc", "Vex")
    play.act("Ana", "npc", "Vex")
    play.act("Bo", "character", "Porter Dunn")
    assert "".join(play.session.story()).startswith("# Porter Dunn\n")


def test_a_voice_is_remembered_until_it_is_undone_or_struck(play):
    def voices():
        return [name for seat in play.session.status().seats for name in seat.voices]

    said = play.session.say("Mo", "Tickets.", voice="Porter Dunn")
    play.session.say("Bo", "Halt.", voice="A guard")
    assert voices() == ["Porter Dunn", "A guard"]
    play.session.undo()
    play.session.make(requests.Say(as_="Ana", text="Again.", voice="PORTER DUNN"))
    assert voices() == ["Porter Dunn"]
    play.session.strike(f"w{said}.2")
    assert voices() == []
    assert "Dunn" not in "".join(play.session.story())


@pytest.mark.parametrize("command", ["run", "play"])
def test_a_remembered_name_and_a_colon_is_that_characters_line(tmp_path, command):
    cli = Cli(tmp_path / "store.db")
    cli.ok("new", "freeform", "--name=it", "--player=Mo", "--player=Ana")
    lines = "Mo as Porter Dunn: Tickets.\nPorter Dunn: He drops the whistle.\nDunn: No\n"
    assert cli(command, "it", *["-"] * (command == "run"), stdin=lines).status == 0
    assert cli("story", "it").out.count("**Porter Dunn (Mo):**") == 3


@pytest.mark.parametrize(
    ("action", "typed"),
    [
        ("note", "Bomb: under the tanker secret=yes"),
        ("clock", "Flood 6 secret"),
        ("clock", "secret Poisoned well 6"),
        ("note", "plan: flood the town at midnight"),
        ("counter", "Heat 3"),
        ("npc", "sable"),
        ("clock", "Sabel: Revenge 4"),
    ],
)
def test_what_was_surely_meant_to_be_secret_is_not_made_in_the_open(play, action, typed):
    play.act("Mo", "secret_note", "Plan: flood the town")
    play.act("Mo", "secret_counter", "Heat 1")
    play.act("Mo", "secret_npc", "Sable")
    with pytest.raises(Refused, match=r"secret|No character is called"):
        play.act("Mo", action, typed)


@pytest.mark.parametrize(
    ("action", "typed"), [("clock", "alarm +1"), ("list", "Alarm"), ("note", "Alarm: It rings.")]
)
def test_a_name_that_is_on_a_sheet_makes_no_twin(play, action, typed):
    play.act("Mo", "clock", "Alarm 4")
    with refused("against_rules", "Alarm is there already"):
        play.act("Mo", action, typed)

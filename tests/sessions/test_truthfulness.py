"""The record says who really wrote and rolled, and tells each thing once."""

from functools import partial

import pytest

from tests.cli.runner import Cli
from tests.rules.tiny import note, tiny
from turntale import Confirm, Narration, Text
from turntale._basics.notation import read_throws
from turntale.sessions import Store, requests
from turntale.testing import Playtest


def story(session, **how):
    return "".join(session.book(**how).markdown())


def test_what_the_stand_in_writes_and_rolls_is_the_stand_ins():
    play = Playtest("shooting_moon", 2, dice="manual")
    play.auto()
    passages = list(play.session.passages())
    assert {each.author for each in passages} == {None, "The stand-in"}
    assert {(p.roll.player, p.roll.manual) for p in passages if p.roll} == {("The stand-in", False)}
    told = story(play.session, detail="mechanics")
    assert "by the stand-in" in told
    assert not any(each in told for each in ("by Ana", "by Bo", "by hand", "Ana gives"))
    assert "by hand" not in play.session.verify().dice.message


def test_a_ready_made_opening_is_nobodys():
    session = Playtest("shooting_moon", 3, setup="lighthouse").session
    told = [text for e in session.log(since=1) for text in (e.text, *(x.text for x in e.events))]
    assert any(each.startswith("The setup gives the Beloved the Attribute") for each in told)
    assert [each for each in told if each.startswith(("Ana ", "Bo ", "Cy "))] == []


@pytest.mark.parametrize("seed", [["--seed=1"], []])
@pytest.mark.parametrize("command", ["show", "log", "verify"])
def test_a_chosen_seed_is_said_aloud(tmp_path, command, seed):
    cli = Cli(tmp_path / "store.db")
    cli.ok("new", "freeform", "--name=camp", "--player=Ana", *seed)
    assert ("can foresee" in " ".join(cli(command, "camp").out.split())) == bool(seed)


def letter_game(sentence, **kind):
    async def write(table):
        letter = await table.ask("a", Narration("letter", "Write", **kind), private=True)
        note(table, letter, to=())

    async def wait(table):
        await table.ask("b", Narration("wait", "Time passes"))

    async def read(table):
        await table.ask("b", Confirm("open", "Open it"))
        table.reveal(letter := table.state.notes[0])
        if sentence:
            table.tell(sentence.format(letter))

    play = Playtest(tiny(write, wait, read))
    play.answer("a", "letter", "Forgive me.")
    play.answer("b", "wait", "Winter comes.")
    assert "Forgive" not in story(play.session)
    play.answer("b", "open", True)
    return play.session


@pytest.mark.parametrize("sentence", ["", "{}", "It reads: {}"])
@pytest.mark.parametrize("proposal", [False, True])
@pytest.mark.parametrize("signed", [True, False])
def test_a_private_narration_is_told_once_where_it_is_revealed(sentence, proposal, signed):
    session = letter_game(sentence, proposal=proposal, signed=signed)
    for seat in None, "a":
        passages = session.book(seat, detail="prose").passages()
        found = [(each.move, each.author) for each in passages if "Forgive" in each.text]
        is_told = bool(sentence) or not proposal
        assert found == [(4, "Ana" if signed or seat else None)] * is_told


@pytest.fixture
def named():
    """Its lines e2.1 and e2.2 are the referee's. The first quotes w2.1, in bookkeeping."""

    async def naming(table):
        name = await table.ask("a", Text("name", "Name the ship"))
        table.tell(f"The {name} sails.", mechanic=True)
        table.tell("The tide turns.")
        await table.ask("a", Confirm("end", "End"))

    play = Playtest(tiny(naming))
    play.answer("a", "name", "Slur")
    return play.session


def reword(session, passage, text):
    session.make(requests.Edit(as_="b", reword=passage, text=text))


@pytest.mark.parametrize(
    ("passage", "text", "stays"),
    [
        ("e2.1", "The S-l-u-r sets sail.", False),
        ("e2.2", "The tide turns against the SLUR.", False),
        ("e2.2", "The tide slurps.", True),
    ],
)
def test_a_strike_destroys_the_rewordings_that_may_repeat_its_text(named, passage, text, stays):
    reword(named, passage, text)
    named.strike("w2.1")
    assert (text in "".join(named.export())) == stays
    assert named.verify().chain.result == "passed"


def test_a_rewording_of_a_struck_line_outlasts_later_strikes(named):
    named.strike("w2.1")
    reword(named, "e2.1", "A nameless ship sails.")
    named.strike(f"w{named.veil('Drowning')}.1")
    named.strike("w2.1")
    assert "A nameless ship sails." in story(named, detail="mechanics")


def test_a_scene_with_a_roll_that_the_last_release_half_read_plays_on(monkeypatch):
    store = Store(":memory:")
    session = store.new("freeform", ["Ana"], name="camp")
    with monkeypatch.context() as old:
        old.setattr("turntale._game.prompts.rolls.read_throws", partial(read_throws, stored=True))
        session.act("Ana", "roll", "2d20k, d66kl")
    assert store.open("camp").status().problem is None
    assert session.verify().rules.result == "passed"


def test_lifting_a_veil_leaves_the_edits_that_name_its_topic(named):
    reword(named, "e2.2", "Spiders pour from the hold.")
    named.strike(f"w{named.veil('Spiders')}.1")
    assert "Spiders pour" in story(named)


def visions():
    async def see(table):
        note(table, (await table.sealed("a", Narration("vision", "Yours?")))["a"], to=())

    async def recall(table):
        await table.ask("b", Confirm("recall", "Recall it"))
        table.tell(f"It was foretold: {table.state.notes[0]}")

    play = Playtest(tiny(see, recall))
    play.answer("a", "vision", "Dave of Elm Road drowns")
    play.answer("b", "recall", True)
    return play.session


def test_a_sealed_narration_that_a_later_turn_quotes_is_told_once():
    told = [(each.move, each.author) for each in visions().passages() if "Dave" in each.text]
    assert told == [(3, "Ana")]


def test_a_title_that_holds_a_revealed_text_is_struck_with_it():
    session = visions()
    session.make(requests.Edit(as_="b", title="How Dave of Elm Road Drowns"))
    session.strike("w2.1")
    assert "Dave" not in "".join(session.export())

"""Two tables differ in who has which role. Eli, a villager at both, must be told just the same."""

import re
from contextlib import suppress

import msgspec
import pytest
from msgspec.structs import replace

import turntale as tt
from tests.cli.runner import Cli
from tests.roles import hamlet
from tests.roles.hamlet import NAMES, seed_for
from turntale._history.addresses import Recipient
from turntale._notify.messages import message_for
from turntale.sessions import Catalog, Fault, Refused, Store, requests
from turntale.testing import Playtest

CASTS = ("ana", "bo", "cy"), ("cy", "dee", "ana")


class World:
    def __init__(self, folder, cast, **settings):
        self.wolf, self.other_wolf, self.seer = cast
        self.now, self.notices = 1_800_000_000, []
        folder.mkdir()
        catalog = Catalog([hamlet.GAME, self], installed=False)
        self.store = Store(folder / "t.db", catalog=catalog, clock=lambda: self.now)
        self.session = self.store.new(
            "hamlet", NAMES, name="moor", seed=seed_for(*cast), **settings
        )
        self.cli = Cli(folder / "t.db", hamlet.catalog())

    @tt.hookimpl
    def turntale_move_stored(self, notice):
        self.notices.append(notice)

    def told(self):
        """Return all that Eli and an onlooker can read, or be refused, without its hashes."""
        session, told = self.session, [self.notices, self.store.sessions()]
        for seat in "eli", None:
            told += [session.status(seat, news=True, since=1), session.consent_request(seat)]
            told += [session.reply(session.move, seat), session.diff(seat), session.rolls(seat)]
            told += [*session.log(seat), *session.passages(seat), *session.story(seat)]
            told += [*session.search("e", seat), *session.search("", seat, undone=True)]
            told.append(self.cli("show", "moor", *(["--as", seat] if seat else [])).out)
        told += [self.cli(command, "moor").out for command in ("log", "recap")]
        told.append(self.cli("sessions").out)
        probes = [requests.Bot(seat=name, once=True) for name in NAMES[:4]]
        probes += [requests.Handover(seat=name, player="Zed") for name in NAMES[:4]]
        ids = ["eat", "where", "1.1", "1.5001", "1.5101", "1.5201", "1.5301"]
        probes += [requests.Answer(prompt=id_, value="1", expect=1) for id_ in ids]
        probes += [requests.Answer(prompt=id_, value="1") for id_ in ids]
        probes.append(requests.Amend(words="w8.1", text="Mine", expect=8))
        for probe in probes:
            with pytest.raises(Refused) as refusal:
                session.submit(probe, "eli")
            told.append(refusal.value.message)
        text = msgspec.json.format(msgspec.json.encode(told).decode())
        return re.sub(r'"hash": "\w+"|\S+/t\.db', "", text)

    def later(self, seconds):
        self.now += seconds
        return self.session.tick()


def a_night(world):
    session, wolf = world.session, world.wolf
    yield session.say(wolf, "Dee looks stringy.", channel="pack")
    yield session.amend(wolf, "w2.1", "Eli looks stringy.")
    yield session.act(world.other_wolf, "prowl", "yes")
    yield session.answer(world.other_wolf, "By the mill", prompt="where")
    yield session.make(requests.Set(as_=wolf, name="Bones", value=3))
    yield session.make(requests.Edit(as_=wolf, hide="You are a wolf"))
    yield session.answer(world.seer, "Wet footprints.")
    yield session.answer(wolf, "eli")
    yield session.submit(requests.Undo(request="back"), wolf)
    yield session.submit(requests.Consent(id="back"), "eli")
    yield session.submit(requests.Redo(request="on"), wolf)
    yield session.submit(requests.Consent(id="on"), "eli")
    yield session.answer(world.other_wolf, "eli")
    yield session.amend(world.seer, "w8.1", "Dry footprints.")
    yield session.make(requests.Handover(seat="bo", player="Zed"))
    yield session.undo(to=1, force=True)


def a_slow_night(world):
    yield world.session.answer(world.wolf, "eli")
    assert world.later(400)
    yield
    assert world.later(400)
    yield


def a_restart(world):
    yield world.session.act(world.wolf, "prowl", "yes")
    yield world.session.restart()


@pytest.mark.parametrize("script", [a_night, a_slow_night, a_restart])
def test_a_villager_is_told_the_same_whoever_has_the_roles(script, tmp_path):
    one, other = (World(tmp_path / cast[0], cast, pace=300) for cast in CASTS)
    assert one.told() == other.told()
    for _ in zip(script(one), script(other), strict=True):
        assert one.told() == other.told()
    assert one.session.verify().rules.result == "passed"


def test_a_seat_cannot_tell_from_its_own_prompt_who_else_is_asked(tmp_path):
    casts = ("ana", "bo", "cy"), ("dee", "eli", "cy")
    one, other = (World(tmp_path / cast[0], cast).session for cast in casts)
    assert one.status("cy").prompts == other.status("cy").prompts
    for session in one, other:
        session.answer("cy", "Fog.")
        session.undo()
    assert [(each.id, each.unseen) for each in one.status("cy").prompts] == [("3.5201", True)]
    assert one.status("cy").prompts == other.status("cy").prompts


def test_others_see_only_what_the_game_says(day):
    assert [each.text for each in day.passages("dee") if each.kind != "heading"] == [
        "Night falls.",
        "A secret is shown to everyone.",
        "Wet footprints.",
        "Eli is dead.",
    ]
    assert {each.author for each in day.passages("dee")} == {None}
    assert [(e.kind, e.seat, e.key) for e in day.log("dee", since=1)] == [
        ("unseen", None, None)
    ] * 3
    assert [e.kind for e in day.log("ana", since=1)] == ["answer", "unseen", "unseen"]
    assert [e.seat for e in day.log(owner=True, since=1)] == ["ana", "bo", "cy"]


def test_nobody_learns_who_amends_an_unsigned_text(session):
    session.auto("cy")
    session.answer("ana", "eli")
    session.answer("bo", "eli")
    session.amend("cy", "w2.1", "Dry footprints.")
    for seat in "dee", "cy":
        (dream,) = (each for each in session.passages(seat) if each.text == "Dry footprints.")
        assert (dream.author, dream.amended_by) == (None, [])
    with pytest.raises(Refused, match="Only its writer"):
        session.make(requests.Amend(as_="dee", words="w2.1", text="Mine", expect=4))


def test_a_notification_does_not_name_whoever_is_awaited_unseen(session):
    state = session._writer.state()
    address = Recipient(session=1, seat="ana", holding="ana@0", url="", sending=["turn"])
    assert message_for(address, state)[1] == "Play goes on unseen. Look whether you are asked."


def test_a_seat_that_is_asked_unseen_is_woken_and_reminded(tmp_path):
    world = World(tmp_path / "w", CASTS[0], pace=300)
    assert world.session.wait("ana", timeout=0)
    assert not world.session.wait("eli", timeout=0)
    (reminder,) = world.later(400)
    (entry,) = world.session.log(owner=True, since=reminder - 1)
    assert entry.text == "The table is still waiting for Ana and Bo and Cy."
    assert not any(seat.overdue for seat in world.session.status("ana").seats)


def test_an_answer_that_comes_too_late_does_not_land_on_the_days_question(tmp_path):
    world = World(tmp_path / "w", CASTS[0])
    world.later(700)
    with pytest.raises(Refused, match="time ran out"):
        world.session.answer("ana", "yes")


def test_changed_rules_do_not_say_whose_unseen_move_no_longer_replays(session, tmp_path):
    async def night(table):
        table.tell("Night falls.")
        await table.unseen(table.ask("ana", tt.Confirm("howl", "Howl")))

    session.answer("bo", "eli")
    changed = replace(hamlet.GAME, phases=[tt.Phase(hamlet.deal), tt.Phase(night)])
    with Store(tmp_path / "store.db", catalog=Catalog([changed])) as store:
        status = store.open("moor").status("eli")
    assert "at move 2, what happened unseen has changed." in status.problem.message
    assert status.prompts == []
    with Store(tmp_path / "store.db", catalog=Catalog(installed=False)) as store:
        moor = store.open("moor")
        assert (moor.status("eli").prompts, len(moor.status("ana").prompts)) == ([], 1)


def test_an_archive_keeps_what_was_unseen(day):
    with Store(":memory:", catalog=hamlet.catalog()) as store:
        copy = store.import_archive(day.export())
        assert list(copy.log("dee")) == list(day.log("dee"))


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"hidden_roles": False}, "channels or unseen actions needs hidden_roles=True"),
        ({"hidden_roles": False, "channels": (), "actions": ()}, "needs hidden_roles=True"),
        ({"actions": [tt.Ruling("r", "R", tt.Confirm("r", "R"), unseen=True)]}, "cannot be unseen"),
        ({"channels": [tt.Channel("pack", "Pack", ["ana"])]}, "must be a function of the state"),
    ],
)
def test_a_game_that_could_not_keep_its_roles_hidden_is_refused(changes, why):
    with pytest.raises(Fault, match=why):
        Playtest(replace(hamlet.GAME, **changes))


def test_sealed_answers_cannot_be_unseen():
    async def vote(table):
        with suppress(Refused):
            await table.unseen(table.sealed(["ana"], tt.YesNo("vote", "Well?")))

    with pytest.raises(Fault, match="sealed answers are shown to all"):
        Playtest(replace(hamlet.GAME, phases=[tt.Phase(vote)]))

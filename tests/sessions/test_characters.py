"""Characters' names: no two players share one, and a search finds a session by them."""

import pytest
from msgspec.structs import replace

import turntale as tt
from tests.cli.runner import Cli
from turntale.sessions import Catalog, Refused, Store, requests

NAME = tt.Text("name", "Their name?")
PLAYERS = ["Ana", "Bo", "Cy"]


class Role(tt.Model):
    name: tt.Words = tt.Words("")


class Play(tt.State):
    roles: dict[str, Role] = {seat: Role() for seat in "abc"}


class Named(tt.Event[Play], name="named"):
    seat: str
    name: tt.Words

    def apply(self, state):
        state.roles[self.seat].name = self.name


def rename(table, seat, name):
    table.record(Named(seat=seat, name=name))


async def in_turn(table):
    for seat in "ab":
        rename(table, seat, await table.ask(seat, NAME))
    name = await table.ask("c", NAME)
    await table.ask("c", tt.Confirm("sure", "Sure?"))
    rename(table, "c", name)
    for seat, name in (await table.sealed(["a", "b"], NAME)).items():
        rename(table, seat, name)
    await table.ask("a", tt.Confirm("end", "End?"))


def view(state, viewer):
    return [
        tt.Fields(seat, [("Name", role.name)], edit={"Name": tt.Editable(role, "name", by=[seat])})
        for seat, role in state.roles.items()
    ]


GAME = tt.Game(
    id="play",
    title="A Play",
    state=Play,
    seats={"a": "A", "b": "B", "c": "C"},
    min_players=2,
    drop_in=tt.DropIn(),
    phases=[tt.Phase(in_turn)],
    view=view,
    actions=[
        tt.Action("rename", "Rename", NAME, rename),
        tt.Action("disguise", "Disguise", NAME, rename, private=True),
        tt.Ruling("recast", "Recast", NAME, rename),
    ],
    setups=[tt.Setup("twins", "Twins", lambda state: [(seat, "name", "Kira") for seat in "ab"])],
    stand_in=lambda state, seat, prompt, random: "Kira" if prompt.key == "name" else None,
    characters=lambda state, seat: [name] if (name := state.roles[seat].name) else [],
)


@pytest.fixture(params=["sqlite"])
def store(request, tmp_path):
    db = request.getfixturevalue("postgres_url") if request.param == "postgres" else tmp_path / "db"
    with Store(db, catalog=Catalog([GAME])) as store:
        yield store


@pytest.fixture
def session(store):
    session = store.new("play", PLAYERS, name="first")
    session.answer("Ana", "Kira")
    return session


def cast(session):
    return [name for seat in session.status().seats for name in seat.characters]


def found(store, words):
    return [each.session for each in store.sessions(search=words)]


@pytest.mark.parametrize(
    "request_",
    [
        requests.Answer(value="KIRA "),
        requests.Act(action="rename", value="kira"),
        requests.Act(action="recast", value={"name": "Kira"}, reason="Why not?"),
        requests.Set(name="b: Name", value="Kira"),
        requests.Amend(words="Tobias", text="Kira"),
    ],
)
def test_no_move_gives_a_character_the_name_of_another_players(session, request_):
    head = session.act("Bo", "rename", "Tobias")
    with pytest.raises(Refused, match=r"^Ana already has a character called Kira\. Choose") as why:
        session.submit(request_, "Bo")
    assert (why.value.code, session.move, session.consent_request()) == ("name_taken", head, None)
    session.answer("Bo", "Kira Vale")
    assert cast(session) == ["Kira", "Kira Vale"]


def test_a_name_is_kept_for_a_player_who_has_left_and_freed_by_a_change(session):
    session.make(requests.Leave(as_="Ana"))
    with pytest.raises(Refused, match="Ana already"):
        session.act("Bo", "rename", "Kira")
    session.amend("Bo", "Kira", "Kyra")
    session.act("Bo", "rename", "Kira")
    assert cast(session) == ["Kira"]


def test_a_name_that_the_rules_record_later_can_be_amended(session):
    session.answer("Bo", "Tobias")
    move = session.answer("Cy", "Tobias")
    with pytest.raises(Refused, match="Amend the new name"):
        session.answer("Cy", True)
    session.amend("Cy", f"w{move}.1", "Wren")
    session.answer("Cy", True)
    assert cast(session) == ["Kira", "Tobias", "Wren"]


def test_a_secret_name_causes_no_refusal_and_is_not_found(store, session):
    session.answer("Bo", "Tobias")
    session.act("Cy", "disguise", "Moth")
    assert found(store, "moth") == []
    session.act("Bo", "rename", "Moth")
    session.answer("Cy", "Wren")
    session.answer("Cy", True)
    for player in "Ana", "Bo":
        session.answer(player, "Sealed")
    assert cast(session) == ["Sealed", "Sealed", "Wren"]


def test_a_setup_and_the_stand_in_may_repeat_a_name_and_play_goes_on(store):
    session = store.new("play", PLAYERS, setup="twins")
    session.auto("Cy")
    session.auto("Cy")
    session.act("Bo", "rename", "Kira")
    assert cast(session) == ["Kira"] * 3
    session.act("Bo", "rename", "Tobias")
    assert cast(session) == ["Kira", "Tobias", "Kira"]


def test_a_session_from_before_names_were_compared_plays_on(tmp_path):
    with Store(tmp_path / "db", catalog=Catalog([replace(GAME, characters=None)])) as store:
        session = store.new("play", PLAYERS, name="old")
        for player in "Ana", "Bo":
            session.answer(player, "Kira")
    with Store(tmp_path / "db", catalog=Catalog([GAME])) as store:
        store.open("old").answer("Cy", "Wren")
        assert found(store, "kira") == ["old"]


@pytest.mark.parametrize("store", ["sqlite", "postgres"], indirect=True)
def test_a_search_follows_every_change_of_a_name(store, session):
    store.new("play", PLAYERS, name="second")
    assert (found(store, "ana KIRA"), found(store, "ana")) == (["first"], ["second", "first"])
    session.answer("Bo", "Tobias 100%")
    assert (found(store, "100%"), found(store, "1%0")) == (["first"], [])
    assert found(store, "ana \0") == found(store, "ana \udcff") == []
    store.fork("first", "fork")
    session.undo()
    assert found(store, "tobias") == ["fork"]
    session.amend("Ana", "Kira", "Kyra")
    assert (found(store, "kira"), found(store, "kyra")) == (["fork"], ["first"])
    session.handover("Cy", "Dee")
    assert found(store, "dee") == ["first"]
    session.strike("w2.1")
    assert not any(name in "".join(store.backup()).lower() for name in ("kira", "kyra"))
    assert found(store, "kira") == []


def test_a_refusal_names_no_ids_and_the_command_line_adds_those_to_type(tmp_path):
    async def both(table):
        await table.first((["a"], tt.Text("key_1", "Who?")), (["a"], tt.Text("key_2", "Why?")))

    action = tt.Action("key_3", "Wave", tt.Confirm("key_4", "Wave?"), seats=["a"])
    cli = Cli(tmp_path / "db", Catalog([replace(GAME, phases=[tt.Phase(both)], actions=[action])]))
    cli.ok("new", "play", "--name=p", "--player=Ana", "--player=Bo")
    tries = ("answer", "x", "--as=Ana"), ("answer", "x", "--as=Bo"), ("act", "wave", "--as=Bo")
    assert [cli.error(verb, "p", *rest)["message"] for verb, *rest in tries] == [
        "Ana has several questions open: “Who?”, “Why?”. Choose one.",
        "Nothing is asked of Bo now. Waiting for: Ana.",
        "“Wave” is not for Bo. It is for: Ana.",
    ]
    assert "Name it as the prompt: key_1, key_2." in cli("answer", "p", "x", "--as=Ana").err


def test_a_listing_has_the_characters_without_the_game(store, session):
    cli = Cli(store.path, Catalog([]))
    (listed,) = cli.ok("sessions", "--search=kira")["sessions"]
    assert listed["seats"][0]["characters"] == ["Kira"]
    assert "Kira" in cli("sessions").out
    assert "No session has those words" in cli("sessions", "--search=tobias").out


def test_of_two_names_given_together_the_one_just_typed_is_refused():
    session = Store(":memory:").new("mymf", ["Ana", "Bo", "Cy"])
    while (asked := session.status().prompts[0]).key != "leader":
        session.auto(asked.seat, prompt=asked.id)
    leader = {field.key: "Kira" for field in asked.fields}
    session.answer("Ana", leader)
    with pytest.raises(Refused, match=r"Ana already has a character called Kira\. Choose"):
        session.answer("Bo", leader)

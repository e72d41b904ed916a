"""A game's `recommended` options reach every new session, and none that is stored."""

import pytest
from msgspec.structs import replace

import turntale as tt
from tests.cli.runner import Cli
from turntale.sessions import Catalog, Store
from turntale.testing import Playtest, check, simulate


class Wake(tt.State):
    toasts: int = 1
    singing: bool = False


class Sang(tt.Event[Wake], name="sang"):
    def apply(self, wake):
        pass


async def toast(table):
    await table.ask("host", tt.Narration("toast", "Raise a toast"))
    if table.state.singing:
        table.record(Sang())


WITHOUT_OPTIONS = tt.Game(
    id="wake", title="Wake", state=Wake, seats={"host": "Host"}, phases=[tt.Phase(toast)]
)
WITHOUT_ADVICE = replace(
    WITHOUT_OPTIONS,
    options=[tt.Number("toasts", "How many toasts?", 1, 9), tt.YesNo("singing", "Any singing?")],
)
GAME = replace(WITHOUT_ADVICE, recommended={"singing": "yes"}, at_one_keyboard={"toasts": 9})
USUAL = {"toasts": 1, "singing": True}


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "store.db", Catalog([GAME]))


def test_a_store_an_invitation_and_a_playtest_start_what_is_recommended():
    with Store(":memory:", catalog=Catalog([GAME])) as store:
        invitation = store.new_invitation("wake")
        invitation.join("Ana")
        sessions = store.new("wake", ["Ana"]), invitation.start(), Playtest(GAME).session
        assert [session.status().options for session in sessions] == [USUAL] * 3


def test_a_simulation_plays_what_is_recommended():
    assert simulate(GAME, games=2).events["sang"] == 2
    assert simulate(WITHOUT_ADVICE, games=2).events["sang"] == 0


@pytest.mark.filterwarnings("ignore:Not checked")
def test_the_first_game_of_a_check_plays_what_is_recommended():
    async def silent_toast(table):
        await toast(table)
        assert not table.state.singing, "no singing here"

    phases = [tt.Phase(silent_toast)]
    check(replace(WITHOUT_ADVICE, phases=phases), games=1)
    with pytest.raises(AssertionError, match="no singing here"):
        check(replace(GAME, phases=phases), games=1)


def test_new_starts_what_rules_gives_as_the_default_unless_it_is_told_otherwise(cli):
    described = {
        each["prompt"]["key"]: each["default"] for each in cli.ok("rules", "wake")["options"]
    }
    assert described == cli.ok("new", "wake", "--player=Ana")["options"] == USUAL
    assert not cli.ok("new", "wake", "--player=Ana", "--option=singing=no")["options"]["singing"]


@pytest.mark.parametrize("earlier", [WITHOUT_ADVICE, WITHOUT_OPTIONS], ids=["advice", "option"])
def test_a_session_from_before_the_advice_or_the_option_keeps_its_rules(cli, earlier):
    new = "new", "wake", "--player=Ana", "--request=once"
    began = Cli(cli.db, Catalog([earlier])).ok(*new)
    again = cli.ok(*new)
    assert (again["session"], again["hash"]) == (began["session"], began["hash"])

    cli.ok("fork", began["session"], "copy")
    for name in began["session"], "copy":
        ended = cli.ok("answer", name, "--as=Ana", "To absent friends.")
        assert [event["name"] for event in ended["events"]] == ["game_ended"]

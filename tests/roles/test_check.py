"""`plugin check` changes who has which role, and finds each way of giving one away."""

import pytest
from msgspec.structs import replace

import turntale as tt
from tests.roles import hamlet
from tests.roles.hamlet import GAME, anyone
from turntale.testing import check

pytestmark = pytest.mark.filterwarnings("ignore:Not checked")


def with_night(*phases):
    return replace(GAME, phases=[tt.Phase(hamlet.deal), *phases, tt.Phase(hamlet.day)])


async def asked_privately(table):
    await table.together(table.state.wolves, anyone("eat", table.state), private=True)


async def one_by_one(table, seat):
    await table.unseen(table.ask(seat, anyone("eat", table.state)))


async def named_afterwards(table):
    await table.unseen(table.ask(table.state.seer, tt.Confirm("peer", "Peer")))
    table.tell(f"A candle burns at {tt.player(table.state.seer)}'s window.")


def roster(state, viewer):
    marks = [(tt.player(seat), "wolf" * (seat in state.wolves)) for seat in state.seats]
    return [tt.Sheet("The village", [tt.Fields("Roles", marks)])]


LEAKS = {
    "The list of who is asked shows everyone .* `table.unseen`": with_night(
        tt.Phase(asked_privately)
    ),
    "Everyone sees that it is the turn of": replace(
        GAME,
        phases=[
            tt.Phase(hamlet.deal),
            tt.Phase(hamlet.day),
            tt.Phase(one_by_one, each=lambda state: state.wolves),
        ],
    ),
    "The sentence of the event 'told' shows everyone": with_night(tt.Phase(named_afterwards)),
    "Taking a private action shows everyone .* unseen=True": replace(
        GAME, actions=[replace(GAME.actions[0], unseen=False, private=True)]
    ),
    "Using a right .* shows everyone": replace(
        GAME, rights=lambda state, seat: tt.Rights(talk=seat in state.wolves)
    ),
    "Hearing who speaks in a channel shows": replace(
        GAME, channels=[tt.Channel("pack", "Pack", lambda state: [*state.wolves, state.seer])]
    ),
    "The view shows everyone 'wolf' in the block 'The village: Roles: <": replace(
        GAME, view=roster
    ),
}


@pytest.mark.parametrize("finding", LEAKS)
def test_a_role_that_is_given_away_is_found(finding):
    with pytest.raises(AssertionError, match=f"secret: {finding}"):
        check(LEAKS[finding], games=4)


def test_a_game_that_keeps_its_roles_passes():
    check(GAME, games=8)


def test_rights_that_fail_are_found_with_their_line():
    broken = replace(GAME, rights=lambda state, seat: tt.Rights(talk=state.asleep))
    with pytest.raises(AssertionError, match=r"test_check.py:\d+\): .* no attribute 'asleep'"):
        check(broken, games=1)

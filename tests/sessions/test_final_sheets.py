"""How each block reads on the sheets that end a story."""

import pytest

import turntale as tt
from turntale.testing import Playtest


async def wait(table):
    await table.ask("one", tt.Confirm("end", "End it"))


TOKENS = [tt.Token("a1", "K", "Maren"), *(tt.Token(at, "p", "a pawn", 1) for at in ("a2", "b2"))]


@pytest.mark.parametrize(
    ("block", "lines"),
    [
        (tt.Fields("", [("Vow", ""), ("Name", "Ilse")]), ["**Name:** Ilse"]),
        (tt.Track("Loot", 3, 12, "so far"), ["**Loot:** 3 of 12 (so far)"]),
        (tt.Track("Loot", 3, 12, tally=True), ["**Loot:** 3"]),
        (tt.Track("Year", 0, 4, ring=True, marks=[(1, "Fall")]), ["**Year:** step 1 of 4"]),
        (tt.Track("Year", 2, 4, ring=True, marks=[(1, "Fall")]), ["**Year:** Fall (step 3 of 4)"]),
        (tt.Web("", ["inn", "well", "road"], [(0, 1)]), ["inn → well", "road"]),
        (
            tt.Grid("", 2, 2, TOKENS, ["Crown"]),
            ["**Crown:** Maren on a1", "**Pieces:** a pawn on a2, b2"],
        ),
    ],
)
def test_a_block_reads_as_a_list(block, lines):
    game = tt.Game(
        id="still",
        title="Still",
        state=tt.State,
        seats={"one": "One"},
        phases=[tt.Phase(wait)],
        view=lambda state, viewer: [block],
    )
    sheets = "".join(Playtest(game).session.story()).partition("## The sheets\n\n")[2]
    assert sheets.splitlines() == [f"- {line}" for line in lines]

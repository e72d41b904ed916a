"""What the terminal shows of statuses, blocks and the log."""

import io

import pytest
from msgspec.structs import replace
from rich.cells import cell_len
from rich.console import Console

import turntale as tt
from turntale._terminal.drawing.log import draw_entry
from turntale._terminal.drawing.page import Page
from turntale._terminal.drawing.status import draw_status
from turntale.sessions import Store


def drawn(draw, *args, width=80, encoding="utf-8", plain=False, **kwargs):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    console = Console(file=file, force_terminal=True, color_system=None, width=width)
    draw(Page(console, plain=plain), *args, **kwargs)
    file.seek(0)
    return file.read()


def with_view(table, *blocks, **kwargs):
    status = table.new().status()
    status.view = list(blocks)
    return drawn(draw_status, status, **kwargs)


BOARD = tt.Grid(
    "Field",
    3,
    2,
    [
        tt.Token("a1", "K", "Maren", 0),
        tt.Token("c2", "p", "a pawn", 1),
        tt.Token("c2", "Q", "Ilse"),
    ],
    ["Crown", "Rebels"],
)


def test_a_board_has_a1_at_the_bottom_left_and_its_key_beside_it(table):
    rows = [" 2  ·  · pQ    Crown", " 1  K  ·  ·    K Maren", "    a  b  c    Q Ilse"]
    assert "".join(f"  {row}\n" for row in rows) in with_view(table, BOARD)


@pytest.mark.parametrize(
    ("plain", "lines"),
    [
        (False, ["2  · *· pQ*", "1  K  ·  · ", "* Last move: b2 to c2"]),
        (True, ["  Last move: b2 to c2"]),
    ],
)
def test_a_board_marks_its_last_move(table, plain, lines):
    out = with_view(table, replace(BOARD, last_move=tt.Step("b2", "c2")), plain=plain)
    assert [line for line in lines if line not in out] == []


def test_a_plain_page_has_the_board_and_the_tracks_in_words(table):
    out = with_view(table, BOARD, tt.Track("Loot", 3, 12, "so far"), plain=True)
    assert "  Crown:\n    Maren on a1\n    Ilse on c2\n  Rebels:\n    a pawn on c2\n" in out
    assert "Loot: 3 of 12 - so far" in out
    assert out.isascii()


def test_a_terminal_without_unicode_gets_words(table):
    out = with_view(table, BOARD, tt.Fields("", [("Name", "Zoë")]), encoding="ascii")
    assert "Maren on a1" in out
    assert "Name: Zo?" in out


@pytest.mark.parametrize(
    ("block", "line"),
    [
        (tt.Track("Total", 5, 3), "Total  ■■■ 5 of 3"),
        (
            tt.Track("Year", 1, 4, ring=True, marks=[(2, "Fall")]),
            "Year  ·●◇· step 2 of 4\n  Fall at 3",
        ),
        (
            tt.Items("", [tt.Item("bold", "by Bo", True, [tt.Item("rash")])]),
            "× bold (crossed out; by Bo)\n  • rash",
        ),
        (tt.Web("", ["inn", "well", "road"], [(0, 1)]), "• inn → well\n• road"),
    ],
)
def test_each_kind_of_block_is_drawn(table, block, line):
    assert f"\n{line}\n" in with_view(table, block)


@pytest.mark.parametrize("game", ["freeplayer", "mymf", "shooting_moon"])
@pytest.mark.parametrize("width", [40, 80])
def test_a_game_fits_the_terminal(games, game, width):
    setup = next(iter(games.game(game).setups))
    session = Store(":memory:", catalog=games).new(game, ["Ana", "波", "Cy"], setup=setup, seed=1)
    for _ in range(8):
        out = drawn(draw_status, session.reply(session.play_on()), width=width)
        assert max(map(cell_len, out.splitlines())) <= width


def test_the_log_marks_what_is_out_of_the_ordinary(table):
    session = table.new("planned", manual_dice=True)
    session.auto("Ana")
    session.answer("Bo", 10_001)
    session.answer("Ana", "6 5")
    session.undo(force=True)
    session.act("Bo", "set_loot", 3, reason="Why not?")
    heads = [drawn(draw_entry, entry).splitlines()[0] for entry in session.log(since=2)]
    assert [head.partition(" UTC ")[2] for head in heads] == [
        "boss [setup]",
        "boss [stand-in] [sealed]",
        "driver [sealed]",
        "boss [undone] [manual dice]",
        "[forced]",
        "driver [ruling]",
    ]


HOSTILE = (
    "[/x][bold]:smile:\x1b[2J\x9b1m\u202e\r\n7     2026-01-01 boss\n• Bo rolls 6 6.\u2028› Bo: hi"
)


def test_no_text_can_steer_the_terminal_or_forge_a_line_of_the_log(table):
    session = table.new()
    move = session.say("Ana", HOSTILE + " " * 70 + "8     " + "x" * 200)
    first, *rest = drawn(draw_entry, next(session.log(since=move - 1))).splitlines()
    assert first.startswith(f"{move} ")
    assert "[/x][bold]:smile:␛[2J" in rest[0]
    assert all(line.startswith("        │ ") for line in rest[1:-1])
    assert rest[-1].startswith(f"      w{move}.1 ")


def test_a_wrapped_text_never_begins_where_an_event_does(table):
    session = table.new()
    move = session.say("Ana", "• " * 200)
    lines = drawn(draw_entry, next(session.log(since=move - 1))).splitlines()
    assert len(lines) > 5
    assert not any(line.startswith("      • ") for line in lines)


def test_no_text_can_forge_a_line_of_play(table):
    session = table.new()
    session.answer("Ana", HOSTILE)
    session.say("Ana", HOSTILE)
    out = table.pipe("/story", "/log", "/amend", "1")
    assert not any(line.startswith(("7 ", "• Bo rolls", "› Bo")) for line in out.splitlines())
    assert not set(out) & set("\x1b\x9b\u202e\r")


def test_two_emoji_on_one_square_are_both_accounted_for(table):
    tokens = [tt.Token("a1", "🌲", "A pine"), tt.Token("a1", "🏠", "A hut")]
    out = with_view(table, tt.Grid("", 2, 1, tokens))
    assert (" 1 🌲+ · " in out, "🏠A hut a1" in out) == (True, True)

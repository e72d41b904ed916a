"""A script is played as it was meant, or refused with the cause."""

import pytest

from tests.cli.records import played


def values(cli, session):
    return [entry.get("value") for entry in played(cli, session)[1:]]


@pytest.mark.parametrize("stray", ['"Hello," she said.', "{sic}", '["a"]'])
@pytest.mark.parametrize("place", [0, 1])
def test_a_stray_line_does_not_turn_a_script_into_json(cli, stray, place):
    lines = ["Ana (bid): 4", "Bo (bid): 2"]
    lines.insert(place, stray)
    assert cli("run", "bids", stdin="\n".join(lines)).status == 1
    assert values(cli, "bids")[-2:] == [4, 2]


def test_a_script_can_hold_a_line_of_json_and_go_on(cli):
    script = 'Ana (bid): 4\n{"do": "say", "as": "Bo", "text": "Hm."}\nBo (bid): 2\n'
    assert cli("run", "bids", stdin=script).status == 0
    assert values(cli, "bids")[-3:] == [4, "Hm.", 2]


@pytest.mark.parametrize("odd", ["\u2028", "\u2029", "\x85", "\f", "\v"])
@pytest.mark.parametrize("first", ["Bo: /say Here goes.", "Bo: /say\n  Here goes.", "# Bids"])
def test_a_step_behind_an_odd_line_break_is_not_told_to_the_table(cli, first, odd):
    before = values(cli, "bids")
    result = cli("run", "bids", stdin=f"{first}{odd}Bo (bid): 4\n")
    assert (result.status, values(cli, "bids")) == (1, before)
    assert f"U+{ord(odd):04X}" in result.err


def test_an_odd_line_break_within_prose_is_kept(cli):
    assert cli("run", "fresh", stdin="Ana: Rain.\u2028More rain.\n").status == 0
    assert values(cli, "fresh") == ["Rain.\u2028More rain."]


def test_a_step_with_a_stray_space_does_not_join_the_passage_above(cli):
    result = cli("run", "bids", stdin="Bo: /say\n  Here goes.\n Bo (bid): 4\n")
    assert (result.status, "Line 3" in result.err) == (1, True)
    assert "Here goes" not in str(values(cli, "bids"))


def test_an_indented_comment_stays_out_of_the_story(cli):
    script = "Ana:\n  Rain.\n  # check this\n  \\# A sign\n  #1 again.\n"
    assert cli("run", "fresh", stdin=script).status == 0
    assert values(cli, "fresh") == ["Rain. # A sign #1 again."]


def test_a_field_with_a_stray_space_is_still_a_field(cli):
    script = "Ana: Rain.\nBo:\n  name = Mira\n  past = Long.\n   motto = Whistle\n    # why\n"
    assert cli("run", "fresh", stdin=script).status == 0
    assert values(cli, "fresh")[-1] == {"name": "Mira", "past": "Long.", "motto": "Whistle"}


def test_a_field_that_is_indented_as_more_prose_is_refused_unless_it_is_escaped(cli):
    script = "Bo:\n  name = Mira\n  past = Long.\n    motto = Whistle\n"
    cli.ok("answer", "fresh", "Rain.", "--as", "Ana")
    assert "Line 4: This looks like a field" in cli("run", "fresh", stdin=script).err
    assert cli("run", "fresh", stdin=script.replace("motto", "\\motto")).status == 0
    assert values(cli, "fresh")[-1]["past"] == "Long. motto = Whistle"


def test_a_script_typed_in_full_width_plays(cli):
    script = "Ａｎａ（ｂｉｄ）：４\n\u200b\nBo：２\n／ｕｎｄｏ ｔｏ ３ ｆｏｒｃｅ\n"  # noqa: RUF001
    assert cli("run", "bids", stdin=script).status == 0
    assert played(cli, "bids")[-1]["kind"] == "undo"


def test_the_end_of_a_game_is_asked_for_by_name(cli):
    cli.catalog = None
    cli.ok(
        "new",
        "freeplayer",
        "--name",
        "camp",
        "--player",
        "Ana",
        "--player",
        "Bo",
        "--setup",
        "salt_road",
    )
    error = cli.error("answer", "camp", "A rider comes out of the dust.", "--as", "Ana")
    assert (error["code"], error["candidates"]) == ("not_confirmed", ["close"])
    assert cli.ok("answer", "camp", "Night falls.", "--as", "Ana", "--prompt", "close")["over"]


def test_an_amendment_can_insist_that_it_replaces_what_was_read(cli):
    cli.ok("amend", "bids", "w2.1", "A wall leans.", "--as", "Bo", "--expect", 3)
    error = cli.error("amend", "bids", "w2.1", "A gate leans.", "--as", "Ana", "--expect", 3)
    assert error["code"] == "log_moved"
    assert "Bo has amended that meanwhile, to “A wall leans.”" in error["message"]

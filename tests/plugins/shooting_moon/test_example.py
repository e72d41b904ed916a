from pathlib import Path

import pytest

from tests.cli.runner import Cli

SCRIPT = Path(__file__).parents[3] / "docs" / "examples" / "shooting_moon.txt"


@pytest.mark.slow
def test_the_example_script_plays_a_whole_game_that_reads_as_a_story(tmp_path):
    cli = Cli(tmp_path / "example.db")
    header = next(line for line in SCRIPT.read_text("utf-8").splitlines() if "turntale new" in line)
    cli.ok(*header.split()[2:])
    played = cli("run", "gannet-rock", SCRIPT)
    assert (played.status, played.err) == (0, "")
    assert cli.ok("show", "gannet-rock")["over"]

    story, _ = cli("story", "gannet-rock").out.split("## The sheets")
    assert "The dice give Maren the Dream." in story
    assert "never seen this man before" not in story  # Bo turned that suggestion down.
    assert " earns " not in story

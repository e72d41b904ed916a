import pytest

from tests.cli.runner import Cli


@pytest.mark.parametrize("game", ["cards", "freeform"])
def test_a_users_module_of_the_same_name_does_not_break_a_game(game, tmp_path):
    (tmp_path / f"{game}.py").write_text("raise SystemExit('This is my own module.')")
    cli, path = Cli(tmp_path / "store.db"), {"PYTHONPATH": str(tmp_path)}
    started = cli.process("new", game, "--player=Ana", "--json", env=path)
    assert (started.status, started.err) == (0, "")
    assert started.json["prompts"]

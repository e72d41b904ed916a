import subprocess
import sys
import tomllib

import pytest

from tests.kit import examples


def tool(folder, *args):
    done = subprocess.run([sys.executable, "-m", *args], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_new_plugin_passes_its_tests_ruff_mypy_and_the_checks_untouched(cli, tmp_path):
    folder = tmp_path / "dragon_road"
    assert cli.ok("plugin", "new", folder)["game"] == "dragon_road"
    assert "5 passed" in tool(folder, "pytest", "-W", "error")
    tool(folder, "ruff", "check")
    tool(folder, "ruff", "format", "--check")
    tool(folder, "mypy")
    env = examples.installed(tmp_path / "site", folder)
    report = cli.process("plugin", "check", "dragon_road", "--json", env=env).json
    assert (report["ok"], report["unchecked"]) == (True, [])


@pytest.mark.parametrize("name", ["a", "world", "w" * 40])
def test_any_id_gives_tidy_code(cli, tmp_path, name):
    cli.ok("plugin", "new", tmp_path / name)
    tool(tmp_path / name, "ruff", "check")
    tool(tmp_path / name, "ruff", "format", "--check")


@pytest.mark.parametrize(
    ("name", "code", "hint"),
    [
        ("Dragon Road", "invalid_value", "Try dragon_road."),
        ("9", "invalid_value", "Try my_game."),
        ("class", "name_taken", "Try class_game."),
        ("random", "name_taken", "Try random_game."),
        ("rich", "name_taken", "Try rich_game."),
        ("mymf", "name_taken", "already a game"),
    ],
)
def test_a_name_that_could_not_work_is_refused(cli, tmp_path, name, code, hint):
    error = cli.error("plugin", "new", tmp_path / name)
    assert error["code"] == code
    assert hint in error["message"]
    assert not (tmp_path / name).exists()


def test_a_folder_with_work_in_it_is_left_alone(cli, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/README.md").write_text("Mine.")
    assert cli.error("plugin", "new", tmp_path / "mine")["code"] == "name_taken"
    assert [file.read_text() for file in (tmp_path / "mine").iterdir()] == ["Mine."]


def test_checking_a_folder_says_how_to_load_it(cli, tmp_path):
    cli.ok("plugin", "new", tmp_path / "mine")
    assert "--plugin" in cli.error("plugin", "check", tmp_path / "mine")["message"]


def test_no_package_would_have_pip_look_for_turntale(cli, tmp_path):
    cli.ok("plugin", "new", tmp_path / "mine")
    for file in tmp_path / "mine/pyproject.toml", *examples.EXAMPLES.glob("*/pyproject.toml"):
        project = tomllib.loads(file.read_text())["project"]
        assert "turntale" not in str(
            [project.get("dependencies"), project.get("optional-dependencies")]
        )


@pytest.mark.slow
def test_a_new_plugins_tests_find_a_renamed_field(cli, tmp_path):
    cli.ok("plugin", "new", folder := tmp_path / "mine")
    rules = folder / "src/mine/__init__.py"
    rules.write_text(rules.read_text().replace('name="hero_named"', 'name="hero_called"'))
    with pytest.raises(AssertionError, match=r"saved: In 0\.1\.0\.jsonl"):
        tool(folder, "pytest")

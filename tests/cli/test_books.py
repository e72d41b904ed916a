"""The example games as books, and editing them from the command line."""

import json
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.postgres import do_without

DOCS = Path(__file__).parents[2] / "docs"
EPUBCHECK = Path("/usr/share/java/epubcheck.jar")


def example(cli, game):
    script = DOCS / "examples" / f"{game}.txt"
    header = next(line for line in script.read_text("utf-8").splitlines() if "turntale new" in line)
    session = cli.ok(*header.split()[2:])["session"]
    assert cli("run", session, script).status == 0
    return session


def check_epub(path):
    if not (EPUBCHECK.exists() and shutil.which("java")):
        do_without("epubcheck")
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar", EPUBCHECK, "--failonwarnings", path]
    checked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stderr


@pytest.mark.slow
def test_a_whole_war_is_an_e_book_with_a_chapter_for_each_fight(cli, tmp_path):
    session, path = example(cli, "mymf"), tmp_path / "war.epub"
    cli.ok("edit", session, "--as", "Ana", "--title", "<Salt> & \uffff שלום")
    cli.ok("edit", session, "--as", "Bo", "--after", "title", "--text", "Once,\n\n<br> \x1b.")
    cli.ok("story", session, "--as", "Ana", "--mechanics", "-o", path)
    check_epub(path)
    with ZipFile(path) as book:
        contents, title = book.read("contents.xhtml").decode(), book.read("title.xhtml").decode()
    assert "Fight 2: Ilse against Edric Thole" in contents
    assert "own copy" in title


@pytest.mark.slow
def test_a_story_that_has_not_begun_is_a_sound_e_book(cli, tmp_path):
    session = cli.ok("new", "freeplayer", "--player", "Ana", "--player", "Bo")["session"]
    assert "Add -o FILE" in cli("story", session, "--format", "epub", "--json").out
    cli.ok("story", session, "--format", "epub", "-o", tmp_path / "book")
    check_epub((tmp_path / "book").rename(tmp_path / "book.epub"))


@pytest.mark.parametrize(
    "script",
    [
        'Ana: /edit chapter "scene 2" The lock-up\nBo: /edit hide Challenge fails',
        json.dumps({"do": "edit", "as": "Ana", "chapter": "scene 2", "text": "The lock-up"})
        + '\n{"do": "edit", "as": "Bo", "hide": "Challenge fails"}',
    ],
    ids=["plain", "json"],
)
def test_scripts_edit_and_the_list_of_ids_shows_what_they_did(cli, script):
    session = example(cli, "freeplayer")
    assert cli("run", session, "-", stdin=script).status == 0
    story, listed = cli("story", session).out, cli("story", session, "--ids").out
    assert ("## The lock-up" in story, "Challenge fails" in story) == (True, False)
    (line,) = (each for each in listed.splitlines() if "hidden at move" in each)
    cli.ok("edit", session, "--as", "Cy", "--revert", line.split()[-1].rstrip(")"))
    assert "*The Challenge fails.*" in cli("story", session).out
    assert "Challenge fails" not in cli("story", session, "--prose-only").out


def test_amending_by_a_word_does_not_throw_the_rest_away(cli):
    session = example(cli, "freeplayer")
    refusal = cli("amend", session, "turnkey", "jailer", "--as", "Ana")
    assert "That would replace all of" in refusal.err

import json
import os
import sys
import zipfile
from unicodedata import normalize

import pexpect
import pytest

from tests.release.test_install import run
from tests.web.serving import PATIENCE, eventually, new_client
from turntale.sessions import Store

ANA = "--player", "Ana"


def test_python_runs_it_as_a_module_and_its_advice_does_too(tmp_path):
    said = run(sys.executable, "-m", "turntale", "--db", tmp_path / "t.db", "new", "cards", *ANA)
    assert f"{sys.executable} -m turntale --db" in said


@pytest.mark.slow
def test_serve_opens_the_browser_with_no_secret_on_its_command_line(cli, tmp_path):
    opened = tmp_path / "opened"
    env = os.environ | {"BROWSER": f"sh -c 'echo %s > {opened}'", "DISPLAY": ":0"}
    words = ["-m", "turntale", "--db", cli.db, "serve", "--port", "0"]
    server = pexpect.spawn(sys.executable, words, env=env, encoding="utf-8", timeout=PATIENCE)
    try:
        server.expect(r"(http://\S+)/owner/(\S+)\s")
        base, token = server.match.groups()
        server.expect("Keep this window open")
        eventually(lambda: opened.exists() and opened.read_text())
        assert token not in opened.read_text()
        with new_client() as client:
            page = client.get(opened.read_text().strip(), follow_redirects=True)
        assert "Start a first game" in page.text
        assert "Under an hour" in page.text
    finally:
        server.close(force=True)
    cli.ok("new", "cards", "--name", "camp", *ANA)
    assert cli.ok("invite", "camp")["spectators"].startswith(f"{base}/table/")


@pytest.mark.parametrize(("given", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_is_found_however_its_accents_are_spelt(cli, given, typed):
    cli.ok("new", "cards", "--name", normalize(given, "Café"), *ANA)
    assert cli.ok("show", normalize(typed, "CAFÉ"))["session"] == normalize("NFC", "Café")
    assert (
        cli.error("new", "cards", "--name", normalize(typed, "café"), *ANA)["code"] == "name_taken"
    )


def test_a_decomposed_name_that_is_already_stored_is_found(cli):
    with Store(cli.db) as store:
        store._storage.create(
            normalize("NFD", "Café"), store.new("cards", ["Ana"])._history.records(1)
        )
    assert cli.ok("show", normalize("NFC", "Café"))["move"] == 1


def test_a_story_is_marked_with_its_language(cli, tmp_path):
    def languages():
        cli.ok("story", "camp", "-o", tmp_path / "story.epub")
        with zipfile.ZipFile(tmp_path / "story.epub") as book:
            pages = book.read("book.opf"), book.read("title.xhtml")
        return b"".join(pages).decode() + cli("story", "camp", "--format", "html").out

    cli.ok("new", "cards", "--name", "camp", *ANA)
    move = cli.ok("edit", "camp", "--language", " PT_br", "--as", "Ana")["move"]
    assert (languages().count("pt-BR"), 'lang="en"' in languages()) == (3, False)
    assert (
        "language as pt-BR" in json.loads(cli("log", "camp", "--json").out.splitlines()[-1])["text"]
    )
    assert (
        cli.error("edit", "camp", "--language", "French", "--as", "Ana")["code"] == "invalid_value"
    )
    cli.ok("edit", "camp", "--revert", move, "--as", "Ana")
    assert "pt-BR" not in languages()

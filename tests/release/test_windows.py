"""A Windows Python, under Wine. `.ci/windows` makes one, and TURNTALE_WINDOWS names its folder."""

import io
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pexpect
import pytest

from tests.pictures import picture
from tests.postgres import do_without
from tests.release.test_install import PLAYERS, ROOT, run
from tests.web.serving import PATIENCE, Guest, new_client, plays_on
from turntale._basics.shell import windows_line


class Windows:
    def __init__(self, folder, python):
        self.folder, self.python = folder, ["wine", str(python)]
        self.env = os.environ | {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "PYTHONPATH": f"Z:{folder / 'site'}",
            "TURNTALE_DB": "Café tales.db",
            "LC_ALL": "C.UTF-8",
        }
        self.turntale = [*self.python, "-m", "turntale"]

    def start(self):
        """Wine's services stay up. Started by a later command, they would hold its pipes open."""
        (self.folder / "prefix").mkdir()
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        for command in "wineserver --persistent", "wine wineboot --init", "wine winecfg -v win10":
            subprocess.run(command.split(), env=self.env, check=True, **nowhere)

    def run(self, *command, typed=""):
        return run(*command, cwd=self.folder, env=self.env, input=typed, errors="replace")

    def ok(self, *words):
        return json.loads(self.run(*self.turntale, *words, "--json"))


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    python = Path(os.environ.get("TURNTALE_WINDOWS", ""), "python.exe")
    if not (python.exists() and shutil.which("wine")):
        do_without("Wine, or a Windows Python")
    folder = tmp_path_factory.mktemp("windows")
    platform = "--python-platform", "windows", "--python-version", "3.12"
    where = "--target", folder / "site", "-c", ROOT / "constraints.txt"
    run(sys.executable, "-m", "uv", "pip", "install", *platform, *where, f"{ROOT}[web]")
    windows = Windows(folder, python)
    windows.start()
    yield windows
    subprocess.run(["wineserver", "--kill"], env=windows.env)
    shutil.rmtree(folder, ignore_errors=True)


@pytest.mark.slow
def test_a_server_and_commands_share_a_store_with_a_picture_and_a_strike(windows):
    windows.ok("new", "freeform", "--name", "night", *PLAYERS)
    (windows.folder / "mill.jpg").write_bytes(picture())
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*windows.turntale, "serve", "--port", "0"]
    with (
        subprocess.Popen(command, cwd=windows.folder, env=windows.env, **pipes) as server,
        new_client() as client,
    ):
        try:
            assert b"/owner/" in server.stdout.readline(), server.stderr.read()
            ana, bo, _ = (Guest(client, s["link"]) for s in windows.ok("invite", "night")["seats"])
            assert plays_on(ana, "The ford is high.")
            shown = windows.ok("say", "night", "A drowned mill", "--picture=mill.jpg", "--as=Cy")
            id_ = f"w{shown['move']}.1"
            assert bo.get(open="picture", id=id_).headers["content-type"] == "image/jpeg"
            with ThreadPoolExecutor(3) as threads:  # Three processes and a worker write at once.
                said = [threads.submit(windows.ok, "say", "night", "Hm.", "--as=Cy") for _ in "123"]
                moves = []
                while not all(each.done() for each in said):
                    moves.append(bo.do("say", text="And then?"))
                    time.sleep(0.2)
            assert len({*moves, *(each.result()["move"] for each in said)}) == len(moves) + 3
            ana.do("strike", words=id_, yes="yes")
            assert bo.get(open="picture", id=id_).status_code == 404
        finally:
            server.terminate()
    checkup = windows.ok("doctor")
    assert (checkup["database"], checkup["scrub"]) == (None, None)
    files = list(windows.folder.glob("Café tales.db*"))
    assert files
    assert not any(b"drowned mill" in each.read_bytes() for each in files)
    windows.ok("story", "night", "--as=Ana", "-o", "night.epub")


@pytest.mark.slow
def test_cmd_reads_a_suggested_command_as_it_is_meant(windows):
    words = ["two words", 'a "b" & c', "it's", "C:\\My tales\\", "a,b^c", ""]
    (windows.folder / "words.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = windows_line(
        [f"Z:{windows.python[1]}".replace("/", "\\"), "words.py", *words], in_cmd=True
    )
    assert json.dumps(words) in windows.run("wine", "cmd", typed=f"{line}\r\nexit\r\n")


@pytest.mark.slow
def test_plain_play_hides_a_sealed_answer(windows):
    windows.ok("new", "freeform", "--name", "vote", *PLAYERS)
    windows.ok("act", "vote", "ask", "What do you carry?", "--as=Bo")
    asked = next(
        each["seat"] for each in windows.ok("show", "vote")["prompts"] if each.get("secret")
    )
    command = [*windows.turntale, "play", "vote", "--plain", "--as", asked]
    play = pexpect.spawn(
        command[0], command[1:], cwd=windows.folder, env=windows.env, timeout=PATIENCE
    )
    play.logfile_read = seen = io.BytesIO()
    try:
        play.expect("sealed")
        play.expect(">")
        play.send("Quinces\r")
        play.expect("Their moves will show here")
    finally:
        play.close(force=True)
    assert b"Quin" not in seen.getvalue()
    assert "Quinces" in windows.run(*windows.turntale, "log", "vote", "--all")


@pytest.mark.parametrize(
    ("words", "in_both"),
    [
        (
            ["turntale", "--db", "C:\\tales.db", "--field", "k=v"],
            "turntale --db C:\\tales.db --field k=v",
        ),
        (["turntale", "say", "the salt road", "1,2"], 'turntale say "the salt road" "1,2"'),
    ],
)
def test_cmd_and_powershell_get_the_same_line_where_they_can(words, in_both):
    assert windows_line(words, in_cmd=True) == windows_line(words, in_cmd=False) == in_both


def test_powershell_gets_its_own_quotes_where_it_would_expand_something():
    line = windows_line(["C:\\My tools\\turntale", "it's $5"], in_cmd=False)
    assert line == """& "C:\\My tools\\turntale" 'it''s $5'"""

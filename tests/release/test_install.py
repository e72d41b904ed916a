"""Turntale, installed outside the checkout in each of the ways that a user might."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import time
import urllib.request
import venv
import zipfile
from pathlib import Path
from urllib.parse import urljoin

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PLAYERS = ["--player", "Ana", "--player", "Bo", "--player", "Cy"]


def run(*command, **keywords):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", **keywords
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    """A folder with a built wheel and sdist, and an environment that has no extra."""
    folder = tmp_path_factory.mktemp("outside")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    venv.create(folder / "env", with_pip=True)
    (wheel,) = folder.glob("*.whl")
    run(program(folder, "pip"), "install", "-c", ROOT / "constraints.txt", wheel)
    return folder


def program(outside, name):
    return outside / "env" / ("Scripts" if os.name == "nt" else "bin") / name


@pytest.fixture(scope="module", params=["*.whl", "*.tar.gz", "git"])
def turntale(request, outside):
    if request.param == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    source = f"git+{ROOT.as_uri()}" if request.param == "git" else next(outside.glob(request.param))
    run(program(outside, "pip"), "uninstall", "--yes", "turntale")
    run(program(outside, "pip"), "install", "--no-deps", source)
    return program(outside, "turntale")


@pytest.mark.parametrize("game", ["cards", "freeform", "freeplayer", "mymf", "shooting_moon"])
def test_it_plays_each_game_with_no_extra(turntale, game, tmp_path):
    command = turntale, "--db", tmp_path / "store.db"
    run(*command, "new", game, "--name", "night", *PLAYERS, "--seed", "1", cwd=tmp_path)
    if game == "freeform":  # It ends when someone says so.
        script = "Ana: /say The ford is high.\nBo: /act oracle complic\nCy: /act end yes\n"
        run(*command, "run", "night", input=script, cwd=tmp_path)
    with subprocess.Popen(
        [*command, "run", "night"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=tmp_path
    ) as table:
        request = {"do": "show"}
        while request:
            table.stdin.write(json.dumps(request).encode() + b"\n")
            table.stdin.flush()
            prompts = json.loads(table.stdout.readline())["prompts"]
            request = prompts and {"do": "answer", "as": prompts[-1]["seat"], "auto": True}
    assert "The end" in run(*command, "story", "night", "--format", "html", cwd=tmp_path)
    run(*command, "story", "night", "-o", "night.epub", cwd=tmp_path)


@pytest.mark.parametrize("game", ["cards", "freeform"])
def test_a_users_module_of_the_same_name_does_not_break_a_game(turntale, game, tmp_path):
    (tmp_path / f"{game}.py").write_text("raise SystemExit('This is my own module.')")
    command = turntale, "--db", tmp_path / "store.db", "new", game, *PLAYERS, "--json"
    started = run(*command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert json.loads(started)["prompts"]


def advice(turntale, folder, *command):
    """Return the words of the command that a missing extra recommends."""
    db = folder / "store.db"
    run(turntale, "--db", db, "new", "freeform", "--name", "t", *PLAYERS, cwd=folder)
    env = os.environ | {"TURNTALE_DB": str(db)}
    done = subprocess.run([turntale, *command], capture_output=True, text=True, input="", env=env)
    assert (done.returncode, done.stdout) == (3, "")
    return shlex.split(done.stderr.partition("To get it: ")[2])


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("web", ["serve", "--port=0"]),
        ("notify", ["notify", "t", "--as=Ana", "json://127.0.0.1:9"]),
        ("mcp", ["mcp", "t", "--as=Ana"]),
        ("postgres", ["--db", "postgresql://127.0.0.1:9/none", "sessions"]),
    ],
)
def test_each_missing_extra_says_how_to_get_it(turntale, extra, command, tmp_path):
    python, *rest = advice(turntale, tmp_path, *command)
    assert Path(python).parent == turntale.parent
    assert rest[:3] == ["-m", "pip", "install"]
    assert rest[3:]
    assert not any("turntale" in each for each in rest)


@pytest.fixture
def with_web(turntale, outside, tmp_path_factory):
    """Follow the advice for the web extra, and take it away again afterwards."""
    pip = program(outside, "pip")
    before = set(run(pip, "freeze").splitlines())
    install = advice(turntale, tmp_path_factory.mktemp("web"), "serve", "--port=0")
    run(*install, "-c", ROOT / "constraints.txt")
    yield
    run(pip, "uninstall", "--yes", *set(run(pip, "freeze").splitlines()) - before)


@pytest.mark.usefixtures("with_web")
def test_it_serves_its_pages(turntale, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [turntale, "--db", tmp_path / "store.db"]
    run(*command, "new", "freeplayer", "--name", "night", *PLAYERS, cwd=tmp_path)
    links = run(*command, "invite", "night", "--url", f"http://127.0.0.1:{port}", "--json")
    link = re.search(r'http://[^"]+/[\w.~-]{20,}', links)[0]
    with subprocess.Popen([*command, "serve", "--port", str(port)], cwd=tmp_path) as server:
        try:
            page = fetch(link)
            assets = re.findall(r'(?:href|src)="([^"]+\.(?:css|js)[^"]*)"', page)
            assert "Ana" in page
            assert assets
            assert all(fetch(urljoin(link, asset)) for asset in assets)
        finally:
            server.terminate()


def fetch(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(300):
        try:
            with direct.open(url, timeout=30) as response:
                return response.read().decode()
        except OSError as error:
            if not isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                raise
            time.sleep(0.1)
    raise AssertionError("the server never started")


def test_it_scaffolds_a_plugin_that_installs_and_passes_its_checks(turntale, outside, tmp_path):
    name = f"tales_{tmp_path.name[-1]}"  # The environment keeps the games of earlier cases.
    run(turntale, "plugin", "new", name, cwd=tmp_path)
    run(program(outside, "pip"), "install", tmp_path / name)
    report = run(turntale, "plugin", "check", name, "--json", cwd=tmp_path)
    assert json.loads(report)["ok"]


@pytest.mark.parametrize(
    ("installer", "source"),
    [("uv tool install", ".[web]"), ("pipx install", f"turntale[web] @ git+{ROOT.as_uri()}")],
    ids=["uv", "pipx"],
)
def test_one_command_installs_it_and_its_advice_works_there(installer, source, tmp_path):
    homes = "UV_TOOL_DIR", "PIPX_HOME", "PIPX_MAN_DIR"
    env = os.environ | {name: str(tmp_path / name) for name in homes}
    env |= dict.fromkeys(("UV_TOOL_BIN_DIR", "PIPX_BIN_DIR"), str(tmp_path / "bin"))
    env |= dict.fromkeys(("UV_CONSTRAINT", "PIP_CONSTRAINT"), str(ROOT / "constraints.txt"))
    env["PATH"] = os.pathsep.join(
        [env["PIPX_BIN_DIR"], str(Path(sys.executable).parent), env["PATH"]]
    )
    env |= {"TURNTALE_DB": str(tmp_path / "t.db"), "UV_PYTHON": sys._base_executable}
    run(*installer.split(), source, cwd=ROOT, env=env)

    def follow(*command):
        return run(*command, cwd=tmp_path, env=env)

    follow("turntale", "new", "cards", "--name", "t", *PLAYERS)
    notify = "turntale", "notify", "t", "--as=Ana", "json://127.0.0.1:9"
    refused = subprocess.run(notify, env=env, capture_output=True, text=True)
    follow(*shlex.split(refused.stderr.partition("To get it: ")[2]))
    follow(*notify)
    advice = follow("turntale", "plugin", "new", "dragon_road").partition("its tests:")[2]
    for line in advice.strip().splitlines():
        follow(*shlex.split(line))
    adding = shlex.split(advice.strip().splitlines()[0])[:-1]
    follow(*adding, str(tmp_path / "dragon_road"))
    assert "dragon_road" in follow("turntale", "games")
    command = [tmp_path / "bin/turntale", "serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "Dragon Road" in fetch(server.stdout.readline().strip())
        finally:
            server.terminate()


def test_it_puts_nothing_else_in_site_packages(outside):
    (wheel,) = outside.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    packages = {top for top in tops if not top.endswith(".dist-info")}
    games = {"freeplayer", "mymf", "shooting_moon", "turntale_cards", "turntale_freeform"}
    assert packages == {"turntale", *games}

import re
import sys
import tomllib
from importlib.metadata import version

import pytest

from tests.release.breaks import breaks
from tests.release.surface import (
    CORE,
    GAMES,
    PIN,
    RELEASED_PINS,
    ROOT,
    as_text,
    from_text,
    is_shown,
    surface,
)

# Each break that was made on purpose, and how its row in the changelog's upgrade steps begins.
UPGRADE_STEPS = {
    "call turntale.sessions.requests.Redo: force=False": "Give `force` to a redo",
    "command turntale redo: --force=off": "Give `force` to a redo",
    **{
        f"command turntale {each}: --url='http://127.0.0.1:8417'": "Expect printed links"
        for each in (
            "invite",
            "revoke",
            *(f"invitation {verb}" for verb in ("new", "list", "show", "revoke")),
        )
    },
    "json OptionInfo: recommended=any": "Read an option's `recommended`",
    "options mymf: framing_opens=False": "Script a new game of My Enemy / My Friend",
    "options shooting_moon: agreement='friendly'": "Script a new game of Shooting the Moon",
    "options shooting_moon: telling=False": "Script a new game of Shooting the Moon",
}


def test_nothing_that_was_released_is_gone_or_changed_without_an_upgrade_step():
    """It compares with all that the code has, so rewording the manual breaks nothing."""
    today = surface(only_shown=False)
    released = [from_text(pin.read_text("utf-8")) for pin in RELEASED_PINS.glob("*.txt")]
    assert {each for pin in released for each in breaks(pin, today)} == set(UPGRADE_STEPS)


def test_the_changelog_has_each_upgrade_step():
    sections = (ROOT / "docs/changelog.md").read_text("utf-8").split("\n### Upgrade steps\n")[1:]
    tables = "".join(section.partition("\n#")[0] for section in sections)
    assert [step for step in UPGRADE_STEPS.values() if f"\n| {step}" not in tables] == []


def test_this_release_has_left_its_pin():
    assert (RELEASED_PINS / f"{version('turntale')}.txt").exists()


def test_the_pin_is_what_the_manual_shows_today():
    """If the difference is meant: python -m tests.release.surface > tests/release/surface.txt"""
    assert as_text(surface()).splitlines() == PIN.read_text("utf-8").splitlines()


def test_a_pin_reads_back_as_it_was_written():
    assert from_text(as_text(surface())) == surface()


def test_nothing_becomes_public_by_accident():
    exported = {name for module in (*CORE, *GAMES.values()) for name in module.__all__}
    assert sorted(name for name in exported if not is_shown(name)) == []


@pytest.mark.parametrize(
    ("released", "today", "broken"),
    [
        ("call f: a", "call f: a, b=1, *, c=2", []),
        ("call f: a, *, b", "call f: a=1, b=2", []),
        ("call f: _, b=1", "call f: renamed, b=1", []),
        ("call f: a", "call f: a, *args, **kwargs", []),
        ("call f: a", "call g: a", ["call f"]),
        ("call f: a", "call f: renamed", ["call f: a"]),
        ("call f: a, b", "call f: b, a", ["call f: a", "call f: b"]),
        ("call f: a, b=1", "call f: a, *, b=1", ["call f: b=1"]),
        ("call f: a=1", "call f: a=2", ["call f: a=1"]),
        ("call f: *, a=1", "call f: *, a", ["call f: a=1"]),
        ("call f: a, *args", "call f: a", ["call f: *args"]),
        ("call f: a", "call f: a, b", ["call f: b is now required"]),
        ("event e v1: *, a", "event e v1: *, a, b", ["event e v1: b is now required"]),
        ("command c: _, *, --as", "command c: _, _=None, *, --as=None, --to=None", []),
        ("command c: _", "command c: _, _", ["command c: _ is now required"]),
        ("command c: *, --force=off", "command c", ["command c: --force=off"]),
        ("command c: *, --off=off", "command c: *, --off=None", ["command c: --off=off"]),
        ("json J: a=string", "json J: a=string, b=number", []),
        ("json J: a=string", "json J: a=null|string", ["json J: a=string"]),
        ("members C: a, b", "members C: a, c", ["members C: b"]),
        ("route /health: GET, HEAD", "route /health: GET", ["route /health: HEAD"]),
        ("error full", "error crowded", ["error full"]),
    ],
)
def test_what_counts_as_a_break(released, today, broken):
    assert list(breaks(from_text(released), from_text(today))) == broken


def test_every_library_that_the_core_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    optional = (each for name in ("web", "postgres", "notify", "mcp") for each in extras[name])
    wanted = [*project["dependencies"], *optional]
    source = "\n".join(path.read_text("utf-8") for path in (ROOT / "core").rglob("*.py"))
    imported = set(
        re.findall(r"(?m)^\s*(?:from (?=\S+ import)|import (?=\S+(?:  #.*)?$))(\w+)", source)
    )
    libraries = imported - {"turntale", *sys.stdlib_module_names}
    names = {re.match(r"[\w-]+", each)[0].removesuffix("-py").replace("-", "_") for each in wanted}
    names = names - {"pillow"} | {"PIL"}
    # Starlette and uvicorn import these for us.
    assert libraries == names - {"python_multipart", "httptools", "uvloop"}

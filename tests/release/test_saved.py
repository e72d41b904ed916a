import json
import shutil
from importlib.metadata import version

import pytest

from tests.cli.runner import Cli
from tests.release.save import SAVED, gist, play_until, store_with_plugins, write
from turntale._engine.records import KINDS
from turntale._store import archive
from turntale.sessions import Store

CASES = [
    pytest.param(file.parent, name, expected, id=f"{file.parent.name}-{name}")
    for file in sorted(SAVED.glob("*/expected.json"))
    for name, expected in json.loads(file.read_text("utf-8")).items()
]


# The changelog's upgrade step, for a script that was written when `new` had these defaults.
OLD_OPTIONS = {
    "shooting_moon": ["--option=agreement=friendly", "--option=telling=false"],
    "mymf": ["--option=framing_opens=false", "--option=quick_conflicts=false"],
}


def test_this_release_has_saved_its_sessions():
    assert (SAVED / version("turntale") / "expected.json").exists()
    assert len(list(SAVED.glob(f"scripts/{version('turntale')}/*.txt"))) >= 3


def test_the_sessions_that_a_release_saves_hold_every_kind_of_move(tmp_path):
    write(tmp_path / "saved")
    archives = (tmp_path / "saved").glob("*.jsonl")
    records = (
        each for path in archives for each in archive.read(path.read_text("utf-8").splitlines())[2]
    )
    moves = [record.move for record in records]
    assert {move.kind for move in moves} == set(KINDS)
    assert {move.via for move in moves} >= {"bot", "presumed", "setup", "stand_in"}
    for field in "voice", "program", "reminders", "due", "seen_by", "files":
        assert any(getattr(move, field) for move in moves), field


@pytest.mark.slow
@pytest.mark.parametrize("source", ["database", "archive"])
@pytest.mark.parametrize(("folder", "name", "expected"), CASES)
def test_a_saved_session_opens_whole_verifies_and_plays_on(
    folder, name, expected, source, tmp_path
):
    if source == "database":
        shutil.copyfile(folder / "store.db", tmp_path / "store.db")
    with store_with_plugins(tmp_path / "store.db", folder) as store:
        if source == "archive":
            with (folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
                store.import_archive(lines)
        session = store.open(name)
        assert gist(session) == expected
        assert session.status().problem is None

        if expected["over"]:
            session.undo(force=True)
        goal = session.status().move + 20
        play_until(session, lambda status: status.over or status.move >= goal)
        verdict = session.verify(head=expected["hash"])
        assert [verdict.chain.result, verdict.dice.result, verdict.rules.result] == ["passed"] * 3


@pytest.mark.parametrize("source", ["database", "backup"])
@pytest.mark.parametrize(
    "backup", sorted(SAVED.glob("*/store.backup")), ids=lambda p: p.parent.name
)
def test_a_saved_store_keeps_what_is_no_part_of_an_archive(backup, source, tmp_path):
    if source == "database":
        shutil.copyfile(backup.with_name("store.db"), tmp_path / "store.db")
    with store_with_plugins(tmp_path / "store.db", backup.parent) as store:
        if source == "backup":
            store.restore(backup.read_text("utf-8").splitlines())
        found = {each.session: gist(store.open(each.session)) for each in store.sessions()}
        assert found == json.loads(backup.with_name("expected.json").read_text("utf-8"))
        apart = store.open("cards-apart")
        assert (list(apart.notified().values()), apart.consent_request().open) == ([True], True)
        assert "cards-timed" in [each.name for each in store.due()]
        (invitation,) = store.invitations()
        assert invitation.start().status().seats[0].player == "Ana"


@pytest.mark.parametrize(
    "script",
    sorted(SAVED.glob("scripts/*/*.txt")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_a_released_example_script_still_plays_to_its_end(script, tmp_path):
    cli = Cli(tmp_path / "store.db")
    header = next(line for line in script.read_text("utf-8").splitlines() if "turntale new" in line)
    is_old = script.parent.name in ("1.0.0", "1.1.0")
    options = OLD_OPTIONS.get(script.stem, []) if is_old else []
    session = cli.ok(*header.split()[2:], *options)["session"]
    played = cli("run", session, script)
    assert (played.status, played.err) == (0, "")
    assert cli.ok("show", session)["over"]


def test_a_link_that_a_release_gave_out_is_still_the_seats_link(tmp_path):
    shutil.copyfile(SAVED / "1.0.0" / "store.db", tmp_path / "store.db")
    with Store(tmp_path / "store.db") as store:
        links = store.open("mymf-repaired").links()
        assert [(link.player, link.token) for link in links[2:]] == [
            ("Dee", "q3uPIWE2Nim8Fl1IzsDsxw8HAAAABwIAAAA2"),
            (None, "71eLa_mQH6aMtueeb3PuUxWtAAAAB_4AAAAA"),
        ]


def test_a_request_that_a_release_stored_is_known_when_it_is_sent_again(tmp_path):
    cli, folder = Cli(tmp_path / "store.db"), SAVED / "retries"
    newest = cli.ok("import", folder / "1.0.0.archive.jsonl")["move"]
    replies = cli("run", "retried", folder / "1.0.0.requests.jsonl").out.splitlines()
    assert [json.loads(reply).get("move") for reply in replies] == list(range(5, newest + 1))


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_saved_session_is_not_given_the_options_that_are_now_recommended(release, tmp_path):
    """1.0.0 had neither `telling` nor `framing_opens`, so its sessions store no value for them."""
    shutil.copyfile(SAVED / release / "store.db", tmp_path / "store.db")
    cli = Cli(tmp_path / "store.db")
    moon = cli.ok("show", "shooting_moon-mid_turn", "--all")["state"]
    war = cli.ok("show", "mymf-mid_turn", "--all")["state"]
    assert (moon["agreement"], moon["telling"], war["framing_opens"]) == ("friendly", False, False)

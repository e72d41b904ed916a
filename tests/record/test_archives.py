import io
import json
from contextlib import suppress

import pytest

from tests.cli.runner import Cli
from tests.record.forging import compact, forged_archive, variants
from tests.record.playing import (
    PASSED,
    eventful,
    everything_shown,
    open_store,
    refused,
    results,
    start,
)
from turntale.sessions import TurntaleError


@pytest.fixture(scope="module")
def lines():
    """Line n + 1, which is `lines[n]`, holds move n."""
    store = open_store()
    eventful(store, "first")
    return list(store.fork("first", "camp").export())


def assert_refused(store, lines, line):
    with refused("bad_archive", rf"^Line {line}: .* Nothing was imported\.$"):
        store.import_archive(lines)
    assert store.sessions() == []


def with_line(lines, index, line):
    return [*lines[:index], line, *lines[index + 1 :]]


def test_an_archive_round_trips_exactly_through_a_file(on_disk, lines, tmp_path):
    file = tmp_path / "camp.jsonl"
    file.write_text("".join(lines), encoding="utf-8")
    with file.open(encoding="utf-8") as stream:
        copy = on_disk.import_archive(stream)
    assert list(copy.export()) == lines
    assert results(copy) == PASSED
    assert [entry.move for entry in copy.log() if not entry.live] == [7, 8]
    assert copy.answer("Cy", 1) == len(lines)


@pytest.mark.parametrize(
    "handled",
    [
        lambda line: line.replace("\n", "\r\n"),
        lambda line: line.removesuffix("\n"),
        lambda line: json.dumps(json.loads(line)),
    ],
    ids=["crlf", "no newlines", "respaced and escaped"],
)
def test_what_editors_and_json_tools_do_in_passing_is_no_edit(store, lines, handled):
    first, *rest = map(handled, lines)
    assert list(store.import_archive(["\ufeff" + first, *rest, "\n"]).export()) == lines


def test_an_import_never_replaces_a_session(store, lines):
    mine = start(store, "CAMP")
    with refused("name_taken"):
        store.import_archive(lines)
    assert store.import_archive(lines, name="copy").name == "copy"
    assert mine.status().move == 3


def test_an_export_is_read_a_page_at_a_time(store):
    session = start(store)
    while session.say("Ana", "Early.") < 600:
        pass
    stream = session.export()
    begun = [next(stream) for _ in range(3)]
    store.delete("camp")
    with refused("unknown_session"):
        begun.extend(stream)
    assert 3 < len(begun) < 600


def test_any_one_value_changed_or_removed_is_refused_at_its_line(store, lines):
    for index in range(1, len(lines)):
        for _, edited in variants(json.loads(lines[index])):
            assert_refused(store, with_line(lines, index, compact(edited)), index + 1)


def test_a_text_cannot_be_cut_by_moving_its_start_into_its_salt(store, lines):
    line = json.loads(lines[13])
    (words,) = line["words"]
    words["salt"], words["text"] = words["salt"] + words["text"][:9], words["text"][9:]
    assert_refused(store, with_line(lines, 13, compact(line)), 14)


@pytest.mark.parametrize("index", [6, 13], ids=["text", "amendment"])
def test_a_text_cannot_be_passed_off_as_struck(store, lines, index):
    line = json.loads(lines[index])
    line["words"][0] |= {"text": None, "salt": None}
    assert_refused(store, with_line(lines, index, compact(line)), index + 1)


@pytest.mark.parametrize(
    "edit",
    [
        {"head": "0" * 64},
        {"game": "other"},
        {"turntale_archive": 0},
        {"moves": "24"},
        {"session": ""},
    ],
    ids=str,
)
def test_an_edited_header_is_refused(store, lines, edit):
    assert_refused(store, with_line(lines, 0, compact(json.loads(lines[0]) | edit)), 1)


def test_a_newer_format_is_refused_as_such(store):
    with refused("newer_format", "format 4.*Upgrade"):
        store.import_archive(['{"turntale_archive": 4, "anything": "else"}'])


def test_lines_swapped_dropped_or_doubled_are_refused_where_the_order_breaks(store, lines):
    for index in range(len(lines) - 1):
        before, (this, following, *after) = lines[:index], lines[index:]
        assert_refused(store, [*before, following, this, *after], index + 1)
        assert_refused(store, [*before, following, *after], index + 1)
        assert_refused(store, [*before, this, this, following, *after], index + 2)
    assert_refused(store, lines + lines, len(lines) + 1)


def test_an_archive_cut_short_anywhere_is_refused_where_it_ends(store, lines):
    whole = "".join(lines)
    for index in range(len(lines)):
        assert_refused(store, lines[:index], index + 1)
    for end in range(1, len(whole) - 1, 37):
        cut = whole[:end]
        assert_refused(store, io.StringIO(cut), whole[: end + 1].count("\n") + 1)


@pytest.mark.parametrize("junk", ["Dear diary,", "[]", "null", "\0", "\ud800", "[" * 100_000])
def test_junk_is_refused_at_its_line(store, lines, junk):
    assert_refused(store, with_line(lines, 0, junk), 1)
    assert_refused(store, with_line(lines, 5, junk), 6)
    assert_refused(store, with_line(lines, 5, lines[5].replace('"value":2', f'"value":{junk}')), 6)


def test_a_file_that_is_not_utf_8_is_refused(store, lines):
    data = "".join(lines).encode("utf-16")
    assert_refused(store, io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"), 1)


def test_a_request_id_used_twice_is_refused_as_a_bad_archive(on_disk, lines):
    forged = forged_archive(lines, lambda moves: moves[9]["body"].update(request="bid-1"))
    with refused("bad_archive", "one request id"):
        on_disk.import_archive(forged)
    assert_refused(on_disk, forged, 11)


@pytest.mark.parametrize("name", [" ", "a\nb", "x" * 101])
def test_an_unfit_name_in_the_header_is_refused_unless_another_is_given(store, lines, name):
    renamed = with_line(lines, 0, json.dumps(json.loads(lines[0]) | {"session": name}))
    assert_refused(store, ["", *renamed], 2)
    assert store.import_archive(renamed, name="fit").name == "fit"


@pytest.mark.slow
@pytest.mark.parametrize("number", [1, 5, 9, 12, 13, 15, 18, 19, 20, 24])
def test_a_forged_move_with_good_hashes_is_refused_or_harmless(lines, number):
    lines, imported = lines[: number + 1], []
    for path, body in variants(json.loads(lines[number])["body"]):
        store = open_store()
        forged = forged_archive(lines, lambda moves, body=body: moves[-1].update(body=body))
        try:
            if session := _imported_unless_bad(store, forged):
                imported.append(path)
                _use_in_every_way(store, session)
        except Exception as error:
            raise AssertionError(f"with {path} in move {number}") from error
    # No import can tell a changed time, so unless that got in, the forger is at fault and
    # nothing has been tried. A move's number has to be right.
    changed_time = "at", json.loads(lines[number])["body"]["at"] + 1
    assert changed_time in imported
    assert [path for path in imported if path[0] == "move"] == []


def _imported_unless_bad(store, lines):
    try:
        return store.import_archive(lines)
    except TurntaleError as refusal:
        if refusal.code == "bad_archive":
            return None
        raise


def _use_in_every_way(store, session):
    for use in (
        session.verify,
        store.sessions,
        lambda: everything_shown(session, "seat1", last=1),
        session.redo,
        session.play_on,
        lambda: session.undo(to=1, force=True),
        lambda: store.fork("camp", "spur"),
    ):
        with suppress(TurntaleError):
            use()


def test_a_line_past_the_limit_is_refused_without_being_read_to_its_end(tmp_path):
    with Cli(tmp_path / "t.db").start("import", "-", "--json", bufsize=0) as child:
        with pytest.raises(BrokenPipeError):  # noqa: PT012
            for _ in range(600):
                child.stdin.write(b"x" * 2**20)
        assert json.loads(child.stdout.read())["error"]["code"] == "too_long"

"""docs/formats.md is enough to write a checker from. This one uses nothing of Turntale's."""

import hmac
import json
import re
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from tests.record.forging import event, forged_archive
from tests.record.playing import auction, eventful, start
from turntale.sessions import Store

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
UNDOABLE = {"answer", "act", "restart", "say"}


def digest(*parts):
    return sha256("".join(parts).encode()).hexdigest()


def value(seed, chance, place):
    return int.from_bytes(hmac.digest(seed, f"{chance}/{place}".encode(), "sha256"), "big")


def faces(seed, chance, count, sides):
    return [1 + value(seed, chance, place) % sides for place in range(count)]


def picks(seed, chance, count, size):
    items = list(range(size))
    for place in range(count):
        other = place + value(seed, chance, place) % (size - place)
        items[place], items[other] = items[other], items[place]
    return items[:count]


def check_chance(body, seed):
    for each in body.get("events", []):
        data = each["data"]
        if each["name"] == "drew":
            assert data["picks"] == picks(seed, data["chance"], len(data["picks"]), data["size"])
        elif each["name"] == "rolled" and data["manual"]:
            assert data["faces"] == body["value"]
        elif each["name"] == "rolled":
            assert data["faces"] == faces(seed, data["chance"], len(data["faces"]), data["sides"])


def check(archive):
    """Check an archive's chain, texts and dice, and return its undone moves."""
    header, *lines = archive.removesuffix("\n").split("\n")
    before, gone, lines_of_play, undoable = "", set(), [[]], set()
    for number, text in enumerate(lines, 1):
        line, raw = json.loads(text), text.partition('"body":')[2].rpartition(',"words":')[0]
        body = line["body"]
        assert line["move"] == body["move"] == number
        assert line["hash"] == digest(before, line["nonce"], raw)
        before = line["hash"]
        for written, kept in zip(body.get("words", []), line["words"], strict=True):
            if kept["text"] is None:
                gone.add(body["key"] if body["kind"] == "amend" else kept["id"])
            else:
                assert re.fullmatch("[0-9a-f]{32}", kept["salt"])
                assert written["digest"] == digest(kept["salt"], kept["text"])
        gone -= set(body.get("struck", []))
        if "seed" in body:
            seed = bytes.fromhex(body["seed"]["bits"])
        check_chance(body, seed)
        jump = body.get("jump")
        lines_of_play.append(lines_of_play[jump["to"]] if jump else [*lines_of_play[-1], number])
        undoable |= {number} if body["kind"] in UNDOABLE else set()
    assert not gone
    assert (json.loads(header)["moves"], json.loads(header)["head"]) == (len(lines), before)
    return sorted(undoable - set(lines_of_play[-1]))


@pytest.fixture
def fork(store):
    eventful(store).strike("w10.1")
    fork = store.fork("camp", "spur")
    auction(fork, 'A text with ,"words": in it.')
    return fork


def test_the_page_is_enough_to_check_an_archive(store, fork):
    manual = start(store, "manual", manual_dice=True)
    auction(manual, "1 2 3")
    assert check("".join(fork.export())) == [7, 8]
    assert check("".join(manual.export())) == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["freeplayer", "mymf", "shooting_moon"])
def test_the_page_is_enough_to_check_a_bundled_game(game):
    session = Store(":memory:").new(game, ["Ana", "Bø", "Cy"], seed=1)
    while not session.status().over:
        session.play_on()
    undone = session.reply(session.undo(force=True)).undoes
    assert check("".join(session.export())) == undone


def test_such_a_checker_catches_a_changed_text_and_a_forged_roll(fork):
    lines = list(fork.export())
    forged = forged_archive(
        lines, lambda moves: event(moves[7]["body"], "rolled")["data"].update(faces=[6, 6, 6])
    )
    for archive in "".join(lines).replace("Spiders", "Snakes"), "".join(forged):
        with pytest.raises(AssertionError):
            check(archive)


def test_the_worked_values_are_right():
    assert f"`{faces(bytes(32), '1/turn/1', 3, 6)}`" in PAGE
    assert f"`{picks(bytes(32), '1/turn/2', 3, 10)}`" in PAGE
    assert digest("0" * 32, "Café") in PAGE


def test_the_page_names_every_stored_field_and_table(fork, on_disk, path):
    bodies = [json.loads(line)["body"] for line in list(fork.export())[1:]]
    parts = [body.get(field, {}) for body in bodies for field in ("jump", "opening", "seed")]
    parts += [each for body in bodies for each in body.get("words", []) + body.get("events", [])]
    with closing(sqlite3.connect(path)) as connection:
        tables = connection.execute("SELECT tbl_name FROM sqlite_master").fetchall()
    names = {name for part in bodies + parts for name in part} | {body["kind"] for body in bodies}
    names |= {table for (table,) in tables if table.startswith("turntale")}
    assert [name for name in names if f"`{name}`" not in PAGE] == []

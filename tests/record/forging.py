"""Altering a record as its owner could, with the hashes left stale or worked out again."""

import json
import sqlite3
from contextlib import closing
from hashlib import sha256


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def rechain(moves):
    before = ""
    for move in moves:
        hashed = before + move["nonce"] + compact(move["body"])
        before = move["hash"] = sha256(hashed.encode()).hexdigest()
    return before


def forged_archive(lines, edit):
    """Return an archive whose chain holds, after `edit` has changed its list of move lines."""
    header, *moves = map(json.loads, lines)
    edit(moves)
    header |= {"head": rechain(moves), "moves": len(moves)}
    return [compact(line) + "\n" for line in (header, *moves)]


def run_sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        assert connection.execute(statement, values).rowcount > 0


def tamper(path, number, edit, *, rechained):
    """Let `edit` change the body of one move in a store that holds a single session."""
    with closing(sqlite3.connect(path)) as connection, connection:
        rows = connection.execute("SELECT hash, nonce, body FROM turntale_moves ORDER BY move")
        moves = [{"hash": hash_, "nonce": n, "body": json.loads(body)} for hash_, n, body in rows]
        edit(moves[number - 1]["body"])
        if rechained:
            rechain(moves)
        connection.executemany(
            "UPDATE turntale_moves SET hash = ?, body = ? WHERE move = ?",
            [(move["hash"], compact(move["body"]), n) for n, move in enumerate(moves, 1)],
        )


def event(body, name):
    return next(each for each in body["events"] if each["name"] == name)


def variants(tree):
    """Yield `(path, copy)` for each copy of a JSON tree that differs from it in one place."""
    if isinstance(tree, dict | list):
        for key in tree if isinstance(tree, dict) else range(len(tree)):
            without = tree.copy()
            del without[key]
            yield (key, "removed"), without
            for path, changed in variants(tree[key]):
                copy = tree.copy()
                copy[key] = changed
                yield (key, *path), copy
    for other in _unlike(tree):
        if other != tree:
            yield (other,), other


def _unlike(value):
    if isinstance(value, bool):
        return [not value, None]
    if isinstance(value, int):
        return [value + 1, 0, -1, 2**62, "1"]
    if isinstance(value, str):
        return [value + "0", "", "\0", "\ufdd01x\ufdd1", None]
    return [None, [], {}, "x"]

"""Checking a log: its hash chain, its dice, and that the rules make each move as it was stored.

The three are independent. Someone who rewrites a move and every hash after it passes the first,
but still has to have rolled what the seed gives and played what the rules allow.
"""

from collections.abc import Iterator

from turntale._engine.chain import Broken
from turntale._engine.move_checks import checked_move
from turntale._engine.records import Move, Record
from turntale._history.log import PAGE, History, Progress, reported
from turntale._history.settings import TableSettings
from turntale._plugins.registry import Registry
from turntale._present.replies import Check, Verdict
from turntale._verify.chain import ChainAudit
from turntale._verify.dice import DiceAudit
from turntale._verify.indexes import IndexCheck
from turntale._verify.rules import RulesAudit


def verdict_on(
    history: History, registry: Registry, kept: str | None, progress: Progress | None
) -> Verdict:
    indexes = IndexCheck(history)
    head = indexes.head
    chain = ChainAudit(indexes, kept)
    checks: list[DiceAudit | RulesAudit] = []
    try:
        for record in reported(_records(history, head), head, progress):
            chain.add(record)
            if not checks:  # These two need the first move, which may be unreadable.
                settings = TableSettings(record.move)
                checks = [DiceAudit(settings), RulesAudit(history, registry, settings, indexes)]
            settings.note(record.move)
            for check in checks:
                check.add(record.move)
    except Broken as broken:
        chain.failure = chain.failure or broken
        unread = Check("not checked", "The log cannot be read to its end.", broken.move)
        dice, rules = (check.failure or unread for check in checks) if checks else (unread, unread)
    else:
        dice, rules = (check.failure or check.result() for check in checks)
    hash_, links = history.entry(head).hash, chain.result()
    return Verdict(session=history.name, move=head, hash=hash_, chain=links, dice=dice, rules=rules)


def _records(history: History, head: int) -> Iterator[Record]:
    """Like `History.records`, but says exactly where the log can no longer be read."""
    expected = 1
    while expected <= head:
        entries = history.storage.entries(history.id, expected, min(expected + PAGE - 1, head))
        moves: list[Move] = []
        for entry in entries:
            if entry.move != expected + len(moves) or not (move := _readable(entry.body)):
                break
            moves.append(move)
        if expected == 1 and moves and not moves[0].opening:
            moves = []
        if not moves:
            raise Broken(expected, f"move {expected} is missing or cannot be read")
        yield from history.with_texts(entries[: len(moves)], moves)
        expected += len(moves)


def _readable(body: bytes) -> Move | None:
    try:
        return checked_move(body)
    except (ValueError, RecursionError):
        return None

"""The files that a table brings: oracles, and perhaps the playbooks and moves of a whole game."""

import re
from pathlib import Path

from turntale import About, Document, File, Model, Refused
from turntale_freeform import playbooks
from turntale_freeform.playbooks import HEADERS, Playbook
from turntale_freeform.state import Move
from turntale_freeform.tables import Oracle, Oracles


class GameFile(Model):
    oracles: Oracles = Oracles()
    playbooks: dict[str, Playbook] = {}
    moves: dict[str, Move] = {}
    about: About = About()


def _is_json(file: Document) -> bool:
    return file.name.lower().endswith(".json") or bool(
        re.match(rb"\W{0,4}\{\W*\w", file.data[:100])
    )


def _read(file: Document) -> GameFile:
    read = GameFile()
    if _is_json(file):
        from turntale_freeform.datasworn import oracles_in

        read.oracles = oracles_in(file)
    else:
        if not file.legacy:  # 1.1.0 took every row for an oracle's.
            rows = file.take(**HEADERS)
            read.about = playbooks.about_in(rows["about"])
            read.moves = playbooks.moves_in(rows["moves"])
            read.playbooks = playbooks.playbooks_in(rows["playbooks"], read.moves)
            playbooks.note_missing_stats(file, read.moves, read.playbooks)
        for name, table in file.tables().items():
            read.oracles.add(Oracle(name=name, table=table), name)
    if not (read.oracles.by_id or read.playbooks or read.moves):
        raise Refused("\n".join(["It has no tables to roll on.", *file.notes[:20]]), "bad_file")
    _summarise(read, file.summary)
    return read


def _summarise(read: GameFile, summary: list[str]) -> None:
    for name, playbook in read.playbooks.items():
        titles = [*(each.title for each in playbook.things().values()), *playbook.moves]
        summary.append(f"The playbook “{name}” has: {', '.join(titles)}.")
    for name, move in read.moves.items():
        outcomes = ", ".join(each.when for each in move.outcomes) or "the usual outcomes"
        reading = move.reading and f", read as {move.reading}, with {outcomes}"
        summary.append(f"The move “{name}” rolls {move.dice}{reading}.")
    for name, table in ((each.name, each.table) for each in read.oracles.by_id.values()):
        size = "1 entry" if len(table.entries) == 1 else f"{len(table.entries)} entries"
        summary.append(f"“{name}” has {size}, on a {table.dice}.")


def _combined(files: list[GameFile]) -> GameFile:
    """Of two things with one name, the later file's counts."""
    whole = GameFile()
    for each in files:
        whole.oracles.by_id |= each.oracles.by_id
        whole.oracles.by_source |= each.oracles.by_source
        whole.playbooks |= each.playbooks
        whole.moves |= each.moves
    whole.oracles.credit = "; ".join(dict.fromkeys(filter(None, (f.oracles.credit for f in files))))
    return whole


def _has_rules(file: Document) -> bool:
    return not _is_json(file) and any(file.take(**HEADERS).values())


TABLES = File(
    "tables",
    "Your own oracles, playbooks and moves",
    _read,
    default=Path(__file__).with_name("oracles.md"),
    help="A spreadsheet, a Markdown file of lists, or Datasworn JSON.",
    suffixes=[".json", ".md"],
    template=Path(__file__).with_name("template.csv"),
    about=lambda read: read.about,
    recognises=_has_rules,
    kept_in="files",
    combine=_combined,
)

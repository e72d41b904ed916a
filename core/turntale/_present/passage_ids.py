"""The ids of the passages that the rules make. They never change: edits are stored under them."""

import re
from collections import Counter
from collections.abc import Iterator

from turntale._engine.records import Heading, Move, StoredEvent, encode
from turntale._game.words import words_in


def event_ids(move: Move) -> Iterator[tuple[str, StoredEvent]]:
    """Events are counted for each audience, so that no id tells that others were told something."""
    counts: Counter[str] = Counter()
    for event in move.events:
        audience = "" if event.to is None else "@" + "+".join(event.to)
        counts[audience] += 1
        yield f"e{move.move}.{counts[audience]}{audience}", event


def heading_ids(move: Move) -> Iterator[tuple[str, Heading]]:
    return ((f"h{move.move}.{number}", each) for number, each in enumerate(move.headings, 1))


def chapters_in(move: Move) -> dict[str, str]:
    """Return the titles of the chapters that a move opens, by their ids."""
    turns = {id_: event.text for id_, event in event_ids(move) if event.name == "turn_started"}
    return turns | {id_: each.text for id_, each in heading_ids(move) if each.scene is None}


def quoted_in(move: Move, passage: str) -> list[str]:
    """List the texts that one of a move's passages quotes."""
    if passage.startswith(("a", "c")):  # Its game has arranged it, and its id lists them.
        return [f"w{each}" for each in re.findall(r"\d+\.\d+", passage)]
    sentences = {id_: event.text for id_, event in event_ids(move)}
    sentences |= {id_: heading.text for id_, heading in heading_ids(move)}
    sentences[f"m{move.move}"] = encode([move.title, move.labels or move.value or ""]).decode()
    return words_in(sentences.get(passage, ""))

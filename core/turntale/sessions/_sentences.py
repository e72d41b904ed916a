"""Each kind of move, said in a sentence, so that every front end words the log alike."""

from typing import Any

from msgspec import UNSET

from turntale._engine.rewind import spoken
from turntale.sessions._replies import LogEntry


def sentence(entry: LogEntry) -> str:
    """Word an entry that has already passed the gate."""
    who, value = entry.player or "The table", entry.value
    key = (entry.key or "").replace("_", " ")
    shown = f" ({entry.secret or 'private'})" if value is UNSET else f": {_plain(value)}"
    match entry.kind:
        case "new":
            return f"{value['title']} begins, with {', '.join(value['players'].values())}."
        case "answer":
            who = f"{who}'s stand-in" if entry.via == "stand_in" else who
            return f"{who} skips {key}." if value is None else f"{who} answers {key}{shown}"
        case "act" if not key:
            return f"{who} takes a private action."
        case "act":
            return (
                f"{who} {'makes the ruling' if entry.ruling else 'takes the action'} {key}{shown}"
            )
        case "say":
            return f"{who} narrates{shown}"
        case "talk":
            return f"{who}, out of character{shown}"
        case "restart":
            return f"{who} {'skips' if value else 'restarts'} the turn."
        case "undo":
            forced = f", forcing past {', '.join(entry.crossed)}" if entry.crossed else ""
            return f"{who} takes back {spoken(entry.undoes or [])}{forced}."
        case "redo":
            return f"{who} brings back {spoken(entry.redoes or [])}."
        case "amend":
            return f"{who} amends {key}{shown}"
        case "strike":
            return f"The text {key} is struck."
        case "pause":
            return "The table is paused."
        case "resume":
            return "Play resumes."
        case "handover":
            return f"{value} takes over the seat {entry.key}."
        case "line":
            return f"A line is drawn, to be left out{shown}"
        case "veil":
            return f"A veil is drawn, to stay off screen{shown}"
        case _:
            return f"Forked from {value['session']} at move {value['move']}, with new dice."


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_plain, value)) or "none"
    if isinstance(value, dict):
        given = {key: each for key, each in value.items() if each is not None}
        return "; ".join(f"{key} = {_plain(each)}" for key, each in given.items()) or "nothing"
    return str(value)

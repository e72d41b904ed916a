"""Each kind of move, said in a sentence. A sentence holds handles, and has yet to pass the gate."""

from typing import Any

from turntale._basics.dice import CHOSEN_SEED
from turntale._basics.printable import isolated
from turntale._engine.records import END, TITLE, Move, move_of
from turntale._engine.rewind import spoken
from turntale._game.prompts.base import Option
from turntale._game.prompts.labels import Labels, spelt
from turntale._game.words import player
from turntale._history.settings import TableSettings


def sentence(move: Move, settings: TableSettings, shows_value: bool, crossed: list[str]) -> str:
    """`crossed` is what an undo was forced past, as far as the viewer saw."""
    who, value = _mover(move), move.value
    title = f"“{_title(move)}”" if move.title else move.key.replace("_", " ")
    given = f" ({move.secret or 'private'})."
    if shows_value:
        given = ": " + ("; ".join(fields_of(move.labels, value, settings)) or "nothing")
    match move.kind:
        case "new":
            everyone = ", ".join(map(player, settings.players))
            chosen = f" {CHOSEN_SEED}" if move.seed and move.seed.predictable else ""
            return f"{settings.opening.title} begins, with {everyone}.{chosen}"
        case "answer" if move.via == "presumed":
            return f"{who}'s consent is taken as given: {move.title}"
        case "answer":
            if move.secret == "private" and not shows_value:
                return f"{who} answers a private question."
            skips = shows_value and value is None
            return f"{who} skips {title}." if skips else f"{who} answers {title}{given}"
        case "act" if not shows_value:
            return f"{who} takes a private action."
        case "act":
            does = "makes the ruling" if move.ruling else "takes the action"
            return f"{who} {does} {title}{given}"
        case "say":
            return f"{who}, as {move.voice}{given}" if move.voice else f"{who} narrates{given}"
        case "talk" if move.secret:
            whom = " and ".join(map(isolated, whispered_to(move, settings)))
            return f"{who} whispers to {whom}: {value}" if shows_value else f"{who} whispers."
        case "whispers":
            return f"{who} turns whispers {'on' if value else 'off'}."
        case "bot" if value == "once":
            return f"The stand-in answers for {player(move.key)}, this once."
        case "bot" if value:
            return f"The stand-in plays for {player(move.key)}."
        case "bot":
            return f"{player(move.key)} plays again, in place of the stand-in."
        case "remind":
            return f"The table is still waiting for {_named(value)}."
        case "set":
            return f"{who} changes {title if shows_value else 'something private'}."
        case "join":
            is_back = move.move not in settings.holders.get(move.seat or "", ())
            return f"{who} {'returns to' if is_back else 'joins'} the table."
        case "leave":
            return f"{who} leaves the table."
        case "timeout":
            return f"Time is up for {late}." if (late := _named(value)) else "Time is up."
        case "talk":
            return f"{who}, out of character{given}"
        case "restart":
            return f"{who} {'skips' if value else 'restarts'} the turn."
        case "undo" if move.jump:
            forced = f", forcing past {', '.join(crossed)}" if crossed else ""
            return f"{who} takes back {spoken(move.jump.moves)}{forced}."
        case "redo" if move.jump:
            return f"{who} brings back {spoken(move.jump.moves)}."
        case "amend":
            return f"{who} amends a text of move {move_of(move.key)}{given}"
        case "edit":
            return f"{who} {_edit(move) if shows_value else 'edits their own copy of the story.'}"
        case "strike":
            return f"A text of move {move_of(move.key)} is struck from the record."
        case "pause":
            return "The table is paused."
        case "resume":
            return "Play resumes."
        case "handover":
            before, seat = settings.player_before(move.key, move.move), player(move.key)
            change = "gets a new link" if before == value else f"takes over from {isolated(before)}"
            return f"{seat} {change} ({settings.titles.get(move.key)})."
        case "line":
            return f"A line is drawn, to be left out{given}"
        case "veil":
            return f"A veil is drawn, to stay off screen{given}"
        case "fork":
            return f"Forked from {value['session']} at move {value['move']}, with new dice."
    return "A newer Turntale made this move."


def _mover(move: Move) -> str:
    if move.seat is None:
        return "The table"
    if move.via == "setup":
        return f"For {player(move.seat)}, the setup"
    return player(move.seat) + "'s stand-in" * move.is_stand_ins


def _named(seats: object) -> str:
    return " and ".join(map(player, map(str, seats))) if isinstance(seats, list) else ""


def whispered_to(move: Move, settings: TableSettings) -> list[str]:
    """Name those whom a move was whispered to, if it was."""
    audience = move.words[0].to if move.kind == "talk" and move.words else None
    listeners = (audience or ())[1:]  # The first is whoever spoke.
    return [settings.player_before(each.partition("@")[0], move.move) for each in listeners]


def _edit(move: Move) -> str:
    edit = move.edit
    if edit.how == "revert":
        return f"reverts the edit of move {edit.move}."
    if edit.how == "hide":
        return f"hides passage {move.key} from the story."
    if edit.how == "reword":
        does = "titles the story" if move.key == TITLE else f"rewords passage {move.key}"
    else:
        places = {TITLE: "begins the story with", END: "adds to the epilogue"}
        does = places.get(move.key, f"adds to the story, after passage {move.key}")
    return f"{does}: {edit.text}"


def bare_labels(value: Any, settings: TableSettings) -> Labels:
    """Label an answer of which only the keys and ids are known."""
    seats = [Option(seat, player(seat)) for seat in settings.players]
    given = value.items() if isinstance(value, dict) else [("", value)]
    return [(k.replace("_", " ").capitalize(), spelt(seats, v)) for k, v in given if v is not None]


def fields_of(labels: Labels, value: Any, settings: TableSettings) -> list[str]:
    return [
        f"{title}{'' if title.endswith(('?', ':', '.')) else ':'} {text}" if title else text
        for title, text in labels or bare_labels(value, settings)
    ]


def _title(move: Move) -> str:
    """A question of several lines that the move goes on to tell is named by its first."""
    first, more, _ = move.title.partition("\n")
    is_told = more and any(each.text == move.title and each.to is None for each in move.events)
    return f"{first} …" if is_told else move.title

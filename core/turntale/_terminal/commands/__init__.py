"""The lines that begin with a slash."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from turntale._basics.errors import brief
from turntale._basics.matching import find
from turntale._game.editables import entries_of
from turntale._terminal import saving
from turntale._terminal.commands import answering, care, editing, reading, sheets, speaking
from turntale._terminal.drawing.blocks import draw_fields
from turntale._terminal.game import TerminalGame
from turntale._terminal.slash import COMMANDS, command_in
from turntale.sessions import Refused


class Command(NamedTuple):
    usage: str
    run: Callable[[TerminalGame, str], None]
    help: str


def _shared(usage: str, run: Callable[[TerminalGame, str], None] | None = None) -> Command:
    """Offer a command that scripts have too. Here `usage` may leave out what can be asked for."""
    name = usage.split()[0]
    return Command(usage, run or partial(care.make, name), COMMANDS[name].help)


def _help(terminal: TerminalGame, _: str) -> None:
    page = terminal.page
    page.heading("How to play")
    page.paragraph(
        "Answer what is asked, in any letter case. For an option, its number or its first "
        "letters will do. To go on to a new line, end this one with a backslash. A player's or a "
        "character's name and a colon, then some words, adds those words to the story. "
        "Every move is saved."
    )
    for title, commands in _GROUPS.items():
        page.heading(title)
        draw_fields(page, [(f"/{each.usage}", each.help) for each in commands], 2)
    statuses = (terminal.session.status(seat, detail="outline") for seat in terminal.here)
    titles = {action.id: action.title for status in statuses for action in status.actions}
    if rows := [(command_for(id_), titles[id_]) for id_ in _actions(terminal) if id_ in titles]:
        page.heading("In this game, just now")
        draw_fields(page, rows, 2)


_GROUPS = {
    "Answering": [
        Command("look", answering.look, "Show the question again"),
        Command("as NAME", answering.turn_to, "Turn to another player's question"),
        _shared("aloud [NOTE]", answering.aloud),
        Command("find [WORDS]", answering.find, "Search a long list of options"),
        Command("more", answering.more, "Be asked a form's optional questions too"),
        Command("back", answering.back, "Go back a field, or leave a question for now"),
        _shared("skip", answering.skip),
        Command("done", answering.done, "Send a form as it stands"),
        Command("cancel", answering.cancel, "Drop what you have begun"),
        _shared("auto", answering.auto),
    ],
    "At any time": [
        _shared("say [NAME:] TEXT", speaking.say),
        _shared("voice CHARACTER: TEXT", speaking.voice),
        _shared("ooc [NAME:] TEXT", partial(speaking.say, ooc=True)),
        _shared("whisper NAME[: TEXT]", speaking.whisper),
        _shared("set [NAME = VALUE]", sheets.set_),
        Command("actions [NAME]", speaking.act, COMMANDS["act"].help),
        Command("rulings [NAME]", partial(speaking.act, ruling=True), "Overrule, giving a reason"),
    ],
    "Reading": [
        Command("sheet [PART]", reading.sheet, "Show the sheets and the board, or a part of them"),
        Command("board", reading.board, "Show the board alone"),
        Command("secrets [NAME]", reading.secrets, "Show what one player alone may see"),
        Command("rules", reading.rules, "Say what the game is about"),
        Command("log [COUNT]", reading.log, "List the last moves, with their numbers"),
        Command("story", reading.story, "Tell the story so far"),
        Command("save [FILE]", saving.save, "Write the story to a .md, .html or .epub file"),
        _shared("edit [HOW]", editing.edit),
    ],
    "Mending": [
        _shared("undo [MOVE]"),
        _shared("redo [MOVE]"),
        Command("object", care.object_, "Object, where your consent was taken as given"),
        _shared("amend [WORDS]", care.amend),
        _shared("strike [WORDS]", care.strike),
        _shared("restart"),
        Command("allow", partial(care.settle, "allow"), "Allow a request from a browser"),
        Command("decline", partial(care.settle, "decline"), "Decline it"),
    ],
    "The table": [
        _shared("pause"),
        _shared("resume"),
        _shared("line TOPIC"),
        _shared("veil TOPIC"),
        _shared("handover", care.handover),
        _shared("join PLAYER"),
        _shared("leave [NAME]", care.leave),
        _shared("whispers on|off"),
        _shared("tick [early]"),
        _shared("bot NAME", care.bot),
        Command("help", _help, "Show this list"),
        Command("quit", answering.leave, "Leave; the game can be resumed"),
    ],
}
_COMMANDS = {each.usage.split()[0]: each for group in _GROUPS.values() for each in group}
_OTHER_NAMES = {"act": "actions", "exit": "quit", "q": "quit", "?": "help"}


def exists(name: str) -> bool:
    return name.lower() in _COMMANDS or name.lower() in _OTHER_NAMES


def command_for(action: str) -> str:
    return f"/act {action}" if exists(action) else f"/{action}"


def is_action(terminal: TerminalGame, name: str) -> bool:
    """Say whether a command is the id of one of the game's actions, as in `/roll 2d6`."""
    return not exists(name) and name in _actions(terminal)


def _actions(terminal: TerminalGame) -> list[str]:
    game = terminal.session.about()
    return [each.id for each in game.actions if not each.ruling] if game else []


def run(terminal: TerminalGame, line: str, *, has_changed: bool = False) -> None:
    """Carry out a command. A unique prefix names one too.

    `has_changed` says that the line was begun at another question.
    """
    name, rest = command_in(line)
    name = _OTHER_NAMES.get(name, name) or "help"
    if name not in _COMMANDS and terminal.seat_named(who := f"{name} {rest}"):
        answering.turn_to(terminal, who)
    elif is_action(terminal, name):
        speaking.act_at_once(terminal, name, rest)
    elif found := find(name, dict.fromkeys(_COMMANDS, ()), partly=True):
        if has_changed and _COMMANDS[found] in _GROUPS["Answering"]:
            message = f"The question changed while you typed /{found}, so look again first."
            raise Refused(message, "stale_prompt")
        _COMMANDS[found].run(terminal, rest)
    else:
        nearest = get_close_matches(name, [*_COMMANDS, *_actions(terminal)], 1)
        near = "".join(f" Did you mean /{each}?" for each in nearest)
        message = f"There is no command {brief('/' + name)}.{near} /help lists them."
        raise Refused(message, "unknown_command")


def completions(terminal: TerminalGame) -> dict[str, list[str]]:
    """Return each command, with the words that may follow it."""
    names = [seat.player for seat in terminal.status.seats]
    words = {f"/{name}": names * ("NAME" in each.usage) for name, each in _COMMANDS.items()}
    words["/say"] = words["/ooc"] = [f"{terminal.name(seat)}:" for seat in terminal.here]
    words["/set"] = [entry.name for entry in entries_of(terminal.status.view)]
    words["/sheet"] = [block.title for block in terminal.status.view]
    return {command_for(id_).split()[0]: [] for id_ in _actions(terminal)} | words

"""The lines that begin with a slash: play's own commands, and those of the verbs."""

from collections.abc import Callable
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from turntale._client.basics import find
from turntale._client.blocks import entries_of
from turntale._client.slash import slash_commands
from turntale._client.typed_line import TypedLine, actions_of, channels_of, no_such_command
from turntale._terminal import saving
from turntale._terminal.commands import (
    answering,
    care,
    editing,
    going_back,
    reading,
    sheets,
    speaking,
    verbs,
)
from turntale._terminal.drawing.blocks import draw_fields
from turntale._terminal.game import TerminalGame
from turntale.sessions import Refused


class Command(NamedTuple):
    """One of play's own. It is given the words that follow its name."""

    usage: str
    run: Callable[[TerminalGame, str], None]
    help: str = ""


class Control(NamedTuple):
    """A better way to make a verb's command than `verbs.make`. It asks for what is left out."""

    usage: str
    run: Callable[[TerminalGame, TypedLine], None]
    help: str = ""


def _help(terminal: TerminalGame, _: str) -> None:
    page = terminal.page
    page.heading("How to play")
    page.paragraph(
        "Answer what is asked, in any letter case. For an option, its number or its first "
        "letters will do. To go on to a new line, end this one with a backslash. A player's or a "
        "character's name and a colon, then some words, adds those words to the story. "
        "Every move is saved."
    )
    for title, rows in _listing().items():
        page.heading(title)
        draw_fields(page, [(f"/{usage}", help) for usage, help in rows], 2)
    seats = [terminal.viewer] if terminal.has_hidden_roles else terminal.here
    statuses = (terminal.session.status(seat, detail="outline") for seat in seats)
    titles = {action.id: action.title for status in statuses for action in status.actions}
    if rows := [
        (command_for(id_), titles[id_]) for id_ in actions_of(terminal.session) if id_ in titles
    ]:
        page.heading("In this game, just now")
        draw_fields(page, rows, 2)


_OWN = {
    "Answering": [
        Command("look", answering.look, "Show the question again"),
        Command("as NAME", answering.turn_to, "Turn to another player's question"),
        Command("aloud [NOTE]", answering.aloud),
        Command("find [WORDS]", answering.find, "Search a long list of options"),
        Command("more", answering.more, "Be asked a form's optional questions too"),
        Command("back", answering.back, "Go back a field, or leave a question for now"),
        Command("skip", answering.skip),
        Command("done", answering.done, "Send a form as it stands"),
        Command("cancel", answering.cancel, "Drop what you have begun"),
        Command("auto", answering.auto),
    ],
    "Reading": [
        Command("sheet [PART]", reading.sheet, "Show the sheets and the board, or a part of them"),
        Command("board", reading.board, "Show the board alone"),
        Command("secrets [NAME]", reading.secrets, "Show what one player alone may see"),
        Command("rules", reading.rules),
        Command("log [COUNT]", reading.log, "List the last moves, with their numbers"),
        Command("story", reading.story),
        Command("recap", reading.recap),
        Command("lookup NAME", reading.lookup),
    ],
    "Go back": [
        Command("object", going_back.object_, "Object, where your consent was taken as given"),
        Command(
            "allow", partial(going_back.settle, "allow"), "Allow a request that came by a link"
        ),
        Command("decline", partial(going_back.settle, "decline"), "Decline it"),
        Command("withdraw", partial(going_back.settle, "withdraw"), "Withdraw your own"),
        Command("undone [WORDS]", going_back.undone, "Get back a text of yours that was undone"),
    ],
    "Keep": [Command("save [FILE]", saving.save, "Write the story to a .md, .html or .epub file")],
    "Leaving": [
        Command("help", _help, "Show this list"),
        Command("quit", answering.leave, "Leave; the game can be resumed"),
    ],
}
_CONTROLS = [
    Control("say [NAME:] TEXT", speaking.say),
    Control("voice NAME: TEXT", speaking.say),
    Control("ooc [NAME:] TEXT", speaking.say),
    Control("whisper NAME: TEXT", speaking.whisper),
    Control("picture FILE [TEXT]", speaking.show_picture, "Show a picture, and say what is in it"),
    Control("portrait FILE [TEXT]", speaking.show_picture),
    Control("set [NAME = VALUE]", sheets.set_),
    Control("actions [NAME]", speaking.act, "Do something that the game allows at any time"),
    Control("rulings [NAME]", speaking.act, "Overrule the referee, giving a reason"),
    Control("undo [MOVE]", going_back.undo, "Take back the last move, or an earlier one"),
    Control("diff [MOVE]", verbs.make),
    Control("search [WORDS]", verbs.make),
    Control("rolls [NAME]", verbs.make),
    Control("redo [MOVE]", verbs.make),
    Control("restart [skip]", going_back.restart),
    Control("amend [WORDS]", care.amend),
    Control("strike [WORDS]", care.strike),
    Control("edit [HOW]", editing.edit),
    Control("handover [NAME]", care.handover),
    Control("leave [NAME]", care.leave),
    Control("bot NAME", care.bot),
]
_OTHER_NAMES = {"act": "actions", "exit": "quit", "q": "quit", "?": "help"}
_NOT_IN_PLAY = ("act", "show", "wait")
"""Play shows the table, and waits, by itself."""


@cache
def _commands() -> dict[str, Command | Control]:
    slash = (each for each in slash_commands().values() if each.name not in _NOT_IN_PLAY)
    by_default = [Control(each.usage, verbs.make) for each in slash]
    every: list[Command | Control] = [*by_default, *_CONTROLS, *chain(*_OWN.values())]
    return {each.usage.split()[0]: each for each in every}


def _listing() -> dict[str, list[tuple[str, str]]]:
    """Return each command's usage and help, by heading. Help that it lacks is its verb's."""
    slash = slash_commands()
    groups: dict[str, list[Command | Control]] = {"Answering": [], "Reading": []}
    for name, command in _commands().items():
        if isinstance(command, Control):
            groups.setdefault(slash.get(name, slash["act"]).verb.group, []).append(command)
    for title, own in _OWN.items():
        groups.setdefault(title, []).extend(own)
    return {
        title: [(each.usage, each.help or slash[each.usage.split()[0]].help) for each in commands]
        for title, commands in groups.items()
    }


def exists(name: str) -> bool:
    return name.lower() in _commands() or name.lower() in _OTHER_NAMES


def command_for(action: str) -> str:
    return f"/act {action}" if exists(action) else f"/{action}"


def run(terminal: TerminalGame, line: TypedLine, *, has_changed: bool) -> None:
    """Carry out a command. A unique prefix names one too.

    `has_changed` says that the line was begun at another question.
    """
    name = _OTHER_NAMES.get(line.command or "?", line.command or "")
    commands, actions = _commands(), actions_of(terminal.session)
    if name in (channels := channels_of(terminal.session)):
        speaking.talk_in_channel(terminal, line, channels[name])
    elif name not in commands and terminal.seat_named(who := f"{name} {line.words}"):
        answering.turn_to(terminal, who)
    elif name not in commands and name in actions:
        speaking.act_at_once(terminal, line)
    elif (found := find(name, dict.fromkeys(commands, ()), partly=True)) is None:
        raise no_such_command(name, [*commands, *actions, *channels], "/help lists them.")
    elif isinstance(command := commands[found], Control):
        command.run(terminal, replace(line, command=found))
    elif line.seat:
        message = f"Turn to them with /as {terminal.name(line.seat)}, and then give the command."
        raise Refused(message, "malformed")
    elif has_changed and command in _OWN["Answering"]:
        message = f"The question changed while you typed /{found}, so look again first."
        raise Refused(message, "stale_prompt")
    else:
        command.run(terminal, line.words)


def completions(terminal: TerminalGame) -> dict[str, list[str]]:
    """Return each command, with the words that may follow it."""
    names = [seat.player for seat in terminal.status.seats]
    words = {f"/{name}": names * ("NAME" in each.usage) for name, each in _commands().items()}
    words["/say"] = words["/ooc"] = [f"{terminal.name(seat)}:" for seat in terminal.here]
    words["/set"] = [entry.name for entry in entries_of(terminal.status.view)]
    words["/sheet"] = [block.title for block in terminal.status.view]
    return {command_for(id_).split()[0]: [] for id_ in actions_of(terminal.session)} | words

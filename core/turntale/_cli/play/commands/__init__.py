"""The lines that begin with a slash."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches

from turntale._cli.drawing.blocks import draw_fields
from turntale._cli.play import agenda, keeping
from turntale._cli.play.commands import answering, care, reading, speaking
from turntale._cli.play.sitting import Sitting
from turntale._cli.wording import first_word
from turntale._rules.errors import brief
from turntale._rules.matching import find
from turntale.sessions import Refused


@dataclass(frozen=True)
class Command:
    usage: str
    run: Callable[[Sitting, str], None]
    help: str

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def _help(sitting: Sitting, _: str) -> None:
    page = sitting.page
    page.heading("How to play")
    page.paragraph(
        "Answer what is asked, in any letter case. For an option, its number or its first "
        "letters will do. To go on to a new line, end this one with a backslash. A player's name "
        "and a colon, then some words, adds those words to the story. Every move is saved."
    )
    for title, commands in _GROUPS.items():
        page.heading(title)
        draw_fields(page, [(f"/{each.usage}", each.help) for each in commands], 2)


_GROUPS = {
    "Answering": [
        Command("look", answering.look, "Show the question again"),
        Command("as NAME", answering.give_floor, "Turn to another player's question"),
        Command("aloud", answering.aloud, "Say that a passage was told out loud"),
        Command("back", answering.back, "Go back a field, or leave a question for now"),
        Command("skip", answering.skip, "Leave out something optional"),
        Command("done", answering.done, "Send a form as it stands"),
        Command("cancel", answering.cancel, "Drop what you have begun"),
        Command("auto", answering.auto, "Let the stand-in answer this once"),
    ],
    "At any time": [
        Command("say [NAME:] TEXT", speaking.say, "Add to the story"),
        Command("ooc [NAME:] TEXT", speaking.out_of_character, "Talk outside the story"),
        Command(
            "actions [NAME]", speaking.actions, "Do something that the game allows at any time"
        ),
        Command("rulings [NAME]", speaking.rulings, "Overrule the software, giving a reason"),
    ],
    "Reading": [
        Command("sheet [PART]", reading.sheet, "Show the sheets and the board, or a part of them"),
        Command("board", reading.board, "Show the board alone"),
        Command("secrets [NAME]", reading.secrets, "Show what one player alone may see"),
        Command("rules", reading.rules, "Say what the game is about"),
        Command("log [COUNT]", reading.log, "List the last moves, with their numbers"),
        Command("story", reading.story, "Tell the story so far"),
        Command("save [FILE]", keeping.save, "Write the story to a .md or .html file"),
    ],
    "Mending": [
        Command("undo [MOVE]", care.undo, "Take back the last move, or all after MOVE"),
        Command("redo [MOVE]", care.redo, "Bring back what was undone"),
        Command("amend [WORDS]", care.amend, "Correct a text"),
        Command("strike [WORDS]", care.strike, "Destroy a text for good; nobody is named"),
        Command("restart", care.restart, "Begin this turn afresh, or skip it"),
    ],
    "The table": [
        Command("pause", care.pause, "Stop play, with no name and no reason"),
        Command("resume", care.resume, "Go on after a pause"),
        Command("line TOPIC", care.line, "Leave a topic out of the story"),
        Command("veil TOPIC", care.veil, "Keep a topic off screen"),
        Command("handover", care.handover, "Give a seat to someone else"),
        Command("bot NAME", care.bot, "Give a seat to the stand-in, or take it back"),
        Command("help", _help, "Show this list"),
        Command("quit", answering.leave, "Leave; the game can be resumed"),
    ],
}
_COMMANDS = {each.name: each for group in _GROUPS.values() for each in group}
_OTHER_NAMES = {"act": "actions", "exit": "quit", "q": "quit", "?": "help"}


def exists(name: str) -> bool:
    return name.lower() in _COMMANDS or name.lower() in _OTHER_NAMES


def run(sitting: Sitting, line: str) -> None:
    """Carry out a command, given without its slash. A unique prefix names one too."""
    name, rest = first_word(line)
    if name.isdecimal():
        agenda.take_up(sitting, name)
        return
    name = _OTHER_NAMES.get(name.lower(), name.lower()) or "help"
    if name not in _COMMANDS and sitting.seat_named(line):
        answering.give_floor(sitting, line)
    elif found := find(name, dict.fromkeys(_COMMANDS, ()), partly=True):
        _COMMANDS[found].run(sitting, rest)
    else:
        near = "".join(f" Did you mean /{each}?" for each in get_close_matches(name, _COMMANDS, 1))
        message = f"There is no command {brief('/' + name)}.{near} /help lists them."
        raise Refused(message, "unknown_command")


def completions(sitting: Sitting) -> dict[str, list[str]]:
    """Return each command, with the words that may follow it."""
    names = [seat.player for seat in sitting.status.seats]
    words = {f"/{each.name}": names * ("NAME" in each.usage) for each in _COMMANDS.values()}
    words["/say"] = words["/ooc"] = [f"{sitting.name(seat)}:" for seat in sitting.here]
    words["/sheet"] = [block.title for block in sitting.status.view]
    return words

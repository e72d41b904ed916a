"""Choosing a session to resume, or setting up a new one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from turntale import Document, Option
from turntale._client.basics import checked_player, find, local_time, loose
from turntale._client.prompts import spelt
from turntale._client.typed_line import is_command, read_line
from turntale._terminal.asking import completions, draw_field
from turntale._terminal.bots import is_bot_name
from turntale._terminal.dialog import Dialog, any_of, menu, words
from turntale._terminal.drawing.page import QUIET, Page
from turntale._terminal.game import Leaving
from turntale._terminal.keyboard import Keyboard, LinePrompt
from turntale._terminal.paths import path_in
from turntale.sessions import FileInfo, GameInfo, PromptInfo, Refused, Session, Store, Summary

_SESSIONS_TO_OFFER = 5
_HELP = "Answer the question above. /back starts again, and /quit leaves."


@dataclass
class NewSessionFlags:
    """What the command line has already settled about a new session."""

    players: list[str] = field(default_factory=list)
    name: str | None = None
    setup: str | None = None
    options: dict[str, object] = field(default_factory=dict)
    house_rules: list[str] = field(default_factory=list)
    seed: int | None = None
    manual_dice: bool = False
    files: Mapping[str, str | Document] = field(default_factory=dict)


class _StartingAgain(Exception):
    pass


class Lobby:
    """`bots` are the seats or players that `--bot` names, whose names need not be asked.

    The players are `together` if they all sit at this keyboard.
    """

    def __init__(
        self, store: Store, page: Page, keyboard: Keyboard, bots: list[str], *, together: bool
    ) -> None:
        self._together = together
        self._store, self._page, self._keyboard, self._bots = store, page, keyboard, bots

    def enter(self, game: GameInfo | None, flags: NewSessionFlags) -> Session:
        """Return a session to play, asking for whatever `flags` leave open."""
        while True:
            try:
                if game is None and flags == NewSessionFlags() and (resumed := self._resume()):
                    return resumed
                return self._start(game or self._choose_game(), flags)
            except _StartingAgain:
                continue

    def _resume(self) -> Session | None:
        unfinished = [each for each in self._store.sessions() if each.seats and not each.over]
        if not unfinished:
            return None
        titles = {game.id: game.title for game in self._store.catalog.games()}
        listed = {f"resume {each.session}": each for each in unfinished[:_SESSIONS_TO_OFFER]}
        options = [Option("new", "Start a new game")]
        options += (Option(id_, each.session, _gist(each, titles)) for id_, each in listed.items())
        chosen = self._ask(menu("Start a game, or go on with one?", options))
        return None if chosen == "new" else self._store.open(listed[chosen].session)

    def _choose_game(self) -> GameInfo:
        games = self._store.catalog.games()
        if not games:
            raise Refused("No game is installed. The command games may say why.", "unknown_game")
        options = [Option(game.id, game.title, _pitch(game)) for game in games]
        return self._store.catalog.game(self._ask(menu("Which game?", options)))

    def _start(self, game: GameInfo, given: NewSessionFlags) -> Session:
        flags = NewSessionFlags(**vars(given))
        # A script that names its players gets what `new` would give.
        if self._together and (self._keyboard.attended or not given.players):
            flags.options = _at_one_keyboard(game) | given.options
        flags.files = self._read(game, given.files)
        if not given.players:
            flags.players = self._ask_players(game)
            for file in (each for each in game.files if each.key not in flags.files):
                flags.files = {**flags.files, **self._ask_file(game, file)}
            flags.setup = given.setup or self._ask_setup(game)
            self._ask_settings(game, flags)
        while True:
            try:
                return self._store.new(game.id, **vars(flags))
            except Refused as refusal:
                unsettled = game.option_to_settle(refusal)
                if unsettled and (self._keyboard.attended or not given.players):
                    flags.options = flags.options | {unsettled.key: self._ask(unsettled)}
                    continue
                if given != NewSessionFlags():
                    raise
                self._page.warn(refusal.message)
                raise _StartingAgain from None

    def _read(self, game: GameInfo, given: Mapping[str, str | Document]) -> dict[str, Document]:
        files = self._store.catalog.read_files(game.id, given)
        for file in files.values():
            for note in file.notes:
                self._page.warn(f"{file.name}: {note}")
        return files

    def _ask_file(self, game: GameInfo, file: FileInfo) -> dict[str, Document]:
        prompt = words(file.title, file.help)
        prompt.optional = not file.needed
        hint = (
            "Type the file's path, or drop it here."
            + " Enter plays without one of your own." * prompt.optional
        )
        while typed := self._ask(prompt, hint, path=True):
            try:
                return self._read(game, {file.key: path_in(typed)})
            except Refused as refusal:
                self._page.warn(refusal.message)
        return {}

    def _ask_players(self, game: GameInfo) -> list[str]:
        self._page.heading(game.title, game.player_count)
        self._page.line(("Type each player's name, or bot to let the software play a seat.", QUIET))
        players: dict[str, str] = {}
        for seat, title in game.seats.items():
            name = "bot" if any(find(who, {seat: ()}) for who in self._bots) else None
            while seat not in players:
                optional = len(players) >= game.min_players
                if (name := name or self._ask_name(title, optional)) is None:
                    return list(players.values())
                if loose(name) == "bot":
                    bots = sum(map(is_bot_name, players.values()))
                    name = f"Bot {bots + 1}" if bots else "Bot"
                try:
                    taken = dict.fromkeys(game.seats, "") | players
                    players[seat] = checked_player(name, seat, taken)
                except Refused as refusal:
                    self._page.warn(refusal.message)
                    name = None
        return list(players.values())

    def _ask_name(self, title: str, optional: bool) -> str | None:
        prompt = words(f"Who plays {title}?")
        prompt.optional = optional
        name: str | None = self._ask(prompt, "Press Enter if that is everyone." * optional)
        return name

    def _ask_setup(self, game: GameInfo) -> str | None:
        if not game.setups:
            return None
        options = [Option(id_, title) for id_, title in game.setups.items()]
        options.append(Option("own", "Make up our own"))
        help = "A ready-made opening has its characters written, so it is the quickest way in."
        chosen: str = self._ask(menu("How would you like to begin?", options, help))
        return chosen if chosen in game.setups else None

    def _ask_settings(self, game: GameInfo, flags: NewSessionFlags) -> None:
        ways = [Option("usual", "Begin"), Option("change", "Change the settings first")]
        title = "Ready? The usual settings suit a first game."
        prompt = menu(title, ways)
        prompt.optional = True
        if self._ask(prompt, "Enter begins.") != "change":
            return
        dice = [Option("software", "The software"), Option("manual", "We do, with real dice")]
        if game.dice:
            flags.manual_dice = self._ask(menu("Who rolls?", dice), kept="software") == "manual"
        for option in game.options:
            prompt = msgspec.structs.replace(option.prompt, optional=True)
            usual = (
                spelt(prompt.options, flags.options.get(prompt.key, option.default)) or "nothing"
            )
            if (value := self._ask(prompt, f"Enter keeps it as it is: {usual}.")) is not None:
                flags.options = {**flags.options, prompt.key: value}
        if rules := [Option(id_, title) for id_, title in game.house_rules.items()]:
            prompt = any_of("Any house rules?", rules)
            flags.house_rules = self._ask(prompt) or flags.house_rules

    def _ask(
        self, prompt: PromptInfo, hint: str | None = None, kept: object = None, path: bool = False
    ) -> Any:
        answers: list[object] = []
        question = Dialog(prompt, answers.append, hint=hint, values={prompt.key: kept})
        self._page.gap()
        draw_field(self._page, question)
        commands = {"/back": (), "/help": (), "/quit": ()}
        line_prompt = LinePrompt(answers=completions(question), commands=commands)
        while not answers:
            try:
                line = (self._keyboard.read(line_prompt, lambda: False) or "").strip()
                if path and line.startswith("/") and line not in commands:
                    question.enter(line)
                elif is_command(line):
                    self._command(read_line(line).command)
                elif line or question.takes_empty_line:
                    question.enter(line.removeprefix("/"))
            except Refused as refusal:
                self._page.warn(refusal.message)
        return answers[0]

    def _command(self, name: str | None) -> None:
        if name in ("quit", "exit", "q"):
            raise Leaving
        if name == "back":
            raise _StartingAgain
        self._page.line(_HELP)


def _at_one_keyboard(game: GameInfo) -> dict[str, object]:
    values = {option.prompt.key: option.at_one_keyboard for option in game.options}
    return {key: value for key, value in values.items() if value is not None}


def _pitch(game: GameInfo) -> str:
    opening, stop, _ = game.summary.partition(". ")
    return f"{game.player_count}. {game.length and f'{game.length}. '}{opening}{stop}".strip()


def _gist(session: Summary, titles: dict[str, str]) -> str:
    players = ", ".join(seat.player for seat in session.seats)
    day = local_time(session.at, "%Y-%m-%d")
    return f"{titles.get(session.game, session.game)} with {players}, {day}"

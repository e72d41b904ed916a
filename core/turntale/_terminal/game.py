"""A game at one terminal: who is here, and what they have been told."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from msgspec.structs import replace

from turntale import Option
from turntale._client.basics import find, isolated, only_watching
from turntale._client.linked import AnySession, LinkedSession
from turntale._client.prompts import spelt
from turntale._terminal.bots import Bots, is_bot_name
from turntale._terminal.dialog import Dialog, menu
from turntale._terminal.drawing.page import ACCENT, QUIET, WARNING, Page, glimpse
from turntale._terminal.drawing.passages import ROUTINE, draw_passage
from turntale._terminal.drawing.status import draw_consent, draw_role, named
from turntale._terminal.going_round import KeyboardRound
from turntale._terminal.keyboard import Keyboard
from turntale._terminal.open_questions import OpenQuestions
from turntale._terminal.private_screen import PrivateScreen
from turntale._terminal.view_changes import ViewChanges
from turntale.sessions import (
    ConsentInfo,
    LogEntry,
    Passage,
    PromptInfo,
    Refused,
    Status,
    TurntaleError,
    requests,
)

RECAP_MOVES = 6
_UNDONE_TO_NAME = 3


class Leaving(Exception):
    """The players have finished for now."""


class Showing(NamedTuple):
    """What is on the screen as a line is asked for."""

    question: Dialog
    field: PromptInfo
    move: int


class TerminalGame:
    """`people` are the seats played at this keyboard: with none named, all but the `bots`."""

    def __init__(
        self,
        store_path: Path | None,
        session: AnySession,
        page: Page,
        keyboard: Keyboard,
        *,
        people: Sequence[str] = (),
        bots: Sequence[str] = (),
    ) -> None:
        self.session, self.page, self.keyboard = session, page, keyboard
        self.store_path = store_path
        self.status = session.status()
        """The table as it was last drawn, for the `viewer`."""
        self._people = [session.seat(who) for who in people] or None
        by_name = {seat.id for seat in self.status.seats if is_bot_name(seat.player)}
        if isinstance(session, LinkedSession):
            self._people, by_name = [session.you] if session.you else [], set()
        self.bots = Bots(
            session, {*map(session.seat, bots), *by_name.difference(self._people or ())}
        )
        if both := self.bots.seats.intersection(self._people or ()):
            raise Refused(f"{min(both)} is given to both --as and --bot.", "invalid_value")
        self.bots.follow(self.status)
        self.told = max(self.status.move - RECAP_MOVES, 0)
        """The last move that everyone here has been told."""
        self.questions = OpenQuestions(session, self.send_answer)
        self.private_screen = PrivateScreen(page, session, self.told)
        self.round = KeyboardRound(session, self.private_screen)
        self.has_hidden_roles = bool((game := session.about()) and game.hidden_roles)
        self.view_changes = ViewChanges(page)
        self.pending_dialog: Dialog | None = None
        """A question of play's own, or an action's, that comes before the table's."""
        self.early_prose: tuple[str, str] | None = None
        """A seat, and what it wrote at a menu, for the narration that it is asked for next."""
        self.recalled = ""
        """An undone text that the next line starts from."""
        self.peeking: str | None = None
        """A seat that has asked to see its secrets."""
        self.shown: object = None
        """What the question was like when it was last drawn in full."""
        self.read_at = 0
        """How many lines had been written when the question was last in sight."""
        self.consent_request: ConsentInfo | None = None
        """The request for consent that was last told."""
        self._role: object = None
        """The channels and the rights that the one player here was last told of."""
        self._made_here: set[int] = set()
        self._ticked: str | None = None
        self._tick_failure = ""
        self._stamp, self._restores = "", session.restores

    # Who is here

    @property
    def here(self) -> list[str]:
        present = [seat.id for seat in self.status.seats if not seat.away]
        seats = present if self._people is None else self._people
        return [seat for seat in seats if seat not in self.bots.seats]

    @property
    def shared(self) -> bool:
        return len(self.here) > 1

    @property
    def alone(self) -> str | None:
        """The only seat that is played here, if there is just one."""
        return self.here[0] if len(self.here) == 1 else None

    @property
    def viewer(self) -> str | None:
        """The seat whose secrets may be on the screen."""
        return self.private_screen.holder or self.alone

    def name(self, seat: str) -> str:
        return named(self.status, seat)[0]

    def seat_named(self, typed: str) -> str | None:
        return find(typed, {seat.id: [seat.player] for seat in self.status.seats})

    def check_here(self, seat: str) -> str:
        if seat not in self.here:
            raise Refused(f"{self.name(seat)} is not playing at this keyboard.", "wrong_seat")
        return seat

    def take_back(self, seat: str) -> None:
        """Let a person here play a seat that a bot had."""
        self.bots.local.discard(seat)
        self.bots.stored.discard(seat)
        if self._people and seat not in self._people:
            self._people.append(seat)

    # Asking

    def ask(
        self,
        prompt: PromptInfo,
        then: Callable[[Any], object],
        seat: str | None = None,
        *,
        private: bool = False,
    ) -> Dialog:
        """Put a question before the table's. It stays on the private screen if that is open."""
        holder = self.private_screen.holder
        private = self.shared and (private or (holder is not None and seat in (None, holder)))
        self.pending_dialog = Dialog(prompt, then, seat or holder, private)
        return self.pending_dialog

    def with_seat(self, seat: str | None, title: str, then: Callable[[str], object]) -> None:
        """Go on with one of the seats here, asking which only if that is not known."""
        if seat := seat or self.viewer:
            then(self.check_here(seat))
        elif self._people == []:
            raise only_watching()
        elif not self.here:
            raise Refused("Bots have every seat here. /bot NAME takes one back.", "wrong_seat")
        else:
            self.ask(self.who(title), then)

    def pass_round(self) -> None:
        """Let everyone look at their own screen, since one who looked alone would stand out."""
        self.pending_dialog = None
        self.round.begin(self.here)

    @property
    def is_watched(self) -> bool:
        """Whether several players can see the screen, in a game of hidden roles."""
        return self.has_hidden_roles and self.shared and not self.private_screen.holder

    def who(self, title: str, help: str = "") -> PromptInfo:
        """Return a choice among the people here."""
        return menu(title, (Option(seat, self.name(seat)) for seat in self.here), help)

    # Keeping up

    def make(self, request: requests.Request) -> None:
        """Make a move whose words were typed here, and so need not be shown again."""
        self._made_here.add(self.session.make(request))

    def say(self, seat: str, text: str, *, voice: str | None = None, ooc: bool = False) -> None:
        self.make(requests.Say(as_=seat, text=text, voice=voice, ooc=ooc))

    def send_answer(self, answer: requests.Answer, prompt: PromptInfo) -> None:
        if prompt.unseen and self.round.is_on:
            self.round.answers.append(answer)
        elif answer.auto:
            self.session.make(answer)
        else:
            self.make(answer)

    @property
    def due(self) -> int:
        """When the nearest time limit runs out, if one is running."""
        return min(filter(None, (each.due for each in self.status.prompts)), default=0)

    def _tick(self) -> None:
        """A timeout that fails is reported once. The table can still answer, or skip the turn."""
        if 0 < self.due <= time.time() and self._ticked != self._stamp:
            self._ticked = self._stamp
            try:
                self.session.tick()
            except TurntaleError as error:
                self._tick_failure = error.message

    def has_news(self) -> bool:
        try:
            self._tick()
            return bool(self._tick_failure) or self.session.stamp != self._stamp
        except TurntaleError:
            return True  # Catching up will meet the same fault, and report it.

    def catch_up(self) -> None:
        """Tell every move that this screen has not seen, and follow the table."""
        holder, before = self.private_screen.holder, self.status
        if self.round.is_on and not holder:
            if self.round.to_look:  # What one player has done is told only once all have looked.
                self.status = self.session.status(at=before.move)
                self._follow_questions(self.status)
                return
            self.round.finish()
        self._tick()
        if self._tick_failure:
            self.page.warn(self._tick_failure)
            self._tick_failure = ""
        with self.session.hold():
            self._stamp = self.session.stamp
            if self._restores != self.session.restores:
                self._start_afresh()
            since = self.private_screen.heard(holder) if holder else self.told
            status = self.status = self.session.status(self.viewer)
            self.bots.follow(status)
            passages = defaultdict(list)
            # A card that is shown as a question here need not be shown as a line as well.
            titles = {
                each.title for each in (*before.prompts, *status.prompts) if each.seat in self.here
            }
            for passage in self.session.passages(self.viewer, since=since):
                if passage.kind != "referee" or passage.text not in titles:
                    passages[passage.move].append(passage)
            for entry in self.session.log(self.viewer, since=since):
                self._tell(entry, passages[entry.move])
            self._tell_consent_request()
            if self.alone and (status.channels, status.rights) != self._role:
                self._role = status.channels, status.rights
                draw_role(self.page, status, "/")
            if status.objection and since < status.move:
                self.page.line(("To object, type /object.", QUIET), indent=2)
        if holder:
            self.private_screen.note_heard(holder, status.move)
            public = self.session.status(at=status.move)
            answered = {each.prompt for each in self.round.answers}
            unseen = [each for each in status.prompts if each.unseen and each.id not in answered]
            status = replace(public, prompts=[*public.prompts, *unseen])
        else:
            self.told = status.move
            self.view_changes.draw_tracks(status.view)
        self._follow_questions(status)

    def _follow_questions(self, status: Status) -> None:
        for question in self.questions.update(status, self.here, self.bots.seats):
            if not question.prompt.unseen or question.seat == self.viewer:
                self.page.line((f"No longer asked: {question.prompt.title}", WARNING))
                self.draw_unsent(question)

    def _tell_consent_request(self) -> None:
        """Those who play by a link have to ask before they undo, restart or rule."""
        before, request = self.consent_request, self.session.consent_request(self.viewer)
        self.consent_request = request
        if before and before.open and not request:
            self.page.line(("That request is no longer waiting.", QUIET))
        elif request and request != before and (request.open or before):
            draw_consent(self.page, request)
            if request.open and self.here and not request.barred:
                own = "One other player has to agree, or the owner. You can /withdraw it."
                hint = own if self.here == [request.seat] else "Type /allow or /decline."
                self.page.line((hint, ACCENT), indent=2)

    @property
    def seen(self) -> Showing:
        """What was on the screen when the last line was begun."""
        return cast("Showing", self.keyboard.begun_at.showing)

    def _start_afresh(self) -> None:
        self.page.warn("The store was put back from a backup. These are its last moves.")
        self._restores, self.told = self.session.restores, max(self.session.move - RECAP_MOVES, 0)
        self._made_here.clear()
        self.private_screen.start_at(self.told)

    def draw_unsent(self, question: Dialog) -> None:
        """Show what was typed into a form that will not be stored, so that it is not lost."""
        if question.early_prose:
            self.page.line(question.early_prose, indent=2)
        for field in () if question.secret else question.fields:
            if (value := question.values.get(field.key)) not in (None, field.prefill):
                self.page.line((f"{field.title} ", QUIET), spelt(field.options, value), indent=2)

    def _tell(self, entry: LogEntry, passages: list[Passage]) -> None:
        moves = entry.undoes or entry.redoes
        if moves or entry.kind in ("answer", "act", "restart", "timeout", "unseen"):
            self.bots.held = bool(moves)
        if entry.kind == "strike":
            self.keyboard.forget()
            self.questions.forget_unsent()
        if entry.move in self._made_here:  # What was typed is on the screen already.
            typed = [words.text for words in entry.words]
            if entry.secret == "sealed":  # That was typed unseen, and shows once all may read it.
                typed = [p.text for p in passages if self.viewer and p.id in p.texts]
            new = (p for p in passages if p.text not in typed or p.kind == "heading" or p.picture)
            passages = [p for p in new if p.topic not in ROUTINE]
            if entry.kind in ("say", "talk") and not passages:
                where = "in the story" if entry.kind == "say" else "outside the story"
                where = f"whispered to {' and '.join(entry.to)}" if entry.to else where
                where = f"in “{entry.channel}”" if entry.channel else where
                whose = isolated(entry.voice or entry.player or "")
                self.page.line((f"{whose}'s words are {where}.", QUIET), lead=self.page.bullet)
        for passage in passages:
            if passage.private or not passage.ready_made:  # The sheets show a setup.
                draw_passage(self.page, self.status, passage)
        if moves:
            self._name_moves(moves[-_UNDONE_TO_NAME:])

    def _name_moves(self, moves: list[int]) -> None:
        for entry in self.session.log(self.viewer, since=moves[0] - 1):
            if entry.move in moves:
                gist = glimpse(entry.text, self.page.width - 12)
                self.page.line((gist, QUIET), lead=(f"{entry.move}: ", QUIET), indent=2)
            if entry.move >= moves[-1]:
                return

"""One playing of a game."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import takewhile
from typing import Literal, get_args
from unicodedata import normalize
from zlib import crc32

from turntale._basics.errors import Fault, Refused, brief, only_watching, unknown
from turntale._engine.records import move_of
from turntale._game.models import Seat
from turntale._game.validation import checked_name
from turntale._history.addresses import address_of, set_address
from turntale._history.bookmarks import bookmark
from turntale._history.cache import CachedLog
from turntale._history.links import Link, Links, SharedLink
from turntale._history.log import Progress, existing_move
from turntale._present.audit.answers import BlameInfo, DiffInfo, RollsInfo
from turntale._present.audit.blame import blame_of
from turntale._present.audit.diff import diff_of, diff_with
from turntale._present.audit.rolls import rolls_of
from turntale._present.audit.search import search
from turntale._present.games import game_info
from turntale._present.log import LogReader, text_of
from turntale._present.narrative import passages_of
from turntale._present.news import add_news, make_brief
from turntale._present.pictures import picture_for
from turntale._present.replies import (
    ConsentInfo,
    GameInfo,
    LogEntry,
    Passage,
    Status,
    Verdict,
    WordsInfo,
)
from turntale._present.status import status_of
from turntale._present.story.book import Book
from turntale._present.story.contents import Detail
from turntale._present.story.edits import renamed_chapters
from turntale._store import archive
from turntale._store.changes import changes
from turntale._store.storage import Listed, Storage, Tip
from turntale._verbs import automatic, consent, rewinding
from turntale._verbs.consent_info import consent_info
from turntale._verbs.rehearsal import Rehearsal
from turntale._verbs.voices import seat_of
from turntale._verbs.writer import MoveWriter, StoreContext
from turntale.sessions import requests
from turntale.sessions._shorthands import Shorthands

_NAMES_TO_SUGGEST_FROM = 1000
_NEWS = 8
"""While a session is held, viewers share the passages of so many of its newest moves."""


class Session(Shorthands):
    """Get one from a `Store`. It follows other processes' moves, but is for one thread at a time.

    A seat is named by its id, its player or its character. Each method that makes a move returns
    the move's number once it is durable, or raises `Refused` or `Fault` and stores nothing. A call
    repeated with the same `request` id returns the first call's move.

    What is read is what `seat` may see; with no seat, what everyone may; for the `owner`, all.
    A `progress` function is called now and then with the moves done and the moves in all.
    """

    def __init__(self, context: StoreContext, listed: Listed, *, quiet: bool = False) -> None:
        self._history = CachedLog(context.storage, listed)
        self._writer = MoveWriter(context, self._history, quiet=quiet)
        self._links = Links(self._history)

    @property
    def name(self) -> str:
        return self._history.name

    @property
    def move(self) -> int:
        """The number of the newest move."""
        return self._history.head()

    @property
    def id(self) -> str:
        """Unlike its name, this is never that of another session in the store."""
        return f"{self._history.family[:12]}{self._history.salt}.{self._history.id}"

    @property
    def stamp(self) -> str:
        """It changes with each move and each request for consent. `Store.watch` takes it."""
        return stamp(self._history.consent_request(), self._history.tip())

    @property
    def restores(self) -> int:
        """It rises when the log is found to have been put back. What was read before is stale."""
        return self._history.restores

    def hash_at(self, move: int) -> str | None:
        """Return a move's hash, if there is such a move. It differs if a restore replaced that."""
        return self._history.entry(move).hash if 1 <= move <= self.move else None

    def about(self) -> GameInfo | None:
        """Describe its game, as its own files have it; or give None if that is not installed."""
        state = self._writer.state()
        try:
            return game_info(state.registry, state.settings.opening.game, state.rules.files)
        except Fault:
            return None

    # Requests

    def make(self, request: requests.Request) -> int:
        """Carry out a request as the owner, who can speak for any seat and needs no consent."""
        self._history.release()
        return automatic.carry_out(self._writer, request)

    def submit(
        self, request: requests.Request, by: str | Link, *, program: bool = False
    ) -> int | None:
        """Carry out a request from a seat, or from whoever has a link, under the rules of consent.

        Returns the move's number, or None if none was made, as when the request has to wait.
        With `program`, the log says that a program made it.
        """
        self._history.release()
        state = self._writer.state()
        link = self._links.check(state, by.token) if isinstance(by, Link) else None
        if link and not link.takes_part:
            raise only_watching()
        seat = link.seat if link else seat_of(state, str(by))
        self._writer.for_program = program
        try:
            return consent.submit(self._writer, state, request, seat)
        finally:
            self._writer.for_program = False

    @contextmanager
    def batch(self, *, keep: bool = True) -> Iterator["Session"]:
        """Give a copy of the session in memory, to make moves on.

        With `keep`, they are all stored at once when the block ends, unless it raises or someone
        else has moved. The copy's dice are the session's own.
        """
        self._history.release()
        rehearsal = Rehearsal(self._writer)
        yield Session(rehearsal.context, rehearsal.listed, quiet=True)
        if keep:
            rehearsal.commit()

    def requested(self, request: str) -> int | None:
        """Return the move that was made under a request id, to learn whether a request arrived."""
        return self._history.storage.requested(self._history.id, request)

    def consent_request(self, seat: str | None = None) -> ConsentInfo | None:
        """Describe the move that is waiting for consent, if one is."""
        return consent_info(self._writer.state(), self._viewer(seat))

    def links(self, *, owner: bool = False) -> list[Link]:
        """List a link for each seat in order, one for spectators, and if asked, the `owner`'s."""
        links = self._links.all(self._writer.state())
        return links if owner else links[:-1]

    def check_link(self, token: str) -> Link:
        """Return the link that `Store.admit` gave for a token, or refuse if it no longer works."""
        return self._links.check(self._writer.state(), token)

    def replace_spectators_link(self) -> Link:
        """End the spectators' link, and return a new one. Every other link stays."""
        SharedLink(self._history.storage, self._history).replace()
        return self.links()[-1]

    def notify(self, seat: str, url: str | None) -> None:
        """Say where, by an Apprise address, a seat's player is told that they are wanted."""
        from turntale._notify import messages

        viewer, checked = self.seat(seat), None if url is None else messages.checked_url(url)
        set_address(self._writer.state(), viewer, checked)

    def notified(self) -> dict[Seat, bool]:
        """Say of each seat that has an address whether that works, so far as is known."""
        state = self._writer.state()
        addresses = (address_of(state, seat) for seat in state.settings.players)
        return {each.seat: not each.failures for each in addresses if each}

    def bookmark(self, seat: str, read: int | None = None) -> int:
        """Return the last move that a player has read, or 0. Give `read` to move that forward."""
        return bookmark(self._writer.state(), self.seat(seat), read)

    # Playing

    def play_on(self, seats: Sequence[str] | None = None) -> int:
        """Let the stand-in make one move for any of `seats`: an answer, or rarely an action."""
        self._history.release()
        return automatic.play_on(self._writer, seats)

    def tick(self) -> list[int]:
        """Make what is due, and return the moves: timeouts, the stand-in's, and a reminder."""
        self._history.release()
        return automatic.tick(self._writer)

    # Going back

    def undo_warning(
        self, seat: str | None = None, *, to: int | None = None, only: int | None = None
    ) -> str:
        """Return what to tell players before that undo is forced, if anything. It has no secret."""
        undo = requests.Undo(as_=self._viewer(seat), to=to, only=only)
        return consent.warning_for_undo(self._writer.state(), undo)

    def can_redo(self) -> bool:
        """Say whether there is an undo that `redo` would reverse."""
        state = self._writer.state()
        has_jumped = self._history.last_jump(state.last.move)
        return bool(has_jumped and rewinding.newest_play_and_redo(state)[1])

    # Reading

    def seat(self, who: str) -> Seat:
        """Return the id of the seat that `who` names."""
        return seat_of(self._writer.state(), who)

    def hold(self) -> AbstractContextManager[None]:
        """Within this, all reading is of one move, and viewers share the work. A move ends it."""
        return self._history.hold()

    def status(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        at: int | None = None,
        detail: Literal["full", "outline", "brief"] = "full",
        news: bool = False,
        since: int | None = None,
        brackets: bool = False,
    ) -> Status:
        """Describe the table now, or as it stood after move `at`, undone or not.

        An outline is cheaper. It leaves out rulings, actions' prompts, and other seats' options.
        A brief one leaves out the sheets and long lists. `news` adds what is new to the seat
        since it last moved, or `since` a move. `brackets` puts ⟦these⟧ round others' texts.
        """
        if at is not None:
            self._history.tip()  # It notices a restore.
        viewer, state = self._viewer(seat), self._writer.state(at)
        gate = state.gate(viewer, owner)
        gate.brackets = brackets
        # An outline reorders the sheets, so the news cannot compare it with earlier ones.
        status = status_of(state, gate, abridged=detail == "outline" and not news)
        if detail == "brief":
            make_brief(status)
        if news and (viewer or since is not None):
            add_news(status, state, gate, since)
        return status

    def wait(self, seat: str, *, since: int | None = None, timeout: float = math.inf) -> bool:
        """Block until the table waits for `seat`, or with `since`, until any move is newer.

        A pause or the end of the game ends it too. Returns False if `timeout` seconds pass first.
        """
        viewer = self.seat(seat)
        return any(self._is_wanted(viewer, since) for _ in self._changes(timeout))

    def _changes(self, timeout: float) -> Iterator[None]:
        return changes(self._history.storage, timeout)

    def _is_wanted(self, seat: str | None, since: int | None, through_pause: bool = False) -> bool:
        """Say whether a wait is over. With no seat it is a spectator's, which makes no move."""
        with suppress(Fault):
            if seat is not None:
                self.tick()
        viewer, state = self._viewer(seat), self._writer.state()
        if state.settings.paused:
            return not through_pause
        is_due = viewer in state.last.awaited if since is None else state.last.move > since
        return is_due or not state.last.phase

    def reply(self, move: int, seat: str | None = None, *, owner: bool = False) -> Status:
        """Describe the table just after `move`, with the events that the move caused.

        Consent that it takes for granted counts as part of it, as do the stand-in's next moves.
        """
        newest = self._writer.newest().last.move
        later = map(self._history.move, range(max(move, 0) + 1, newest + 1))
        following = list(takewhile(lambda each: each.via in ("presumed", "bot", "fork"), later))
        state = self._writer.state(move + len(following))
        moves = [self._history.move(move), *following] if following else [state.last]
        viewer = None if seat is None else seat_of(state, seat)
        return status_of(state, state.gate(viewer, owner), reply_to=moves)

    def log(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        since: int = 0,
        until: int | None = None,
    ) -> Iterator[LogEntry]:
        """Stream every move after move `since`, undone ones too; or the log as it stood `until`."""
        return (entry for _, entry in self._reader(seat, owner, since, until))

    def passages(
        self, seat: str | None = None, *, owner: bool = False, since: int = 0
    ) -> Iterator[Passage]:
        """Stream the narrative of the moves after `since`. A `book` has only the story's part."""
        history = self._history
        if not history.held or since < self.move - _NEWS:
            return passages_of(self._reader(seat, owner, since))
        self._viewer(seat)  # An unknown seat is refused even when the news is remembered.
        if (news := history.news.get(since)) is None:
            news = list(passages_of(log := self._reader(seat, owner, since)))
            if not log.gate.has_met_secret:
                history.news[since] = news
        return iter(news)

    def text(self, words: str, seat: str | None = None) -> WordsInfo:
        """Return the text that has the id `words`."""
        state = self._writer.state()
        return text_of(state, state.gate(self._viewer(seat)), words)

    def picture(
        self, id: str, seat: str | None = None, *, owner: bool = False, at: int = 0
    ) -> bytes:
        """Return a PNG or a JPEG, or of a sketch, an SVG. `at` is a move that showed it."""
        return picture_for(self._writer.state(), id, self._viewer(seat), owner, at)

    def struck(self, seat: str | None = None) -> list[str]:
        """List the ids of the texts that have been destroyed, so that copies of them can be too.

        A private rewording that went with a struck text is listed only for its own `seat`.
        """
        history, viewer = self._history, self._viewer(seat)
        care = history.marked("care", history.head())
        named = {move.key for move in care if move.kind == "strike"}

        def is_known(words: str) -> bool:
            made = history.move(move_of(words))
            return made.kind != "edit" or self._writer.state().gate(viewer).shows_answer(made)

        return [each for move in care for each in move.struck if each in named or is_known(each)]

    def renamed_chapters(self, seat: str | None = None) -> list[tuple[int, str, str]]:
        """Give the move, the title and the new name of each chapter that an edit has renamed."""
        state = self._writer.state()
        return renamed_chapters(state, state.gate(self._viewer(seat)))

    def story(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        format: Literal["md", "html"] = "md",
        mechanics: bool = False,
        progress: Progress | None = None,
    ) -> Iterator[str]:
        """Stream the story, as pieces of one Markdown or HTML document."""
        if format not in ("md", "html"):
            raise unknown("format", format, ("md", "html"))
        detail: Detail = "mechanics" if mechanics else "story"
        book = self.book(seat, owner=owner, detail=detail, progress=progress)
        return book.markdown() if format == "md" else book.html()

    def book(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        detail: Detail = "story",
        at: int | None = None,
        progress: Progress | None = None,
    ) -> Book:
        """Return a copy of the story, to write in any format. A seat's own copy says that it is.

        `prose` leaves out the referee's lines, and `mechanics` adds rolls, scores and rulings.
        """
        if detail not in get_args(Detail):
            raise Refused(f"`detail` is one of: {', '.join(get_args(Detail))}.", "invalid_value")
        viewer = self._viewer(seat)
        return Book(
            self._writer.load(existing_move(at, self.move)), viewer, owner, detail, progress
        )

    # Auditing

    def diff(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        since: int | None = None,
        until: int | None = None,
    ) -> DiffInfo:
        """Say what changed on the sheets in move `until`, which is by default the newest.

        With `since`, it is all that changed after that move.
        """
        viewer, last = self._viewer(seat), existing_move(until, self.move)
        first = last - 1 if since is None else since and existing_move(since, self.move)
        if first > last:
            raise Refused(f"Move {first} comes after move {last}.", "invalid_value")
        then = self._writer.state(first) if first else None
        return diff_of(then, self._writer.state(last), viewer, owner)

    def compare(self, other: str, seat: str | None = None, *, owner: bool = False) -> DiffInfo:
        """Say where this session and a fork of it, or its source, part; and how they differ now."""
        context = self._writer.context
        theirs = Session(context, listed_as(context.storage, other))._writer.state()
        return diff_with(self._writer.state(), theirs, self._viewer(seat), owner)

    def blame(
        self,
        name: str,
        seat: str | None = None,
        *,
        owner: bool = False,
        progress: Progress | None = None,
    ) -> BlameInfo:
        """List each move that changed one thing on the sheets, which is named as for `set`."""
        return blame_of(self._writer.state(), name, self._viewer(seat), owner, progress)

    def search(
        self,
        words: str,
        seat: str | None = None,
        *,
        owner: bool = False,
        undone: bool = False,
        progress: Progress | None = None,
    ) -> Iterator[Passage]:
        """Stream the passages that hold all of some words, or with `undone`, the undone texts."""
        return search(self._reader(seat, owner, 0), words, undone, progress)

    def rolls(
        self,
        seat: str | None = None,
        *,
        owner: bool = False,
        by: str | None = None,
        progress: Progress | None = None,
    ) -> RollsInfo:
        """List the rolls, or those `by` one seat, with each player's figures."""
        return rolls_of(self._reader(seat, owner, 0), self._viewer(by), progress)

    def verify(self, *, head: str | None = None, progress: Progress | None = None) -> Verdict:
        """Check chain, dice and rules. `head` is a hash that you kept, which a move must have."""
        from turntale._verify import verdict_on

        kept = None if head is None else head.strip().lower()
        if kept is not None and not re.fullmatch(r"[0-9a-f]{12,64}", kept):
            message = f"{brief(head)} is not a hash. Give at least its first 12 characters."
            raise Refused(message, "invalid_value")
        return verdict_on(self._history, self._writer.context.registry, kept, progress)

    def export(self) -> Iterator[str]:
        """Stream the lines of an archive. It holds every secret."""
        state = self._writer.state()
        head, game = state.last.move, state.settings.opening.game
        header = archive.Header(
            turntale_archive=archive.FORMAT,
            session=self.name,
            game=game,
            moves=head,
            head=state.hash,
        )
        yield from archive.write(header, self._history.records(head))
        if self._history.struck_after(head):
            raise Refused("A text was struck during the export. Export again.", "log_moved")

    def _viewer(self, who: str | None) -> Seat | None:
        return None if who is None else self.seat(who)

    def _reader(
        self, seat: str | None, owner: bool, since: int, until: int | None = None
    ) -> LogReader:
        viewer, head = self._viewer(seat), existing_move(until, self.move)
        return LogReader(self._history, head, min(max(since, 0), head), viewer, owner)


def find_session(storage: Storage, name: str) -> Listed | None:
    """Letter case does not count, nor whether accents are composed. Old names may be either way."""
    spellings = dict.fromkeys([name, normalize("NFC", name), normalize("NFD", name)])
    return next(filter(None, map(storage.find, spellings)), None)


def listed_as(storage: Storage, name: str) -> Listed:
    if (listed := find_session(storage, checked_name(name, "session's name"))) is None:
        recent = storage.listing(_NAMES_TO_SUGGEST_FROM, 0)
        raise unknown("session", name, (each.name for each in recent))
    return listed


def stamp(consent_request: str | None, tip: Tip) -> str:
    return f"{tip.hash[:16]}.{tip.restores}.{crc32((consent_request or '').encode()):x}"

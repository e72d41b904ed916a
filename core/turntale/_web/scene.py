"""A table's page as one viewer sees it: a list of parts for each of its regions."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain

from msgspec import json

from turntale import Block, Option, Rights, Seat
from turntale._client.basics import CHOSEN_SEED
from turntale._client.blocks import entries_of, leaves
from turntale._client.briefings import Recap, briefing_in
from turntale._client.writing import invitation
from turntale._web.drawing.board import board_for
from turntale._web.feed import WINDOW, FeedState, feed_after
from turntale._web.parts import TAPS, Part, part
from turntale._web.worker import OpenTable, Worker
from turntale.sessions import Link, PromptInfo, Status


class Scene:
    """Make it while the session is held. `feed` is what the viewer's screen has of the story."""

    def __init__(
        self, table: OpenTable, link: Link, scrub_owed: bool, feed: FeedState | None = None
    ) -> None:
        self._table, self._session, self._link, game = table, table.session, link, table.game
        status = self._session.status(link.seat, detail="outline")
        renamed = self._session.renamed_chapters(link.seat)
        self.feed, story = feed_after(feed or FeedState(), self._session, link, status, renamed)
        mine = [each for each in _answerable(status) if each.seat == link.seat]
        mine.sort(key=lambda prompt: (prompt.aside, not prompt.action))
        boards = [board_for(prompt, status.view) for prompt in mine]
        invited = invitation(_answerable(status), link.seat) if link.seat else None
        ranks = [
            "aside" if prompt.aside or invited else "other" if place else "first"
            for place, prompt in enumerate(mine)
        ]
        # While others move, their board is drawn where one's own would be.
        theirs = (board_for(each, status.view) for each in status.prompts if not each.aside)
        watched = None if any(boards) else next(filter(None, theirs), None)
        consent = self._session.consent_request(link.seat)
        is_asked = consent and consent.is_put_to(link.seat) and link.takes_part
        asking = consent and part("consent", consent, consent.seat == link.seat, is_asked)
        is_alone = len(status.prompts) == 1
        boundaries = status.lines, status.veils
        summary = "opening", status.game_title, game and game.summary
        opening = part("earlier", WINDOW) if status.move > WINDOW else part(*summary)
        may_leave = bool(game and game.drop_in and not status.over)
        me = next((seat for seat in status.seats if seat.id == link.seat), None)
        can_move = me is not None and not (me.away or status.over or status.paused)
        titles = status.story_title, me and me.player, self.feed.name_now(status.title, renamed)
        asked = [part("asked", *each, is_alone) for each in zip(mine, boards, ranks, strict=True)]
        waiting = _waiting(status, link.seat, has_move := "first" in ranks)
        # As little as can be comes between the newest line and the box for the next.
        wanted = chain(asked, waiting) if has_move else chain(waiting, asked)
        where = *titles, status.turn, status.turns, status.over, status.setup_step or None
        minor = [name for seat in status.seats for name in seat.voices]
        struck = self._session.struck(link.seat)
        self.regions = {
            "heading": [part("heading", *where)],
            "feed": [opening, *story],
            "now": [
                *([part("scrub_owed")] if scrub_owed else []),
                *_notices(status, link, table.worker),
                *(
                    [part("away", me.player, status.move)]
                    if me and me.away and not status.over
                    else []
                ),
                *_absences(status, link),
                *([asking] if asking else []),
                *self._aftermath(status),
                *(part("channel", each) for each in status.channels or ()),
                *([] if invited else wanted),
                *([part("sheet", watched)] if watched else []),
                *([part("invited", invited.meanwhile)] if invited else []),
                *([part("barred", status.rights)] if status.rights else []),
            ],
            "later": [part("scene_facts", _scene_facts(status)), *asked] if invited else [],
            "voices": [part("voices", me.characters + minor)] if me else [],
            "tools": list(self._tools(status)),
            "struck": [part("struck", struck)] if struck else [],
            "reloads": [part("reloads", table.worker.reloads)] * table.worker.may_reload,
            "sheets": [
                *self._sheets([b for b in status.view if b not in (*boards, watched)], can_move),
                *([part("boundaries", *boundaries)] if any(boundaries) else []),
                *([part("chosen_seed", CHOSEN_SEED)] if status.predictable else []),
                part("players", status.seats, link.seat, may_leave),
            ],
        }
        call = next((each.meanwhile or each.title for each in mine if not each.aside), "")
        call = "" if me and me.bot else call
        self.call = consent.text if consent and is_asked else call
        """What is wanted of the viewer, if anything is."""
        self.status = status
        self.keys = {name: [each.key for each in parts] for name, parts in self.regions.items()}
        self.edition = blake2b(json.encode([status.move, self.keys]), digest_size=9).hexdigest()
        """A digest of all that it shows."""

    def _sheets(self, blocks: list[Block], can_move: bool) -> list[Part]:
        """A block that has not changed is usually the very object that the last status had."""
        seat, known = self._link.seat, self._table.sheets.get(self._link.seat, {})
        parts = [known.get((id(each), can_move)) or self._sheet(each, can_move) for each in blocks]
        self._table.sheets[seat] = {(id(each.shown[0]), can_move): each for each in parts}
        return parts

    def _sheet(self, block: Block, can_move: bool) -> Part:
        """One that this seat can change has its controls. Any other is the same for everyone."""
        own = [e.edit.id for e in entries_of([block]) if can_move and e.allows(self._link.seat)]
        return part("sheet", block, own + [TAPS] * (can_move and _has_taps(block)))

    def _aftermath(self, status: Status) -> Iterator[Part]:
        """Yield what the last moves leave for the viewer to see, or to take up again."""
        seat = self._link.seat
        if status.adjourned and not status.over:
            recap = briefing_in(Recap(as_=seat).reply(self._session, False))
            yield part("recap", recap, [each.id for each in status.seats])
        if (rolls := self.feed.last_rolls()) and not status.over:
            yield part("last_rolls", rolls, [each.id for each in status.seats])
        if seat and status.objection and not status.paused:
            yield part("objection", status.objection, status.move)
        if seat and self._session.can_redo():
            (last,) = self._session.log(seat, since=status.move - 1)
            undone = last.undoes and next(self._session.log(seat, since=last.undoes[-1] - 1))
            if undone and (undone.kind, undone.seat) == ("say", seat):
                yield from (part("undone", each) for each in undone.words[:1] if not each.struck)

    def _tools(self, status: Status) -> Iterator[Part]:
        in_play = not (status.over or status.paused)
        offered = status.actions if self._link.seat and in_play else []
        if actions := [Option(e.id, e.title, group=e.group or "") for e in offered if not e.ruling]:
            yield part("actions", actions)
        if self._link.takes_part:
            yield part("rewind", status.move, self._session.can_redo())
            seat, may = self._link.seat, status.rights or Rights()
            if seat and len(status.seats) > 1 and status.whispers is not False and may.whisper:
                yield part("whisper")
            if seat and (may.narrate or may.talk or status.channels):
                yield part("show_picture")
            if in_play:
                yield part("overrule")


def _has_taps(block: Block) -> bool:
    return any(
        getattr(item, "tap", None)
        for _, leaf in leaves([block])
        for item in getattr(leaf, "items", [leaf])
    )


def _answerable(status: Status) -> list[PromptInfo]:
    """Return the open prompts, or none while a pause or a problem would refuse every answer."""
    stuck = status.problem is not None and status.problem.stops_play
    return [] if status.paused or stuck else status.prompts


def _scene_facts(status: Status) -> list[tuple[str, str]]:
    return next(each.facts for each in status.prompts if each.meanwhile)


def _notices(status: Status, link: Link, worker: Worker) -> Iterator[Part]:
    if status.problem:
        yield part("problem", status.problem.message + worker.advice_on(status.problem.code))
    if status.paused:
        yield part("paused", link.takes_part)
    elif status.over:
        yield part("ending", bool(link.seat))


def _absences(status: Status, link: Link) -> Iterator[Part]:
    """Yield the ways to go on where the stand-in has a seat, or a player is overdue."""
    if status.over or not link.takes_part:
        return
    awaited = {each.seat for each in _answerable(status) if not each.aside}
    bots = {seat.id for seat in status.seats if seat.bot}
    if link.seat in bots:
        is_last = all(seat.bot or seat.away for seat in status.seats)
        yield part("bot_has_seat", link.seat, is_last, status.move)
    elif awaited and awaited <= bots:
        yield part("bot_waits", min(awaited), status.move)
    for seat in status.seats:
        if seat.overdue and seat.id != link.seat:
            yield part("overdue", seat.id, seat.player)


def _waiting(status: Status, me: Seat | None, busy: bool) -> Iterator[Part]:
    asked: dict[Seat, tuple[str, int]] = {}
    for prompt in _answerable(status):
        if not prompt.aside and prompt.seat != me:
            asked.setdefault(prompt.seat, (prompt.meanwhile or prompt.title, prompt.due))
    if asked:
        seats = enumerate(status.seats)
        awaited = [
            (colour, each.player, *asked[each.id]) for colour, each in seats if each.id in asked
        ]
        yield part("waiting", awaited, busy)
    elif not (status.awaited or status.over or status.paused or status.problem):
        yield part("waiting_unseen")
    theirs = (each.picture for each in _answerable(status) if not each.aside and each.seat != me)
    if not busy and (picture := next(filter(None, theirs), None)):
        yield part("their_picture", picture)

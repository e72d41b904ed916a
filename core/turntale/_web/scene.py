"""A table's page as one viewer sees it: a list of parts for each of its regions."""

from collections.abc import Iterator
from hashlib import blake2b

from msgspec import Struct

from turntale._rules.models import Seat
from turntale._rules.views import Grid
from turntale._web.drawing.board import board_for
from turntale._web.feed import WINDOW, Feed
from turntale._web.parts import Part, part
from turntale._web.petitions import notice_of
from turntale.sessions import PromptInfo, Status
from turntale.sessions._access import OWNER, SPECTATOR
from turntale.sessions._consent import Petition
from turntale.sessions._following import Follower


class Viewer(Struct, frozen=True):
    """A seat, a spectator, or the owner, who like a spectator is shown no secrets."""

    place: int
    seat: Seat | None

    @property
    def takes_part(self) -> bool:
        return self.place != SPECTATOR

    @property
    def is_owner(self) -> bool:
        return self.place == OWNER


class Update(Struct):
    """What a browser is sent: each region's keys, and the parts that it does not have."""

    move: int
    edition: str
    call: str
    regions: dict[str, list[str]]
    parts: dict[str, str]


class Scene(Struct):
    viewer: Viewer
    status: Status
    own_move: int
    call: str
    """What is wanted of the viewer, if anything is."""
    regions: dict[str, list[Part]]
    edition: str = ""

    def __post_init__(self) -> None:
        keys = "".join(each.key for each in self._parts())
        self.edition = blake2b(keys.encode(), digest_size=9).hexdigest()

    def update(self, had: "Scene | None") -> Update:
        known = {each.key for each in had._parts()} if had else set()
        return Update(
            self.status.move,
            self.edition,
            self.call,
            {name: [each.key for each in parts] for name, parts in self.regions.items()},
            {each.key: each.html for each in self._parts() if each.key not in known},
        )

    def _parts(self) -> list[Part]:
        return [each for parts in self.regions.values() for each in parts]


class Stage:
    """Draws one viewer's scenes, and keeps the last."""

    def __init__(self, follower: Follower, viewer: Viewer) -> None:
        self._follower, self._viewer = follower, viewer
        self._feed = Feed(follower, viewer.seat, viewer.takes_part)
        game = follower.game()
        self._opening = part("opening", follower.company().opening.title, game and game.summary)
        self._last: tuple[tuple[int, Petition | None], Scene] | None = None

    def scene(self, head: int, petition: Petition | None) -> Scene:
        if self._last is None or self._last[0] != (head, petition):
            self._last = (head, petition), self._draw(head, petition)
        return self._last[1]

    def _draw(self, head: int, petition: Petition | None) -> Scene:
        follower, viewer = self._follower, self._viewer
        status = follower.outline(viewer.seat)
        mine = [each for each in _answerable(status) if each.seat == viewer.seat]
        mine.sort(key=lambda prompt: prompt.aside)
        boards = [board_for(prompt, status.view) for prompt in mine]
        # While others move, their board is drawn where one's own would be.
        theirs = (board_for(each, status.view) for each in status.prompts if not each.aside)
        watched = None if any(boards) else next(filter(None, theirs), None)
        notice = petition and notice_of(petition, follower.session, viewer.seat, viewer.takes_part)
        opening = part("earlier") if head > WINDOW else self._opening
        regions = {
            "heading": [part("heading", status.title, status.turn, status.turns, status.over)],
            "feed": [opening, *self._feed.parts(head)],
            "now": [
                *_notices(status, viewer),
                *([part("petition", notice)] if notice else []),
                *_waiting(status, viewer.seat, busy=any(not each.aside for each in mine)),
                *_prompts(mine, boards),
                *([part("sheet", watched)] if watched else []),
            ],
            "tools": list(self._tools(status)),
            "sheets": [
                *(part("sheet", block) for block in status.view if block not in (*boards, watched)),
                *_company(status, viewer.seat),
            ],
        }
        call = next((each.title for each in mine if not each.aside), "")
        call = notice.sentence if notice and notice.role == "asked" else call
        return Scene(viewer, status, self._feed.own_move, call, regions)

    def _tools(self, status: Status) -> Iterator[Part]:
        in_play = not (status.over or status.paused)
        offered = status.actions if self._viewer.seat and in_play else []
        if actions := [(each.id, each.title) for each in offered if not each.ruling]:
            yield part("actions", actions)
        if self._viewer.takes_part:
            yield part("rewind", status.move, self._follower.can_redo())
            if in_play:
                yield part("overrule")


def _answerable(status: Status) -> list[PromptInfo]:
    """Return the open prompts, or none while a pause or a problem would refuse every answer."""
    stuck = status.problem is not None and status.problem.code != "view_failed"
    return [] if status.paused or stuck else status.prompts


def _notices(status: Status, viewer: Viewer) -> Iterator[Part]:
    if status.problem:
        yield part("problem", status.problem.message)
    if status.paused:
        yield part("paused", viewer.takes_part)
    elif status.over:
        yield part("ending")


def _prompts(mine: list[PromptInfo], boards: list[Grid | None]) -> Iterator[Part]:
    for place, (prompt, board) in enumerate(zip(mine, boards, strict=True)):
        rank = "aside" if prompt.aside else "other" if place else "first"
        yield part("asked", prompt, board, rank)


def _waiting(status: Status, me: Seat | None, busy: bool) -> Iterator[Part]:
    asked: dict[Seat, str] = {}
    for prompt in _answerable(status):
        if not prompt.aside and prompt.seat != me:
            asked.setdefault(prompt.seat, prompt.title)
    if asked:
        seats = enumerate(status.seats)
        awaited = [
            (colour, each.player, asked[each.id]) for colour, each in seats if each.id in asked
        ]
        yield part("waiting", awaited, busy)


def _company(status: Status, me: Seat | None) -> Iterator[Part]:
    if status.lines or status.veils:
        yield part("boundaries", status.lines, status.veils)
    yield part("company", status.seats, me)

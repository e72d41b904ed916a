"""Working out what a live screen lacks.

The server keeps a short account of what each screen has, and sends it with each job. So a worker
remembers nothing about screens, and any worker can go on from where another left off.
"""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple, NewType, TypeAlias

from msgspec import Struct, json, msgpack

from turntale._web.failures import fit_to_show
from turntale._web.feed import FeedState
from turntale._web.jobs import Call
from turntale._web.scene import Scene
from turntale._web.worker import OpenTable
from turntale.sessions import Link, Refused

OnScreen = NewType("OnScreen", bytes)
"""A packed `_Account`."""
View: TypeAlias = tuple[Link, OnScreen]
"""Screens with the same view are drawn once."""

_Moment: TypeAlias = tuple[str, bool, int]
"""The session's stamp, whether a scrub was owed, and how often the plugins had been reloaded."""


class _Account(Struct, array_like=True):
    drawn_at: _Moment
    hash: str
    keys: dict[str, list[str]]
    feed: FeedState


class _Update(Struct):
    """What a browser is sent: the keys of each region that changed, and the parts that it lacks."""

    move: int
    edition: str
    call: str
    regions: dict[str, list[str]]
    parts: dict[str, str]


class Drawn(NamedTuple):
    """An update as JSON, which is empty if there is no news, and what the screen then has."""

    update: bytes
    on_screen: OnScreen
    is_news: bool = True
    """Whether any region has changed."""


class Drawing(NamedTuple):
    """Where the session stood, and each view's update. A screen that gets none is to be ended."""

    stamp: str
    move: int
    updates: dict[View, Drawn | None]


_unpack = msgpack.Decoder(_Account).decode


def draw_afresh(table: OpenTable, link: Link, edition: str, scrub_owed: bool) -> Drawn:
    """Draw for a screen of which only the `edition` is known, if that is."""
    with table.session.hold():
        table.session.check_link(link.token)
        scene = Scene(table, link, scrub_owed)
        had = scene.keys if scene.edition == edition else {}
        return _drawn(scene, had, (table.session.stamp, scrub_owed, table.worker.reloads), {})


def do_and_draw(
    table: OpenTable, work: Call | None, views: Iterable[View] | None, scrub_owed: bool
) -> tuple[object, Drawing | None]:
    """Make a change and then draw the screens. If that fails, the change still gets its reply."""
    result = work.function(table, *work.args) if work else None
    try:
        return result, None if views is None else _draw_screens(table, views, scrub_owed)
    except Exception as error:
        fit_to_show(error, table.worker.logger)
        return result, Drawing("", 0, {})


def _draw_screens(table: OpenTable, views: Iterable[View], scrub_owed: bool) -> Drawing:
    session, rendered = table.session, dict[str, str]()

    def draw(link: Link, on_screen: OnScreen) -> Drawn | None:
        try:
            session.check_link(link.token)
        except Refused:
            return None
        if (had := _unpack(on_screen)).drawn_at == now:
            return Drawn(b"", on_screen)
        is_same_past = session.hash_at(had.feed.move) == had.hash
        scene = Scene(table, link, scrub_owed, had.feed if is_same_past else None)
        if is_same_past and (scene.keys, scene.status.move) == (had.keys, had.feed.move):
            return Drawn(b"", on_screen)
        return _drawn(scene, had.keys, now, rendered)

    with session.hold():
        now = session.stamp, scrub_owed, table.worker.reloads
        return Drawing(session.stamp, session.move, {view: draw(*view) for view in views})


def _drawn(
    scene: Scene, had: dict[str, list[str]], now: _Moment, rendered: dict[str, str]
) -> Drawn:
    """`rendered` has the parts that other screens were sent, so that each is rendered once."""
    changed = {name: keys for name, keys in scene.keys.items() if keys != had.get(name)}
    known, parts = set(chain(*had.values())), {}
    for each in chain(*(scene.regions[name] for name in changed)):
        if each.key not in known:
            parts[each.key] = rendered[each.key] = rendered.get(each.key) or each.html
    update = _Update(scene.status.move, scene.edition, scene.call, changed, parts)
    account = _Account(now, scene.status.hash, scene.keys, scene.feed)
    return Drawn(json.encode(update), OnScreen(msgpack.encode(account)), bool(changed))

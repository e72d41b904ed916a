"""An ordered tree of entries, and the prompt that picks a place in it."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from turntale._basics.errors import Misuse
from turntale._basics.matching import bounded, loose
from turntale._game.chapters import Chapter
from turntale._game.models import Model
from turntale._game.prompts.base import Option, PromptInfo, TextSink, TimelineRow
from turntale._game.prompts.choices import Choice
from turntale._game.views import Item, Items
from turntale._game.words import text_id

_END = "end"


class Moment(Model):
    """An entry of a timeline. The story tells its `texts` under its `title`."""

    title: str
    note: str = ""
    texts: list[str] = []
    within: list["Moment"] = []
    id: str = ""
    """By default, that of its title."""

    def __post_init__(self) -> None:
        self.id = self.id or text_id(self.title)


class Timeline(Model):
    """Moments in the fiction's order, for the state."""

    moments: list[Moment] = []

    def all(self) -> list[Moment]:
        """List every moment, each before those within it."""
        return [path[-1] for path in _paths(self.moments, [])]

    def find(self, id_: str) -> Moment:
        return self._path_to(id_)[-1]

    def add(self, place: str, moment: Moment) -> None:
        """Put a moment at the answer to a `Place`. Call it in an event's `apply`."""
        how, _, id_ = place.partition(":")
        if how == "before":
            siblings = self._siblings(id_)
            siblings.insert(siblings.index(self.find(id_)), moment)
        else:
            (self.find(id_).within if id_ else self.moments).append(moment)

    def remove(self, id_: str) -> None:
        """Take a moment out. Those within it take its place."""
        siblings, moment = self._siblings(id_), self.find(id_)
        place = siblings.index(moment)
        siblings[place : place + 1] = moment.within

    def block(self, title: str) -> Items:
        def item(moment: Moment) -> Item:
            return Item(moment.title, moment.note, children=[*map(item, moment.within)])

        return Items(title, [*map(item, self.moments)])

    def chapters(self) -> list[Chapter]:
        def chapter(moment: Moment) -> Chapter:
            return Chapter(moment.title, [*moment.texts, *map(chapter, moment.within)])

        return [*map(chapter, self.moments)]

    def _siblings(self, id_: str) -> list[Moment]:
        *above, _ = self._path_to(id_)
        return above[-1].within if above else self.moments

    def _path_to(self, id_: str) -> list[Moment]:
        for path in _paths(self.moments, []):
            if path[-1].id == id_:
                return path
        raise Misuse("the timeline has no moment with that id")


def _paths(moments: list[Moment], above: list[Moment]) -> Iterator[list[Moment]]:
    for each in moments:
        yield [*above, each]
        yield from _paths(each.within, [*above, each])


class Place(Choice[str], kw_only=True):
    """A place in a `timeline`, to give to its `add`.

    It is at one of the `depths`, where the top is 0. With `within`, it is inside that moment.
    """

    options: Sequence[Option[str]] = ()
    timeline: Timeline
    depths: Sequence[int] = (0,)
    within: str = ""
    _rows: Sequence[TimelineRow] = ()
    _kind: ClassVar[str] = "place"

    def __post_init__(self) -> None:
        options: list[Option[str]] = []
        above = self.timeline._path_to(self.within) if self.within else []
        heads = [TimelineRow(depth, each.title) for depth, each in enumerate(above)]
        self._rows, self.options = [*heads, *self._rows_in(above, options.append)], options

    def _rows_in(
        self, above: list[Moment], offer: Callable[[Option[str]], None]
    ) -> Iterator[TimelineRow]:
        depth, moments = len(above), above[-1].within if above else self.timeline.moments
        for before, after in zip([None, *moments], [*moments, None], strict=True):
            if depth in self.depths:
                offer(option := _gap(above, before, after))
                yield TimelineRow(depth, option.label, option.id)
            if after:
                yield TimelineRow(depth, after.title)
                yield from self._rows_in([*above, after], offer) if depth < max(self.depths) else ()

    def _parse(self, raw: object, sink: TextSink) -> str:
        """A place between two moments can also be named by either of them."""
        ways: dict[str, list[str]] = {each.id: [] for each in self.options}
        for *above, moment in _paths(self.timeline.moments, []) if isinstance(raw, str) else ():
            siblings = above[-1].within if above else self.timeline.moments
            following = next(iter(siblings[siblings.index(moment) + 1 :]), None)
            ways.get(_gap(above, None, moment).id, []).append(f"Before {moment.title}")
            ways.get(_gap(above, moment, following).id, []).append(f"After {moment.title}")
        names = iter(sink.fill([name for each in ways.values() for name in each]))
        spelt = {id_: [loose(next(names)) for _ in each] for id_, each in ways.items()}
        typed = loose(bounded(str(raw)))
        found = [id_ for id_, each in spelt.items() if typed in each]
        return super()._parse(found[0] if len(found) == 1 else raw, sink)

    def _describe(self, info: PromptInfo) -> None:
        super()._describe(info)
        info.rows = list(self._rows)


def _gap(above: list[Moment], before: Moment | None, after: Moment | None) -> Option[str]:
    id_ = f"before:{after.id}" if after else f"in:{above[-1].id}" if above else _END
    if before and after:
        label = f"Between {before.title} and {after.title}"
    elif neighbour := before or after:
        label = f"{'After' if before else 'Before'} {neighbour.title}"
    else:
        label = f"Within {above[-1].title}" if above else "At the start"
    return Option(id_, label, group=" › ".join(each.title for each in above))

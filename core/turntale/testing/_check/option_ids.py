"""Finding an option whose id names a place in a list, and so comes to mean something else.

A label may change, as when a thing is renamed. But a label that passes from one id to another has
moved in its list, and left its id behind.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from turntale._engine.match import Match
from turntale._game.models import Seat
from turntale._game.prompts.base import Prompt

_MEND = (
    "Whoever chose it a moment earlier gets the wrong thing. Give each thing an id of its own, "
    "which is not its place in the list and not a bare number. For a thing that a player has "
    "named, use `text_id(name)`."
)


class OptionIds:
    """Remembers each seat's menus as they were last seen."""

    def __init__(self) -> None:
        self._labels: dict[tuple[Seat, str], dict[str, str]] = {}

    def changed(self, match: Match) -> tuple[Seat, str, str] | None:
        """If an id has changed its meaning, return for whom, in which menu, and the finding."""
        for seat, menu, now in _menus(match):
            before, self._labels[seat, menu] = self._labels.get((seat, menu), now), now
            for id_, meaning in _new_meanings(before, now) if before != now else ():
                cause = f"In {menu}, the id {id_!r} meant “{before[id_]}”, and now means"
                return seat, menu, f"{cause} “{meaning}”. {_MEND}"
        return None


def _new_meanings(before: dict[str, str], now: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Both map ids to labels. A label that several options share tells none of them apart."""
    had, have, places = Counter(before.values()), Counter(now.values()), [*now.values()]
    for id_, old in before.items():
        if id_ not in now:
            if id_.isdecimal() and 0 < int(id_) <= len(places):  # It is now read as a place.
                yield id_, places[int(id_) - 1]
        elif now[id_] != old and had[now[id_]] == have[now[id_]] == 1:
            yield id_, now[id_]


def _menus(match: Match) -> Iterator[tuple[Seat, str, dict[str, str]]]:
    asked: list[tuple[Seat, str, Prompt[Any] | None]] = [
        (each.seat, f"the prompt {each.prompt.key!r}", each.prompt) for each in match.questions
    ]
    for action in match.rules.book.game.actions:
        name = f"the action {action.id!r}"
        asked += [(seat, name, match.offer(action, seat)) for seat in match.state.seats]
    for seat, name, prompt in asked:
        for field in getattr(prompt, "fields", [prompt]):
            if options := getattr(field, "options", None):
                menu = name if field is prompt else f"the field {field.key!r} of {name}"
                yield seat, menu, {str(each.id): str(each.label) for each in options}

"""The rolls that one viewer has seen, and each player's faces beside what chance would give."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import erfc, sqrt

from turntale._basics.dice import as_shown
from turntale._game.models import Seat
from turntale._history.log import Progress, reported
from turntale._present.audit.answers import DiceFigures, Luck, RollMade, RollsInfo
from turntale._present.log import LogReader

_ENOUGH_DICE = 10
"""From so many dice on, their total is near enough to a normal distribution."""


def rolls_of(log: LogReader, by: Seat | None, progress: Progress | None) -> RollsInfo:
    """A roll falls the same way again after an undo or a restart, so its dice count only once."""
    rolls, undone = [], Counter[tuple[Seat, str]]()
    tallies = defaultdict[tuple[Seat, str], dict[tuple[int, bool], Counter[int]]](dict)
    counted = set[tuple[object, ...]]()
    for roll, use, is_live in _rolls_seen(log, progress):
        if by in (None, roll.seat):
            dice = tallies[roll.seat, roll.player]
            if is_live:
                rolls.append(roll)
                fallen = use, roll.seat, roll.sides, *roll.faces
                if not (roll.foreseen and fallen in counted):
                    dice.setdefault((roll.sides, roll.fate), Counter()).update(roll.faces)
                counted.add(fallen)
            else:
                undone[roll.seat, roll.player] += 1
    made = Counter((each.seat, each.player) for each in rolls)
    places = {seat: place for place, seat in enumerate(log.settings.players)}
    players = [
        Luck(*who, made[who], undone[who], [_figures(*die, dice[die]) for die in sorted(dice)])
        for who, dice in sorted(tallies.items(), key=lambda each: places.get(each[0][0], 0))
    ]
    return RollsInfo(log.history.name, rolls, players)


def _rolls_seen(log: LogReader, progress: Progress | None) -> Iterator[tuple[RollMade, str, bool]]:
    for move, entry in reported(log, log.timeline.head, progress):
        for event in entry.events:
            if event.name == "rolled" and (data := event.data)["faces"] and data["sides"] > 0:
                seat, fate = data["seat"], data.get("fate", False)
                player = log.settings.players.get(seat, seat)
                roll = RollMade(
                    move.move, seat, player, as_shown(data["faces"], fate), data["sides"]
                )
                roll.fate, roll.manual, roll.result = fate, data["manual"], data.get("result", "")
                roll.foreseen, roll.private = entry.foreseen is True, event.to is not None
                yield roll, data.get("chance", ""), entry.live


def _figures(sides: int, fate: bool, faces: Counter[int]) -> DiceFigures:
    count, total = faces.total(), sum(faces.elements())
    fair, odds = 0 if fate else (sides + 1) / 2, None
    if count >= _ENOUGH_DICE and sides > 1:
        spread = sqrt(count * (sides**2 - 1) / 12)
        odds = erfc(max(abs(total - count * fair) - 0.5, 0) / spread / sqrt(2))
    return DiceFigures(
        sides, fate, count, dict(sorted(faces.items())), count / sides, total / count, fair, odds
    )

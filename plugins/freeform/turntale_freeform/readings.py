"""The common ways to read dice, and what each outcome says if its move does not."""

from collections.abc import Awaitable, Callable, Iterator
from typing import NamedTuple

from turntale import Notation, Refused, Seat, Table, Throw, read_dice, read_range
from turntale_freeform.state import Campaign, Move, Outcome, Pool

_BEST_SCORE = 10
_HITS = ["miss", "weak hit", "strong hit"]
_OTHER_WORDS = {"weak": "weak hit", "strong": "strong hit", "crit": "critical"}
_FAR = 1_000_000
"""A range that reaches past this is open at that end."""


class Roller(NamedTuple):
    table: Table[Campaign]
    seat: Seat
    to: Seat | None

    async def throw(self, dice: Notation | str) -> Throw:
        return await self.table.throw(self.seat, dice, to=self.to)


class Result(NamedTuple):
    """A `score` is looked up among a move's ranges, and each of the `words` by its name."""

    score: int | None = None
    words: tuple[str, ...] = ()
    pool: Pool | None = None


async def _bands(roller: Roller, move: Move, dice: Notation) -> Result:
    return Result((await roller.throw(dice if dice.sides else f"2d6{dice.modifier:+}")).total)


async def _highest(roller: Roller, move: Move, dice: Notation) -> Result:
    """With a pool of none, it is the lower of two dice, and cannot be a critical."""
    count, sides, die = dice.count + dice.modifier, dice.sides or 6, _die_of(dice, "highest")
    thrown = await roller.throw(f"{count}{die}kh1" if count > 0 else f"2{die}kl1")
    return Result(thrown.total, ("critical",) * (count > 0 and thrown.faces.count(sides) > 1))


async def _challenge(roller: Roller, move: Move, dice: Notation) -> Result:
    """A tie goes to the challenge die."""
    thrown = await roller.throw(dice if dice.sides else f"d6{dice.modifier:+}")
    first, second = await roller.table.roll(roller.seat, 2, 10, to=roller.to)
    hits = sum(min(thrown.total, _BEST_SCORE) > each for each in (first, second))
    return Result(words=(_HITS[hits], *["match"] * (first == second)))


async def _successes(roller: Roller, move: Move, dice: Notation) -> Result:
    count, sides = dice.count + dice.modifier, dice.sides or 6
    if count < 1:
        raise Refused("That leaves no dice to roll.", "invalid_value")
    die = _die_of(dice, "successes") + ("" if dice.successes else f">={sides}")
    hits = (await roller.throw(f"{count}{die}")).total
    pool = Pool(move=move, die=die, successes=hits, failures=count - hits)
    return Result(hits, pool=pool if pool.failures > 0 else None)


def _die_of(pool: Notation, reading: str) -> str:
    if pool.sides and (not pool.die or (reading == "highest" and pool.successes)):
        message = f"The reading {reading} takes a pool of one kind of die, as in 3d6 or (Wits)d10."
        raise Refused(f"{message} It does its own choosing among them.", "invalid_value")
    return pool.die or "d6"


class Reading(NamedTuple):
    title: str
    dice: str
    """What is rolled if the reading is named by itself."""
    roll: Callable[[Roller, Move, Notation], Awaitable[Result]]
    outcomes: dict[str, str]


READINGS = {
    "bands": Reading(
        "Bands of a total",
        "2d6+stat",
        _bands,
        {"10+": "you do it", "7–9": "you do it, at a cost", "6 or less": "it turns against you"},
    ),
    "highest": Reading(
        "The highest die of a pool",
        "stat",
        _highest,
        {
            "6+": "it goes as you hoped",
            "4–5": "it works, and something gives",
            "1–3": "it goes wrong",
            "critical": "you gain more than you asked for",
        },
    ),
    "challenge": Reading(
        "A score against two challenge dice",
        "d6+stat",
        _challenge,
        {
            "strong hit": "you get what you wanted",
            "weak hit": "you get it, but not cleanly",
            "miss": "you do not get it",
            "match": "something that nobody expected comes into it",
        },
    ),
    "successes": Reading(
        "Counted successes, which can be pushed",
        "stat",
        _successes,
        {"2+": "you do it, with some to spare", "1": "you do it", "0": "it is not enough"},
    ),
}


def told(move: Move, result: Result) -> Iterator[str]:
    """Say what came of a roll. A move's own bands replace the usual ones, and its words add."""
    own = {each.when: each.text for each in move.outcomes}
    usual = READINGS[move.reading].outcomes
    bands = {when: text for when, text in own.items() if not _is_word(when)} or usual
    if (score := result.score) is not None:
        fitting = (when for when in bands if not _is_word(when) and score in read_range(when))
        when = next(fitting, "")
        counted = f"{score} success{'es' * (score != 1)}" if move.reading == "successes" else ""
        label = counted or (str(score) if move.reading == "highest" else when or str(score))
        yield f"{label}: {bands.get(when, 'the table says what comes of it')}"
    yield from (f"{word.capitalize()}: {own.get(word) or usual[word]}" for word in result.words)


def _is_word(when: str) -> bool:
    return when[0].isalpha()


def new_move(name: str, dice: str, reading: str, *, has_outcomes: bool) -> Move:
    """Refuse one whose dice make no sense. Its outcomes are added with `checked_outcome`."""
    if reading in ("highest", "successes"):
        _die_of(read_dice(dice), reading)
    if not (read_dice(dice).sides or reading):
        ways = ", ".join(READINGS)
        raise Refused(
            f"That has no dice. Add some, or one of the readings: {ways}.", "invalid_value"
        )
    return Move(name=name, dice=dice, reading=reading or ("bands" if has_outcomes else ""))


def checked_outcome(move: Move, when: str, text: str) -> Outcome:
    """Spell an outcome plainly, or refuse one that its move could not come to."""
    usual, typed = READINGS[move.reading].outcomes, " ".join(when.lower().split())
    words = list(filter(_is_word, usual))
    if (word := _OTHER_WORDS.get(typed, typed)) in words:
        clash = word if any(each.when == word for each in move.outcomes) else None
    else:
        ways = ["a range, as in 7-9 or 10+"] * (len(words) < len(usual)) + words
        try:
            span = read_range(when) if len(words) < len(usual) else range(0)
        except Refused:
            span = range(0)
        if not span:
            raise Refused(f"“{when}” is no outcome. Give {', or '.join(ways)}.", "invalid_value")
        word = _spelt(span[0], span[-1])
        others = (each.when for each in move.outcomes if not _is_word(each.when))
        clash = next((each for each in others if _overlap(span, read_range(each))), None)
    if clash:
        raise Refused(f"The outcomes {clash} and {word} overlap.", "invalid_value")
    return Outcome(when=word, text=text)


def _spelt(low: int, high: int) -> str:
    if low < -_FAR or high > _FAR:
        return f"{high} or less" if low < -_FAR else f"{low}+"
    return str(low) if low == high else f"{low}{' to ' if low < 0 else '–'}{high}"


def _overlap(one: range, other: range) -> bool:
    return max(one[0], other[0]) <= min(one[-1], other[-1])

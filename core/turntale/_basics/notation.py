"""Reading dice as they are written: `2d6+Cool`, `4d6dl1`, `(Wits+1)d10>=8`, `6x3d6`.

It takes the spellings that the popular rollers share. One that they read differently is refused,
with a spelling for each meaning.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from turntale._basics.dice import MOST_DICE, MOST_SIDES, DiceTerm, Notation
from turntale._basics.errors import Refused, brief, some
from turntale._basics.matching import bounded, normalised

_LONGEST, _MOST_PARTS, _MOST_THROWS, _DEEPEST = 1200, 10, 20, 4
HOW_TO_WRITE = "Write dice as in 2d6+1, d100, d66, 4dF, or 3d6kh2 to keep the highest two."
_PLAIN = r"(?:\d*d(?:\d+|f|%)(?:k[hl]?\d*)?|\d+)"
_WITHIN_TEXT = re.compile(rf"(?<![a-z0-9])(?=\d*d){_PLAIN}(?: ?[+-] ?{_PLAIN})*(?![a-z0-9])")
_BETWEEN_PARTS = re.compile(r"[-+*×(),\u2212–]")
_NAME = re.compile(r"(?!d(?:\d|%|f(?:k|d[hl]|$)))[^-+*×(),\d].*")
_NUMBER, _FACES = r"[0-9]{1,20}", r"(?:([<>]=)|=)?([0-9]{1,9})"
_DOUBTFUL = {
    r"r(?![or])([0-9]{0,9})": "Rollers differ on r. Write ro{0} to reroll once, or rr{0} to go on.",
    r"[xe][0-9]{0,9}(?![a-z])": "Write ! to explode, or to multiply, * and a number.",
    r"(?:d|p[hl]?)([0-9]{1,9})": "Write dl{0} to drop the lowest, or dh{0} to drop the highest.",
    r"k(?![a-z])": "Say what to keep, as in 2d20kh or 2d20kl.",
}


class Throws(NamedTuple):
    """What a line of dice holds, and the line in its plainest spelling."""

    each: list[Notation]
    text: str


class _Sum(NamedTuple):
    terms: list[DiceTerm]
    number: int

    def times(self, factor: int) -> "_Sum":
        for term in self.terms:
            term.factor *= factor
        return _Sum(self.terms, self.number * factor)


def read_dice(text: str, stats: Mapping[str, int] | None = None) -> Notation:
    """Read one throw, or refuse it. With no `stats`, any name is taken for a stat that is 0.

    It may have no dice, as `Prowl+1` has none, and then only its `modifier` is of use.
    """
    stats = dict.fromkeys(names_in(text), 0) if stats is None else stats
    first, *more = read_throws(text, stats).each
    if more:
        raise cannot_roll(text, "Give just one throw here.")
    return first


def read_throws(
    typed: str, stats: Mapping[str, int] = {}, spelt: Mapping[str, str] = {}, stored: bool = False
) -> Throws:
    """Read throws that are repeated, or parted by commas. `spelt` has the words of stats' names.

    A `stored` roll may have a `k` that does nothing, since format 2 took those.
    """
    return _Reader(typed, stats, spelt, stored).throws()


def names_in(typed: str) -> list[str]:
    """List, as they were typed, the parts of some dice that can only be the names of stats."""
    parts = (each.strip() for each in _BETWEEN_PARTS.split(bounded(typed, _LONGEST)))
    return list(dict.fromkeys(each for each in parts if _NAME.fullmatch(_squeezed(each))))


def dice_in(text: str) -> str:
    """Return the first notation that a title or a header has, or `""`."""
    found = _WITHIN_TEXT.search(normalised(text[:1000]).lower())
    return found[0].replace(" ", "").replace("f", "F") if found else ""


def cannot_roll(typed: str, why: str = HOW_TO_WRITE) -> Refused:
    return Refused(f"{brief(typed)} cannot be rolled. {why}", "invalid_value")


def _squeezed(text: str) -> str:
    return "".join(normalised(text).casefold().split())


class _Reader:
    """A parser by recursive descent. Spaces and letter case do not count."""

    def __init__(
        self, typed: str, stats: Mapping[str, int], spelt: Mapping[str, str], stored: bool
    ) -> None:
        self._typed, self._stats, self._spelt, self._stored = bounded(typed), stats, spelt, stored
        self._rest = _squeezed(typed)
        names = ((_squeezed(name), stat) for stat in stats for name in (spelt.get(stat, ""), stat))
        self._names = sorted(
            (each for each in names if _NAME.fullmatch(each[0])), key=lambda each: -len(each[0])
        )
        self._plain = self._shown = ""
        self._used: list[str] = []
        self._parts = 0

    def throws(self) -> Throws:
        is_split = re.search(r"\d\s+\d", normalised(self._typed))  # "2d6 1" is not 2d61.
        self._check(not is_split and len(self._rest) <= _LONGEST)
        throws: list[Notation] = []
        while not throws or self._take(","):
            repeats = int(found[1]) if (found := self._take(f"({_NUMBER})[x#]")) else 1
            is_within = 0 < repeats <= _MOST_THROWS - len(throws)
            self._check(is_within, f"A line has from 1 to {_MOST_THROWS} throws.")
            throws += [self._throw()] * repeats
        self._check(not self._rest)
        return Throws(throws, self._plain)

    def _throw(self) -> Notation:
        self._shown, self._used, self._parts = "", [], 0
        terms, modifier = self._sum(0)
        throw = Notation(self._shown, terms, modifier, list(dict.fromkeys(self._used)))
        self._check_size(throw.count)
        largest = max(abs(each) for each in (modifier, *(term.factor for term in terms)))
        self._check(largest <= MOST_SIDES, f"At most {MOST_SIDES:,} can be added or multiplied by.")
        return throw

    def _sum(self, depth: int) -> _Sum:
        terms, number, sign = list[DiceTerm](), 0, self._take("[-+]?")
        while sign:
            part = self._product(depth).times(-1 if sign[0] == "-" else 1)
            terms, number, sign = terms + part.terms, number + part.number, self._take("[-+]")
        return _Sum(terms, number)

    def _product(self, depth: int) -> _Sum:
        product = self._factor(depth)
        while self._take("[*×]"):
            other = self._factor(depth)
            self._check(not (product.terms and other.terms), "Multiply dice only by a number.")
            product = other.times(product.number) if other.terms else product.times(other.number)
        return product

    def _factor(self, depth: int) -> _Sum:
        if self._take(r"\("):
            self._check(depth < _DEEPEST, f"Brackets go {_DEEPEST} deep at most.")
            within = self._sum(depth + 1)
            self._check(bool(self._take(r"\)")))
            dice = None if within.terms else self._dice(max(within.number, 0))
            return dice or within
        self._parts += 1
        self._check_size(0)
        for name, stat in self._names:
            if re.match(rf"{re.escape(name)}(?:{_BETWEEN_PARTS.pattern}|$)", self._rest):
                return self._stat(name, stat)
        count = self._take(_NUMBER)
        if dice := self._dice(int(count[0]) if count else 1):
            self._check(dice.terms[0].count > 0, "Roll a die or more.")
            return dice
        if count:
            return _Sum([], int(count[0]))
        name, known = _BETWEEN_PARTS.split(self._rest)[0], self._spelt.values() or self._stats
        is_stat = known and _NAME.fullmatch(name)
        why = (
            f"There is no stat {brief(name)}. There are: {some(known)}."
            if is_stat
            else HOW_TO_WRITE
        )
        raise cannot_roll(self._typed, why)

    def _stat(self, name: str, stat: str) -> _Sum:
        self._rest = self._rest.removeprefix(name)
        self._plain += stat
        self._shown += f"{stat} ({self._stats[stat]})"
        self._used.append(stat)
        return _Sum([], self._stats[stat])

    def _dice(self, count: int) -> _Sum | None:
        if not (die := self._take(f"d({_NUMBER}|f|%)")):
            return None
        term = DiceTerm(count, {"f": 3, "%": 100}.get(die[1]) or int(die[1]), fate=die[1] == "f")
        self._check(1 <= term.sides <= MOST_SIDES, f"A die has 1 to {MOST_SIDES:,} sides.")
        unread = self._rest
        self._read_options(term)
        self._check_not_doubtful()
        term.die = die[0] + unread.removesuffix(self._rest)
        if die[1] == "66":
            self._check(count == 1, "A d66 is already two dice. Roll one at a time.")
            self._check(self._stored or unread == self._rest, "A d66 keeps both its dice.")
            return _Sum([DiceTerm(2, 6, digits=True)], 0)
        return _Sum([term], 0)

    def _read_options(self, term: DiceTerm) -> None:
        """Each can be given once, in any order."""
        keeping = r"(k[hl]|d[hl]|k(?=\d))(\d{0,9})" + "|k" * self._stored
        while True:
            if term.keep is None and (found := self._take(keeping)):
                self._keep(term, found[1], int(found[2] or 1))
            elif term.fate:
                return
            elif not term.explodes and (found := self._take(f"!(?:{_FACES})?")):
                term.explodes = self._faces(term, found[1], found[2] or term.sides)
                self._check(len(term.explodes) < term.sides, "It would explode for ever.")
            elif not term.rerolls and (found := self._take(f"r([or])(?:{_FACES})?")):
                term.rerolls = self._faces(term, found[2], found[3] or 1)
                term.rerolls_once = found[1] == "o"
                self._check(len(term.rerolls) < term.sides, "It would reroll every face.")
            elif not term.successes and (found := self._take(f"(?=[<>]?=){_FACES}")):
                term.successes = self._faces(term, found[1], found[2])
            else:
                return

    def _check_not_doubtful(self) -> None:
        for spelling, advice in _DOUBTFUL.items():
            if found := re.match(spelling, self._rest):
                raise cannot_roll(self._typed, advice.format(*found.groups()))
        if found := re.match("([<>])([0-9]{1,9})", self._rest):
            sign, face = found[1], int(found[2])
            past = face + 1 if sign == ">" else face - 1
            ways = f"Write {sign}={face} to include {face}, or {sign}={past} to leave it out."
            raise cannot_roll(self._typed, f"Rollers differ on {found[0]}. {ways}")

    def _keep(self, term: DiceTerm, how: str | None, number: int) -> None:
        """A stat may give any number of dice, so then too few are no slip."""
        most = MOST_DICE if self._used else term.count
        if how and how[0] == "d":
            self._check(0 < number < most, f"Of {term.count} you cannot drop {number}.")
            term.keep, term.lowest = -number, how == "dh"
        elif how:
            self._check(0 < number <= most, f"Of {term.count} you cannot keep {number}.")
            term.keep, term.lowest = number, how == "kl"

    def _faces(self, term: DiceTerm, comparison: str | None, number: str | int) -> range:
        face = int(number)
        self._check(1 <= face <= term.sides, f"A d{term.sides} has no face {face}.")
        last = term.sides if comparison == ">=" else face
        return range(1 if comparison == "<=" else face, last + 1)

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self._rest):
            self._rest, taken = self._rest[found.end() :], found[0].replace("f", "F")
            self._plain += taken
            self._shown += taken
        return found

    def _check_size(self, dice: int) -> None:
        is_within = dice <= MOST_DICE and self._parts <= _MOST_PARTS
        self._check(is_within, f"A throw has at most {MOST_DICE} dice, in {_MOST_PARTS} parts.")

    def _check(self, holds: bool, why: str = HOW_TO_WRITE) -> None:
        if not holds:
            raise cannot_roll(self._typed, why)

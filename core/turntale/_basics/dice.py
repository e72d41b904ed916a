"""Dice notation: `2d6+1`, `4dF`, `3d6kh2`, `d100`, `d66`."""

import re
from collections.abc import Sequence

from msgspec import Struct

from turntale._basics.errors import Refused, brief
from turntale._basics.matching import bounded, normalised

MOST_DICE, MOST_SIDES, MOST_TERMS = 100, 1_000_000, 10
_LONGEST = 100
CHOSEN_SEED = "The seed was chosen, so whoever knows it can foresee the dice and the draws."
_PART = r"(?:(\d*)d(\d+|f|%)(?:k([hl]?)(\d*))?|(\d+))"
_TERM = re.compile(f"([+-]){_PART}")
_WITHIN_TEXT = re.compile(rf"(?<![a-z0-9])(?=\d*d){_PART}(?: ?[+-] ?{_PART})*(?![a-z0-9])")
_HALF_READ = re.compile(r"k(?![hl0-9])|d66k")
_HELP = "Write dice as in 2d6+1, d100, d66, 4dF, or 3d6kh2 to keep the highest two."


class Throw(Struct, frozen=True):
    """How dice fell: their `total`, and every face, in order. A Fate die shows -1, 0 or 1."""

    total: int
    faces: list[int]


class DiceTerm(Struct, frozen=True):
    """Dice of one kind. Those of a `d66` are read as tens and units."""

    sign: int
    count: int
    sides: int
    keep: int
    lowest: bool = False
    fate: bool = False
    digits: bool = False

    def total(self, faces: Sequence[int]) -> int:
        if self.digits:
            return self.sign * (10 * faces[0] + faces[1])
        best_first = sorted(as_shown(faces, self.fate), reverse=not self.lowest)
        return self.sign * sum(best_first[: self.keep])


class Notation(Struct, frozen=True):
    text: str
    terms: list[DiceTerm]
    modifier: int


def read_notation(typed: str, *, stored: bool = False) -> Notation:
    """Read dice as a player or a rulebook writes them, or refuse.

    A `stored` roll may have a `k` that does nothing, since format 2 took those.
    """
    spaced = normalised(bounded(typed)).strip().lower()
    text = "".join(spaced.split())
    signed = text if text.startswith(("+", "-")) else f"+{text}"
    is_split = re.search(r"\d\s+\d", spaced)  # "2d6 1" is not 2d61.
    if is_split or len(text) > _LONGEST or not re.fullmatch(f"(?:{_TERM.pattern})+", signed):
        raise _bad(typed, _HELP)
    if not stored and _HALF_READ.search(text):
        raise _bad(typed, "Say what to keep, as in 2d20kh or 2d20kl. A d66 keeps both its dice.")
    found = _TERM.findall(signed)
    terms = [_term(typed, *groups[:5]) for groups in found if groups[2]]
    modifier = sum(int(sign + number) for sign, *_, number in found if number)
    if not terms:
        raise _bad(typed, _HELP)
    if len(found) > MOST_TERMS or sum(term.count for term in terms) > MOST_DICE:
        raise _bad(typed, f"A roll has at most {MOST_DICE} dice, in {MOST_TERMS} parts.")
    if abs(modifier) > MOST_SIDES:
        raise _bad(typed, f"At most {MOST_SIDES:,} can be added or taken away.")
    return Notation(text.replace("f", "F"), terms, modifier)


def dice_in(text: str) -> str:
    """Return the first notation that a title or a header has, or `""`."""
    found = _WITHIN_TEXT.search(normalised(text[:1000]).lower())
    return found[0].replace(" ", "").replace("f", "F") if found else ""


def _term(typed: str, sign: str, count: str, die: str, which: str, keep: str) -> DiceTerm:
    dice, sides = int(count or 1), {"f": 3, "%": 100}.get(die) or int(die)
    kept = int(keep) if keep else 1 if which else dice
    if not (dice and 1 <= sides <= MOST_SIDES):
        raise _bad(typed, f"Roll a die or more, each with 1 to {MOST_SIDES:,} sides.")
    if not 1 <= kept <= dice:
        raise _bad(typed, f"Of {dice} you can keep from 1 to {dice}.")
    if die == "66":
        if dice > 1:
            raise _bad(typed, "A d66 is already two dice. Roll one at a time.")
        return DiceTerm(int(f"{sign}1"), 2, 6, 2, digits=True)
    return DiceTerm(int(f"{sign}1"), dice, sides, kept, which == "l", die == "f")


def totals_of(notation: Notation) -> Sequence[int]:
    """List the totals that can come up, lowest first."""
    if [term.digits for term in notation.terms] == [True] and notation.terms[0].sign > 0:
        return [10 * a + b + notation.modifier for a in range(1, 7) for b in range(1, 7)]
    ends = [sorted(t.total([face] * t.count) for face in (1, t.sides)) for t in notation.terms]
    lowest, highest = (sum(side) + notation.modifier for side in zip(*ends, strict=True))
    return range(lowest, highest + 1)


def as_shown(faces: Sequence[int], fate: bool) -> list[int]:
    """A Fate die is rolled as 1, 2 or 3, and shows -1, 0 or 1."""
    return [face - 2 * fate for face in faces]


def spelt_face(face: int, fate: bool) -> str:
    return "-0+"[face + 1] if fate else str(face)


def _bad(typed: str, why: str) -> Refused:
    return Refused(f"{brief(typed)} cannot be rolled. {why}", "invalid_value")

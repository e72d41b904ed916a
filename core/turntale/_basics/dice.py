"""Dice, and what their faces come to. `notation` reads them as they are written."""

from collections import deque
from collections.abc import Sequence

from msgspec import Struct

MOST_DICE, MOST_SIDES = 100, 1_000_000
"""A term can add as many dice again, by exploding and rerolling. Then it stops."""

CHOSEN_SEED = "The seed was chosen, so whoever knows it can foresee the dice and the draws."


class Throw(Struct, frozen=True):
    """How dice fell: their `total`, and every face, in order. A Fate die shows -1, 0 or 1."""

    total: int
    faces: list[int]


class DiceTerm(Struct):
    """Dice of one kind, whose sum is multiplied by `factor`. A `d66` is read as tens and units."""

    count: int
    sides: int
    factor: int = 1
    fate: bool = False
    digits: bool = False
    keep: int | None = None
    """How many count, or if it is negative, how many are dropped."""
    lowest: bool = False
    """The lowest are those that count."""
    explodes: range = range(0)
    rerolls: range = range(0)
    rerolls_once: bool = True
    successes: range = range(0)
    """If there are any, the dice that show these are counted, and not added up."""
    die: str = ""
    """One of them, as it was written, such as `d10!>=8`."""

    @property
    def most(self) -> int:
        """How many dice it could take."""
        return self.count + MOST_DICE * bool(self.explodes or self.rerolls)

    def needs(self, faces: Sequence[int]) -> int:
        """Say how many dice it takes, as far as these faces tell. There may be too few or more."""
        return self._settled(faces)[1]

    def total(self, faces: Sequence[int]) -> int:
        if self.digits:
            return self.factor * (10 * faces[0] + faces[1])
        standing = as_shown(self._settled(faces)[0], self.fate)
        kept = sorted(standing, reverse=not self.lowest)[: self.keep]
        return self.factor * sum([n in self.successes for n in kept] if self.successes else kept)

    def _settled(self, faces: Sequence[int]) -> tuple[list[int], int]:
        """Return the faces that are not rerolled, and the count of dice. Extra dice come last."""
        standing, count, due = [], self.count, deque([False] * self.count)
        for face in faces:
            if not due:
                break
            is_final = due.popleft() and self.rerolls_once
            is_rerolled = face in self.rerolls and not is_final and count < self.most
            if not is_rerolled:
                standing.append(face)
            if is_rerolled or (face in self.explodes and count < self.most):
                due.append(is_rerolled)
                count += 1
        return standing, count


class Notation(Struct, frozen=True):
    """One throw, as `read_dice` has read it. Its `modifier` includes its `stats`."""

    text: str
    """As the log shows it, with the value of each stat."""
    terms: list[DiceTerm]
    modifier: int
    stats: list[str] = []

    @property
    def count(self) -> int:
        return sum(term.count for term in self.terms)

    @property
    def sides(self) -> int:
        """Those of its first dice, or with no dice, 0."""
        return self.terms[0].sides if self.terms else 0

    @property
    def die(self) -> str:
        """If it is a pool of like dice that all count, one of them, such as `d10!>=8`."""
        kinds = {t.die * (t.factor == 1 and t.keep is None and not t.fate) for t in self.terms}
        return kinds.pop() if len(kinds) == 1 else ""

    @property
    def successes(self) -> range:
        """The faces that its first dice count as successes, if they count any."""
        return self.terms[0].successes if self.terms else range(0)


def totals_of(notation: Notation) -> Sequence[int]:
    """List the totals that can come up, lowest first, as if no die exploded."""
    terms = notation.terms
    if [(term.digits, term.factor) for term in terms] == [(True, 1)]:
        return [10 * a + b + notation.modifier for a in range(1, 7) for b in range(1, 7)]
    ends = [sorted(t.total([face] * t.count) for face in (1, t.sides)) for t in terms]
    lowest, highest = (sum(side) + notation.modifier for side in zip(*ends, strict=True))
    return range(lowest, highest + 1)


def as_shown(faces: Sequence[int], fate: bool) -> list[int]:
    """A Fate die is rolled as 1, 2 or 3, and shows -1, 0 or 1."""
    return [face - 2 * fate for face in faces]


def spelt_face(face: int, fate: bool) -> str:
    return "-0+"[face + 1] if fate else str(face)

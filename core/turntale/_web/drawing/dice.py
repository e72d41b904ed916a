"""The faces of a six-sided die."""

_LOW, _MIDDLE, _HIGH = 9, 16, 23
_CENTRE = [(_MIDDLE, _MIDDLE)]
_PAIRS = [
    [(_HIGH, _LOW), (_LOW, _HIGH)],
    [(_LOW, _LOW), (_HIGH, _HIGH)],
    [(_LOW, _MIDDLE), (_HIGH, _MIDDLE)],
]


def pips_of(face: int) -> list[tuple[int, int]]:
    """Place a face's pips on a square 32 units wide."""
    return _CENTRE * (face % 2) + [pip for pair in _PAIRS[: face // 2] for pip in pair]

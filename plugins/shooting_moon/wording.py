"""Turns of phrase that prompts, events and the view have in common."""

from collections.abc import Iterable


def dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def points(count: int) -> str:
    return "1 point" if count == 1 else f"{count} points"


def listed(items: Iterable[str]) -> str:
    """Join items as in a sentence: "A, B and C"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last

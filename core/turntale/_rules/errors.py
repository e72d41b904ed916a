"""Errors, split by whose fault they are."""

from collections.abc import Iterable
from difflib import get_close_matches


class TurntaleError(Exception):
    """Carries a stable `code` and a `message` fit to show to whoever made the request."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message


class Refused(TurntaleError):
    """The request is not allowed, and nothing was stored.

    A script or an action raises this to turn down the answer that it was just given.
    """

    def __init__(self, message: str, code: str = "against_rules") -> None:
        super().__init__(message, code)


class Fault(TurntaleError):
    """A plugin or the store failed, and nothing was stored."""


class Misuse(Exception):
    """A game used the API wrongly. The message is Turntale's own, so it holds no secret."""


def unknown(what: str, name: str, known: Iterable[str]) -> Refused:
    """Refuse a name that matches nothing, offering the nearest name or else the list."""
    names = list(known)
    if near := get_close_matches(name.casefold(), names, n=1):
        hint = f"Did you mean {near[0]!r}?"
    elif names:
        hint = f"Choose from: {some(names)}."
    else:
        hint = "There are none."
    return Refused(f"There is no {what} {brief(name)}. {hint}", "unknown_" + what.replace(" ", "_"))


def some(items: Iterable[str], most: int = 20) -> str:
    """List items for a message, cutting a long list short."""
    listed = list(items)
    more = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def brief(value: object) -> str:
    """Quote what someone typed, shortened, with unprintable characters escaped."""
    quoted = repr(value)
    return quoted if len(quoted) <= 60 else quoted[:57] + "..."

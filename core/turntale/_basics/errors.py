"""Errors, split by whose fault they are."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

PROMPT = "prompt"
"""The `field` of a refusal whose `candidates` are prompts, of which the answer has to name one."""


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

    A script or an action raises this to turn down the answer that it was just given. `field` is
    the key of the form's field to mend, and `candidates` are the ids that an ambiguous name fits.
    """

    def __init__(
        self,
        message: str,
        code: str = "against_rules",
        *,
        field: str | None = None,
        candidates: Sequence[str] = (),
    ) -> None:
        super().__init__(message, code)
        self.field = field
        self.candidates = list(candidates)


class Fault(TurntaleError):
    """A plugin or the store failed, and nothing was stored."""


class Misuse(Exception):
    """A game used the API wrongly. The message is Turntale's own, so it holds no secret."""

    def __init__(self, message: str, kind: str = "fault") -> None:
        super().__init__(message)
        self.kind = kind
        """The conformance check that reports it."""


def error_json(error: TurntaleError) -> dict[str, Any]:
    """Return an error as every front end reports it to a program."""
    # A file's name may hold bytes that are no text.
    message = error.message.encode(errors="backslashreplace").decode()
    causes = {key: getattr(error, key, None) for key in ("field", "candidates")}
    return {"code": error.code, "message": message} | {k: v for k, v in causes.items() if v}


def ids_to_type(error: TurntaleError) -> str:
    """Return what to add to a message for someone who types ids. A page shows none."""
    if not isinstance(error, Refused) or not error.field or error.code == "bad_file":
        return ""
    if error.field == PROMPT and error.candidates:
        return f" Name it as the prompt: {some(error.candidates)}."
    return f" (in the field {error.field})"


def only_watching() -> Refused:
    return Refused("This link is for watching. Ask for a seat's link to play.", "not_allowed")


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


def in_several(words: str, what: str, found: Mapping[str, str]) -> Refused:
    """Refuse words that were to name one text or passage. `found` has each that fits, by id."""
    listed = some((f"{id_} ({brief(text)})" for id_, text in found.items()), 5)
    message = f"{brief(words)} is in several {what}s. Give more words, or an id: {listed}."
    return Refused(message, "ambiguous", candidates=list(found))


def brief(value: object) -> str:
    """Quote what someone typed, shortened, with unprintable characters escaped."""
    quoted = repr(value)
    return quoted if len(quoted) <= 60 else quoted[:57] + "..."

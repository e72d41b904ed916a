"""Finding what a person meant among named things, without ever guessing."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from turntale._rules.errors import Refused, brief, some

_SEPARATORS = re.compile(r"[\s_-]+")


def loose(text: str) -> str:
    """Reduce text to the form in which case, spacing, hyphens and underscores do not count."""
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFKC", text).casefold()).strip()


def find(typed: str, names: Mapping[str, Sequence[str]], *, partly: bool = False) -> str | None:
    """Return the id that `typed` means, or None. `names` gives each id's other names.

    An id beats a name. With `partly`, a place in the list and a prefix count too, in that order.
    Refuses, listing the candidates, when `typed` fits several equally well.
    """
    if typed in names:
        return typed
    wanted = loose(typed)
    if not wanted:
        return None
    spelt = {id_: [loose(name) for name in (id_, *others)] for id_, others in names.items()}
    found = [id_ for id_, forms in spelt.items() if forms[0] == wanted]
    found = found or [id_ for id_, forms in spelt.items() if wanted in forms]
    if partly and not found:
        found = [id_ for place, id_ in enumerate(names, 1) if str(place) == wanted]
        found = found or [
            id_ for id_, forms in spelt.items() if any(_begins(form, wanted) for form in forms)
        ]
    if len(found) > 1:
        candidates = some(labelled(id_, *names[id_][:1]) for id_ in found)
        message = f"{brief(typed)} could mean any of: {candidates}."
        raise Refused(message, "ambiguous", candidates=found)
    return found[0] if found else None


def _begins(name: str, prefix: str) -> bool:
    """A prefix may stop within a word but not within a number: `a1` does not mean `a10`."""
    return name.startswith(prefix) and not (prefix[-1] + (name + " ")[len(prefix)]).isdigit()


def labelled(id_: str, label: str = "") -> str:
    """Name a thing in a message, with its label when that says more than its id."""
    return id_ if loose(label) in ("", loose(id_)) else f"{id_} ({label})"


def pairs(flag: str, given: Iterable[str] | None) -> dict[str, str]:
    """Read the values of a repeated `K=V` option."""
    found: dict[str, str] = {}
    for each in given or ():
        key, equals, value = (part.strip() for part in each.partition("="))
        if not (key and equals):
            raise Refused(f"{flag} takes KEY=VALUE, not {brief(each)}.", "wrong_usage")
        if key in found:
            raise Refused(f"{flag} gives {brief(key)} twice. Give it once.", "wrong_usage")
        found[key] = value
    return found

"""Finding what a person meant among named things, without ever guessing."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from turntale._basics import limits
from turntale._basics.errors import Refused, brief, some, unknown

_SEPARATORS = re.compile(r"[\s_-]+")
# Normalising takes quadratic time in a run of combining marks, so it is done a piece at a time.
_PIECE = re.compile(r".{1,200}(?![^\x00-\x7f])|.{200}", re.DOTALL)
_WORD, _MOST_WORDS = re.compile(r"\w+"), 20
_LETTERS = re.compile("[a-z]+")
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]"
)
_LOOK_ALIKES = {
    "'": "\u00b4\u02bc\u2018\u2019\u201a\u201b\u2032`",
    '"': "\u00ab\u00bb\u201c\u201d\u201e\u201f\u2033",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
    ",": "\u060c\u3001\uff64",
}
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]")
_STROKED = str.maketrans("øłđħ\u0131", "oldhi") | str.maketrans({"æ": "ae", "œ": "oe"})
_PLAIN = {ord(mark): plain for plain, marks in _LOOK_ALIKES.items() for mark in marks}


def normalised(typed: str) -> str:
    """Respell input in plain characters, whatever keyboard or word processor it came from.

    All matching and parsing starts here. Prose never does: it is stored as it was typed.
    """
    if typed.isascii() and "`" not in typed:
        return typed
    pieces = _PIECE.findall(_INVISIBLE.sub("", typed).translate(_PLAIN))
    return "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)


def bounded(typed: str, most: int = limits.TEXT) -> str:
    """Refuse input that is too long to mean anything, before it is matched or parsed."""
    if len(typed) > most:
        message = f"{brief(typed[:60])} has {len(typed):,} characters, and the limit is"
        raise Refused(f"{message} {most:,}.", "too_long")
    return typed


def is_blank(text: str) -> bool:
    """Say whether a text would show as nothing."""
    return not _INVISIBLE.sub("", text).strip()


def loose(text: str) -> str:
    """Reduce text to the form in which case, spacing, hyphens and underscores do not count."""
    return _SEPARATORS.sub(" ", normalised(text).casefold()).strip()


def folded(text: str) -> str:
    """Reduce text to the form in which case and accents do not count."""
    plain = normalised(text).casefold()
    return plain if plain.isascii() else "".join(map(_without_accents, plain))


@lru_cache(4096)
def _without_accents(letter: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", letter)).translate(_STROKED)


def find(
    typed: str,
    names: Mapping[str, Sequence[str]],
    *,
    partly: bool = False,
    groups: Mapping[str, str] = {},
) -> str | None:
    """Return the id that `typed` means, or None. `names` gives each id's other names.

    An id beats a name. With `partly`, these count too, in this order: a place in the list, the
    start of a name, the start of any word in one, and for ids that are in `groups`, any words of
    the name and the group. "Jack" means Jack Tar rather than Jack's mother. Otherwise it refuses
    when `typed` fits several, and lists the closest first.
    """
    if typed in names:
        return typed
    wanted = loose(bounded(typed))
    if not wanted:
        return None
    spelt = {id_: [loose(name) for name in (id_, *others)] for id_, others in names.items()}
    found = [id_ for id_, forms in spelt.items() if forms[0] == wanted]
    found = found or [id_ for id_, forms in spelt.items() if wanted in forms]
    found = [id_ for id_ in found if typed in names[id_]] or found
    if partly and not found:
        found = [id_ for place, id_ in enumerate(names, 1) if str(place) == _digits(wanted)]
        found = found or [
            id_ for id_, forms in spelt.items() if any(_begins(form, wanted) for form in forms)
        ]
    if partly and not found and not wanted.isdecimal():
        found = [id_ for id_, forms in spelt.items() if any(_holds(f, wanted) for f in forms[1:])]
    words = _WORD.findall(wanted)[:_MOST_WORDS]
    if partly and not found and words and not wanted.isdecimal():
        about = {id_: " ".join([*spelt[id_][1:], loose(group)]) for id_, group in groups.items()}
        found = [id_ for id_, text in about.items() if all(_holds(f" {text}", w) for w in words)]
    if len(found) > 1:
        if owner := _owner_of_the_rest({id_: spelt[id_][-1] for id_ in found}):
            return owner
        if groups:
            found.sort(key=lambda id_: _distance(words, _WORD.findall(spelt[id_][-1])))
        candidates = some(labelled(id_, *names[id_][:1]) for id_ in found)
        message = f"{brief(typed)} could mean any of: {candidates}."
        raise Refused(message, "ambiguous", candidates=found)
    return found[0] if found else None


def _owner_of_the_rest(names: Mapping[str, str]) -> str | None:
    """Return the id of the only name that is nobody's, if all the others are called after it."""
    owners = {id_: name.partition("'s ")[0] for id_, name in names.items() if "'s " in name}
    free = [id_ for id_ in names if id_ not in owners]
    if len(free) == 1 and all(f" {each} " in f" {names[free[0]]} " for each in owners.values()):
        return free[0]
    return None


def _distance(typed: list[str], name: list[str]) -> tuple[int, int]:
    return sum(word not in name for word in typed), len(name)


def search_for(words: str) -> Callable[[str], bool]:
    """Return a test of whether a text holds some words, and not only within longer ones."""

    def marked(text: str) -> str:
        return _LETTERS.sub(r"<\g<0>>", loose(text))

    wanted = marked(words)
    return lambda text: bool(wanted) and wanted in marked(text)


def is_called(name: str, typed: str, *, wholly: bool = False) -> bool:
    """Say whether `typed` is a character's name, or one of the capitalised words in it.

    So "Jack" calls Captain Jack, but "the" does not call Jack the Bold, nor "Jack" Jack's mother.
    """
    words = normalised(name).rpartition("'s ")[2].split()
    parts = [] if wholly else [word.strip(",") for word in words if not word[0].islower()]
    wanted = loose(typed)
    return wanted not in ("", "the", "a") and wanted in map(loose, (name, *parts))


def _digits(text: str) -> str:
    return "".join(str(unicodedata.decimal(each, each)) for each in text)


def _holds(name: str, part: str) -> bool:
    """Find "a dented accordion" by "accord", since that is the word that a person remembers."""
    return any(_begins(name[gap.end() :], part) for gap in re.finditer(r"[ \"(]", name))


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
        key, equals, value = (part.strip() for part in each.partition(_equals_in(each)))
        if not (key and equals):
            raise Refused(f"{flag} takes KEY=VALUE, not {brief(each)}.", "wrong_usage")
        if key in found:
            raise Refused(f"{flag} gives {brief(key)} twice. Give it once.", "wrong_usage")
        found[key] = value
    return found


def _equals_in(pair: str) -> str:
    return next((each for each in pair if normalised(each) == "="), "=")


def role_of(title: str) -> str:
    """Seats whose titles differ only by a number, such as Player 1 and Player 2, are one role."""
    return title.rstrip("0123456789")


def find_or_refuse(what: str, typed: str, names: Mapping[str, Sequence[str]]) -> str:
    """Return the id that `typed` means. `names` gives each id's other names."""
    if (id_ := find(typed, names)) is None:
        raise unknown(what, typed, names)
    return id_

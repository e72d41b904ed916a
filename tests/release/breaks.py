"""Compares today's surface with a release's pin, to find what would break that release's users."""

from itertools import takewhile

from tests.release.surface import UNNAMED

SIGNATURES = ("call", "command", "event", "hook")


def breaks(released, today):
    """Name each break as its subject, and the part of it, if the subject is still there."""
    for subject, parts in released.items():
        if subject not in today:
            yield subject
        elif subject.startswith(SIGNATURES):
            yield from (f"{subject}: {part}" for part in _broken_parameters(parts, today[subject]))
        else:
            yield from (f"{subject}: {part}" for part in parts if part not in today[subject])


def _broken_parameters(old, new):
    """A parameter may become optional, or positional too. A new one has to be optional."""
    old_positional, new_positional = _positional(old), _positional(new)
    old_rest = [part for part in old[len(old_positional) :] if part != "*"]
    by_name = {_name(part): part for part in new}
    for place, part in enumerate(old_positional):
        successor = new_positional[place] if place < len(new_positional) else None
        if not _accepts(successor, part):
            yield part
    for part in old_rest:
        if not _accepts(by_name.get(_name(part)), part):
            yield part
    known = {_name(part) for part in old} - {UNNAMED}
    for part in new[min(len(old_positional), len(new_positional)) :]:
        if not part.startswith("*") and "=" not in part and _name(part) not in known:
            yield f"{part} is now required"


def _accepts(new, old):
    if new is None or _name(old) not in (UNNAMED, _name(new)):
        return False
    old_default, new_default = old.partition("=")[2], new.partition("=")[2]
    return old_default in ("", new_default)


def _positional(parts):
    return list(takewhile(lambda part: not part.startswith("*"), parts))


def _name(part):
    return part.partition("=")[0]

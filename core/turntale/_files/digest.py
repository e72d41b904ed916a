"""A digest of what a parser made of a file, by which a later change in its reading is noticed."""

from collections.abc import Mapping
from hashlib import sha256

from msgspec import Struct, structs


def digest_of(content: object) -> str:
    """Empty fields do not count, so a later release of a game can add some."""
    known: dict[int, tuple[object, str]] = {}  # Content can share its parts, or be circular.

    def spelt(value: object) -> str:
        if value is None or isinstance(value, str | bytes | int | float):
            return ascii(str(value) if isinstance(value, str) else value)
        if id(value) not in known:
            known[id(value)] = value, ""
            known[id(value)] = value, sha256(" ".join(parts(value)).encode()).hexdigest()
        return known[id(value)][1]

    def parts(value: object) -> list[str]:
        if isinstance(value, list | tuple):
            return list(map(spelt, value))
        if isinstance(value, set | frozenset):
            return sorted(map(spelt, value))
        if isinstance(value, Mapping):
            return sorted(f"{spelt(key)}={spelt(each)}" for key, each in value.items())
        if callable(value):
            return []
        fields = (
            structs.asdict(value) if isinstance(value, Struct) else getattr(value, "__dict__", {})
        )
        return sorted(
            f"{name}={spelt(each)}" for name, each in fields.items() if not _is_empty(each)
        )

    return spelt([content])


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str | int | list | tuple | dict) and not value)

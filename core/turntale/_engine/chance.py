"""Where dice and draws come from.

Each value derives from the seed, from which use of chance it is, and from its place in that use.
Nothing is consumed, so taking a roll back and making it again gives the same faces, and adding a
die to a pool leaves the others as they were.
"""

import hmac

import msgspec


def faces(seed: bytes, chance: str, count: int, sides: int) -> list[int]:
    return [1 + _below(sides, seed, chance, place) for place in range(count)]


def picks(seed: bytes, chance: str, count: int, size: int) -> list[int]:
    """Return `count` different places out of `size`, by a Fisher-Yates shuffle cut short."""
    moved: dict[int, int] = {}
    picked = []
    for place in range(count):
        other = place + _below(size - place, seed, chance, place)
        picked.append(moved.get(other, other))
        moved[other] = moved.get(place, place)
    return picked


def digest(seed: bytes, chance: str, things: object) -> str:
    """Return a digest of what was drawn, or nothing if that cannot be encoded as JSON."""
    try:
        data = msgspec.json.encode(things, order="sorted", enc_hook=_name_of)
    except (TypeError, ValueError, RecursionError):
        return ""
    return hmac.digest(seed, f"{chance}/what/".encode() + data, "sha256")[:6].hex()


def _name_of(thing: object) -> str:
    if isinstance(thing, str):
        return str.__str__(thing)
    return str(getattr(thing, "__name__", type(thing).__name__))


def randomness(seed: bytes, chance: str, place: int) -> bytes:
    return hmac.digest(seed, f"{chance}/{place}".encode(), "sha256")


def _below(bound: int, seed: bytes, chance: str, place: int) -> int:
    # With 256 bits to divide, the bias of taking a remainder is far too small to matter.
    return int.from_bytes(randomness(seed, chance, place)) % bound

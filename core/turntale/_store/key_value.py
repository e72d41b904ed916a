"""A key-value store with compare-and-swap, for what can change: invitations and addresses."""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec

from turntale._basics.errors import Fault
from turntale._engine.records import encode
from turntale._store.storage import Conflict, Storage

T = TypeVar("T")

_TRIES = 100


class KeyValueStore(Generic[T]):
    """The values of one `kind`, each a `shape` stored as JSON. A damaged one counts as missing."""

    def __init__(self, storage: Storage, kind: str, shape: type[T]) -> None:
        self._storage, self._kind, self._shape = storage, kind, shape

    def all(self) -> dict[str, T]:
        stored = self._storage.values(self._kind).items()
        return {key: each for key, body in stored if (each := self._decoded(body)) is not None}

    def get(self, key: str) -> T | None:
        return self._decoded(self._body(key))

    def change(
        self, key: str, change: Callable[[T | None], T | None], session: int | None = None
    ) -> T | None:
        """Store and return `change(old value)`. If another writer got in first, call it again."""
        for _ in range(_TRIES):
            new = change(self._decoded(old := self._body(key)))
            with suppress(Conflict):
                if (body := None if new is None else encode(new).decode()) != old:
                    self._storage.swap_value(self._kind, key, old, body, session)
                return new
        raise Fault("The store keeps refusing the change. Try again.", "store_failed")

    def _body(self, key: str) -> str | None:
        return self._storage.values(self._kind, key).get(key)

    def _decoded(self, body: str | None) -> T | None:
        with suppress(ValueError, msgspec.DecodeError):
            return None if body is None else msgspec.json.decode(body, type=self._shape)
        return None

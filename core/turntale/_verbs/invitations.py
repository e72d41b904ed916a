"""The invitations of a store, with their files and their revoked links."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256

from turntale._basics.errors import Fault, Refused
from turntale._files.document import Document
from turntale._history.links import unknown_link
from turntale._history.log import History
from turntale._store.key_value import KeyValueStore
from turntale._store.storage import Storage, Tombstone
from turntale._verbs.gathering import Gathering

_ID_LENGTH = 6
_KIND = "invitation"


class Invitations:
    """Stores each invitation as a `Gathering`, under an id with which its tokens begin."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._gatherings = KeyValueStore(storage, _KIND, Gathering)
        # Files are kept apart, since every waiting guest reads the invitation again and again.
        self._files = KeyValueStore(storage, "invitation files", dict[str, bytes])

    def all(self) -> dict[str, Gathering]:
        return self._gatherings.all()

    def find(self, id_or_token: str) -> tuple[str, Gathering]:
        """Return an invitation with its id, or refuse."""
        id_ = id_or_token[:_ID_LENGTH].lower()
        if not (id_.isalnum() and id_.isascii() and (found := self._gatherings.get(id_))):
            raise Refused("There is no such invitation. Check that it is whole.", "unknown_link")
        return id_, found

    def add(self, new: Gathering, files: Mapping[str, Document]) -> tuple[str, Gathering]:
        """Store an invitation. Its id is a digest of its request id, so a retry finds the first."""
        id_ = ""
        while True:
            id_ = sha256(f"{id_}{new.request}".encode()).hexdigest()[:_ID_LENGTH]
            stored = self._gatherings.change(id_, lambda stored: stored or new)
            if stored and stored.request == new.request:
                if files and not stored.session:
                    self._files.change(id_, lambda _: {key: f.data for key, f in files.items()})
                return id_, stored

    def change(
        self, id_: str, change: Callable[[Gathering], object], session: str | None
    ) -> Gathering:
        """Change an invitation and return it. Once it has a `session`, it is deleted with that."""

        def changed(stored: Gathering | None) -> Gathering:
            if stored is None:
                raise unknown_link()
            before = _secrets(stored)
            change(stored)
            self._note_revoked(id_, before - _secrets(stored))
            return stored

        result = self._gatherings.change(id_, changed, self._session_id(session))
        assert result is not None
        return result

    def cancel(self, id_: str) -> None:
        def dropped(stored: Gathering | None) -> None:
            if stored and stored.closed:
                raise Refused("The game has begun. Delete its session instead.", "not_available")
            self._note_revoked(id_, _secrets(stored))

        self._gatherings.change(id_, dropped)
        self.drop_files(id_)

    def files(self, id_: str) -> dict[str, bytes]:
        return self._files.get(id_) or {}

    def drop_files(self, id_: str) -> None:
        self._files.change(id_, lambda _: None)

    def note_handovers(self, session: str | None = None) -> None:
        """Note as revoked each guest's link whose seat was handed over, in one session or all."""
        for id_, each in self.all().items():
            if each.session and session in (None, each.session):
                with suppress(Fault, Refused):
                    if listed := self._storage.find(each.session):
                        history = History(self._storage, listed)
                        links = history.settings(history.head()).links
                        ended = {g.secret for s, g in each.seated().items() if links.get(s) != [0]}
                        self._note_revoked(id_, ended)

    def revoke_again(self, before: Mapping[str, Gathering]) -> None:
        """Withdraw the revoked links that a restore brought back. `before` is what it replaced."""
        revoked = self._storage.tombstones(_KIND)

        def withdrawn(id_: str, restored: Gathering | None) -> Gathering | None:
            if restored:
                own = before.get(id_)
                if own and own.request == restored.request and (id_, own.secret) not in revoked:
                    self._note_revoked(id_, set(filter(None, {restored.secret} - {own.secret})))
                    restored.secret = own.secret
                elif (id_, restored.secret) in revoked:
                    restored.secret = None
                for guest in [each for each in restored.guests if (id_, each.secret) in revoked]:
                    if restored.closed:  # Seats go by order of arrival, so nobody can be taken out.
                        guest.secret = secrets.token_hex(16)
                    else:
                        restored.guests.remove(guest)
            return restored

        for id_, each in self.all().items():
            self._gatherings.change(id_, partial(withdrawn, id_), self._session_id(each.session))

    def _session_id(self, name: str | None) -> int | None:
        listed = self._storage.find(name) if name else None
        return listed.id if listed else None

    def _note_revoked(self, id_: str, revoked: set[str]) -> None:
        self._storage.add_tombstones(_KIND, [Tombstone(id_, secret) for secret in revoked])


def _secrets(gathering: Gathering | None) -> set[str]:
    if gathering is None:
        return set()
    return set(filter(None, (gathering.secret, *(guest.secret for guest in gathering.guests))))

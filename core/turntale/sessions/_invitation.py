"""One link by which players gather, before their session exists."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from turntale._basics.errors import Fault, Refused
from turntale._files.document import Document
from turntale._game.validation import checked_name
from turntale._history.log import History
from turntale._present.replies import SeatInfo
from turntale._store.key_value import KeyValueStore
from turntale._store.storage import Storage, Tombstone
from turntale._verbs.gathering import Gathering
from turntale._verbs.seating import Bot
from turntale.sessions._links import is_same, unknown_link
from turntale.sessions._session import Session

if TYPE_CHECKING:
    from turntale.sessions._store import Store

_ID_LENGTH = 6
_KIND = "invitation"


class Invitation:
    """Get one from a `Store`. It is as it was when it was got, or last changed through this."""

    def __init__(self, store: "Store", id_: str, held: Gathering) -> None:
        self.id = id_
        self._store, self._held = store, held

    @property
    def game(self) -> str:
        return self._held.wanted.game

    @property
    def title(self) -> str:
        """The game's title."""
        return self._held.title

    @property
    def summary(self) -> str:
        return self._held.summary

    @property
    def token(self) -> str | None:
        """What its link ends in, unless it has been revoked."""
        return self._held.secret and self.id + self._held.secret

    @property
    def seats(self) -> list[SeatInfo]:
        """Every seat of the game. A free one has no player; `bot` if it could not stay empty."""
        held, players = self._held, self._held.players()
        names = {seat: guest.name for seat, guest in held.seated().items()}
        return [
            SeatInfo(seat, names.get(seat, ""), title, bot=seat in players and seat not in names)
            for seat, title in held.seats.items()
        ]

    @property
    def free_seats(self) -> list[SeatInfo]:
        """Those that a guest can pick. Of seats that are alike, only the first is listed."""
        choices = self._held.choices().values()
        return [each for each in self.seats if each.id in choices]

    @property
    def session(self) -> str | None:
        """The name of its session, once that has started."""
        return self._held.session

    def join(self, player: str, seat: str | None = None, *, request: str | None = None) -> str:
        """Seat a guest, and return the token of their own link. A repeated `request` seats one."""
        secret = secrets.token_hex(16)
        once = checked_name(request or secret, "request id")
        self._change(lambda held: held.admit(player, seat, secret, once))
        return self.id + next(each.secret for each in self._held.guests if each.request == once)

    def guest(self, token: str) -> SeatInfo | None:
        """Return the seat of the guest whose own token this is, or None for the invitation's."""
        for seat, guest in self._held.seated().items():
            if is_same(token, self.id + guest.secret):
                return SeatInfo(seat, guest.name, self._held.seats[seat])
        if self.token and is_same(token, self.token):
            return None
        message = "This link has been withdrawn. Ask whoever invited you for a new one."
        raise Refused(message, "link_revoked")

    def seat_token(self, token: str) -> str | None:
        """Once play has started, return the token of the seat that a guest's token leads to."""
        seat = self.guest(token)
        return self._held.links.get(seat.id) if seat else None

    def remove(self, who: str) -> None:
        """Free a guest's seat. Their link stops working."""
        self._change(lambda held: held.remove(who))

    def revoke(self, *, renew: bool = False) -> None:
        """End its link, and if asked, make a new one. Those who have come stay."""
        secret = secrets.token_hex(16) if renew else None
        self._change(lambda held: setattr(held, "secret", secret))

    def cancel(self) -> None:
        """Drop it, with its guests' links, unless it has started."""

        def dropped(held: Gathering | None) -> None:
            if held and held.closed:
                raise Refused("The game has begun. Delete its session instead.", "not_available")
            _remember(self._store._storage, self.id, _secrets(held))

        _gatherings(self._store).change(self.id, dropped)
        _files(self._store).change(self.id, lambda held: None)

    def start(self) -> Session:
        """Start the session. The stand-in gets each seat that the game needs and nobody took.

        It is safe to repeat, and if it is cut short, that finishes it.
        """
        self._change(Gathering.close)
        if self._held.session:
            return self._store.open(self._held.session)
        try:
            session = self._create()
        except Refused:
            self._change(lambda held: setattr(held, "closed", bool(held.session)))
            raise
        for seat in (each.id for each in self.seats if each.bot):
            request = sha256(f"{self._held.request}.{seat}".encode()).hexdigest()[:32]
            session.make(Bot(seat=seat, request=request))
        links = {link.seat: link.token for link in session.links() if link.seat}
        self._change(lambda held: held.started(session.name, links), session._history.id)
        _files(self._store).change(self.id, lambda held: None)
        return session

    def _create(self) -> Session:
        held, wanted = self._held, self._held.wanted
        contents = _files(self._store).get(self.id) or {}
        if contents.keys() != wanted.files.keys():
            raise Refused("The invitation's files are gone. Look again.", "bad_file")
        create = partial(
            self._store.new,
            wanted.game,
            list(held.players().values()),
            options=wanted.options,
            house_rules=wanted.house_rules,
            seed=wanted.seed,
            manual_dice=wanted.manual_dice,
            setup=wanted.setup,
            files={key: Document(ref.name, contents[key]) for key, ref in wanted.files.items()},
            pace=wanted.pace or None,
            request=held.request,
        )
        try:
            return create(name=held.name)
        except Refused as refusal:
            if refusal.code != "name_taken":
                raise
        return create()  # Another session has taken its name meanwhile.

    def _change(self, change: Callable[[Gathering], object], session: int | None = None) -> None:
        def changed(held: Gathering | None) -> Gathering:
            if held is None:
                raise unknown_link()
            before = _secrets(held)
            change(held)
            _remember(self._store._storage, self.id, before - _secrets(held))
            self._held = held
            return held

        started = self._held.session and self._store._storage.find(self._held.session)
        _gatherings(self._store).change(self.id, changed, started.id if started else session)


def stored(store: "Store", new: Gathering, files: dict[str, Document]) -> Invitation:
    """Its id comes from its request, so a repeat finds the first."""
    id_ = ""
    while True:
        id_ = sha256(f"{id_}{new.request}".encode()).hexdigest()[:_ID_LENGTH]
        held = _gatherings(store).change(id_, lambda held: held or new)
        if held and held.request == new.request:
            if files and not held.session:
                _files(store).change(id_, lambda _: {key: f.data for key, f in files.items()})
            return Invitation(store, id_, held)


def unstarted(store: "Store") -> list[Invitation]:
    held = sorted(_gatherings(store).all().items(), key=lambda pair: -pair[1].at)
    return [Invitation(store, id_, each) for id_, each in held if not each.session]


def found(store: "Store", id_or_token: str) -> Invitation:
    id_ = id_or_token[:_ID_LENGTH].lower()
    if not (id_.isalnum() and id_.isascii() and (held := _gatherings(store).get(id_))):
        raise Refused("There is no such invitation. Check that it is whole.", "unknown_link")
    return Invitation(store, id_, held)


def gatherings_in(storage: Storage) -> KeyValueStore[Gathering]:
    return KeyValueStore(storage, _KIND, Gathering)


def remember_handed_over(storage: Storage, session: str | None = None) -> None:
    """A hand-over ends a guest's link too. Note those of one session, or of all, as revoked."""
    for id_, held in gatherings_in(storage).all().items():
        if held.session and session in (None, held.session):
            with suppress(Fault, Refused):
                if listed := storage.find(held.session):
                    history = History(storage, listed)
                    links = history.settings(history.head()).links
                    guests = held.seated().items()
                    _remember(storage, id_, {g.secret for s, g in guests if links.get(s) != [0]})


def end_revoked_links(storage: Storage, before: dict[str, Gathering]) -> None:
    """After a restore, withdraw again each link and guest. `before` is what the store then had."""
    ended = storage.tombstones(_KIND)

    def withdrawn(id_: str, held: Gathering | None) -> Gathering | None:
        if held:
            own = before.get(id_)
            if own and own.request == held.request and (id_, own.secret) not in ended:
                _remember(storage, id_, set(filter(None, {held.secret} - {own.secret})))
                held.secret = own.secret
            elif (id_, held.secret) in ended:
                held.secret = None
            for guest in [each for each in held.guests if (id_, each.secret) in ended]:
                if held.closed:  # Seats go by the order of arrival, so nobody can be taken out.
                    guest.secret = secrets.token_hex(16)
                else:
                    held.guests.remove(guest)
        return held

    for id_, held in gatherings_in(storage).all().items():
        started = storage.find(held.session) if held.session else None
        gatherings_in(storage).change(id_, partial(withdrawn, id_), started.id if started else None)


def _secrets(held: Gathering | None) -> set[str]:
    return set(filter(None, (held.secret, *(g.secret for g in held.guests)))) if held else set()


def _remember(storage: Storage, id_: str, ended: set[str]) -> None:
    storage.add_tombstones(_KIND, [Tombstone(id_, secret) for secret in ended])


def _gatherings(store: "Store") -> KeyValueStore[Gathering]:
    return gatherings_in(store._storage)


def _files(store: "Store") -> KeyValueStore[dict[str, bytes]]:
    """They are kept apart, since every waiting guest reads the invitation again and again."""
    return KeyValueStore(store._storage, "invitation files", dict[str, bytes])

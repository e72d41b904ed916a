"""One link by which players gather, before their session exists."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256

from turntale._basics.errors import Refused
from turntale._files.document import Document
from turntale._game.validation import checked_name
from turntale._history.links import is_same
from turntale._present.replies import SeatInfo
from turntale._verbs.gathering import Gathering, Guest
from turntale._verbs.invitations import Invitations
from turntale._verbs.seating import Bot
from turntale.sessions._session import Session


class Invitation:
    """Get one from a `Store`. It shows changes made through it, but not those made elsewhere."""

    def __init__(
        self,
        invitations: Invitations,
        id_: str,
        gathering: Gathering,
        new_session: Callable[..., Session],
        open_session: Callable[[str], Session],
    ) -> None:
        self.id = id_
        self._invitations, self._gathering = invitations, gathering
        self._new_session, self._open_session = new_session, open_session

    @property
    def game(self) -> str:
        return self._gathering.wanted.game

    @property
    def title(self) -> str:
        """The game's title."""
        return self._gathering.title

    @property
    def summary(self) -> str:
        return self._gathering.summary

    @property
    def token(self) -> str | None:
        """What its link ends in, unless it has been revoked."""
        return self._gathering.secret and self.id + self._gathering.secret

    @property
    def seats(self) -> list[SeatInfo]:
        """Every seat of the game. A free one has no player; `bot` if it could not stay empty."""
        gathering, players = self._gathering, self._gathering.players()
        names = {seat: guest.name for seat, guest in gathering.seated().items()}
        return [
            SeatInfo(seat, names.get(seat, ""), title, bot=seat in players and seat not in names)
            for seat, title in gathering.seats.items()
        ]

    @property
    def free_seats(self) -> list[SeatInfo]:
        """Those that a guest can pick. Of seats that are alike, only the first is listed."""
        choices = self._gathering.choices().values()
        return [each for each in self.seats if each.id in choices]

    @property
    def session(self) -> str | None:
        """The name of its session, once that has started."""
        return self._gathering.session

    def join(self, player: str, seat: str | None = None, *, request: str | None = None) -> str:
        """Seat a guest, and return the token of their own link. A repeated `request` seats one."""
        secret = secrets.token_hex(16)
        once = checked_name(request or secret, "request id")
        self._change(lambda gathering: gathering.admit(player, seat, secret, once))
        guest = next(each for each in self._gathering.guests if each.request == once)
        return self.id + guest.secret

    def guest(self, token: str) -> SeatInfo | None:
        """Return the seat of the guest whose own token this is, or None for the invitation's."""
        if self.token and is_same(token, self.token):
            return None
        seat, guest = self._holder(self._gathering, token)
        return SeatInfo(seat, guest.name, self._gathering.seats[seat])

    def _holder(self, gathering: Gathering, token: str) -> tuple[str, Guest]:
        for seat, guest in gathering.seated().items():
            if is_same(token, self.id + guest.secret):
                return seat, guest
        message = (
            "This link has been withdrawn, or its seat given up. Ask for the invitation again."
        )
        raise Refused(message, "link_revoked")

    def correct(self, token: str, player: str, seat: str | None = None) -> None:
        """Change the name of the guest whose own token this is, or move them to another role."""
        self._change(lambda now: now.correct(self._holder(now, token)[1], player, seat))

    def leave(self, token: str) -> None:
        """Free the seat of the guest whose own token this is. The token stops working."""
        self._change(lambda now: now.remove(self._holder(now, token)[1]))

    def seat_token(self, token: str) -> str | None:
        """Once play has started, return the token of the seat that a guest's token leads to."""
        seat = self.guest(token)
        return self._gathering.links.get(seat.id) if seat else None

    def remove(self, who: str) -> None:
        """Free a guest's seat. Their link stops working."""
        self._change(lambda gathering: gathering.remove(gathering.called(who)))

    def revoke(self, *, renew: bool = False) -> None:
        """End its link, and if asked, make a new one. Those who have come stay."""
        secret = secrets.token_hex(16) if renew else None
        self._change(lambda gathering: setattr(gathering, "secret", secret))

    def cancel(self) -> None:
        """Drop it, with its guests' links, unless it has started."""
        self._invitations.cancel(self.id)

    def start(self, *, expect: Sequence[str] | None = None) -> Session:
        """Start the session. The stand-in gets each seat that the game needs and nobody took.

        It is safe to repeat, and if it is cut short, that finishes it. With `expect`, it is refused
        unless those are still the players of its `seats`.
        """
        self._change(lambda gathering: gathering.close(expect))
        if self._gathering.session:
            return self._open_session(self._gathering.session)
        try:
            session = self._create()
        except Refused:
            self._change(lambda gathering: setattr(gathering, "closed", bool(gathering.session)))
            raise
        for seat in (each.id for each in self.seats if each.bot):
            request = sha256(f"{self._gathering.request}.{seat}".encode()).hexdigest()[:32]
            session.make(Bot(seat=seat, request=request))
        links = {link.seat: link.token for link in session.links() if link.seat}
        self._change(lambda gathering: gathering.started(session.name, links), session.name)
        self._invitations.drop_files(self.id)
        return session

    def _create(self) -> Session:
        gathering, wanted = self._gathering, self._gathering.wanted
        contents = self._invitations.files(self.id)
        if contents.keys() != wanted.files.keys():
            raise Refused("The invitation's files are gone. Look again.", "bad_file")
        create = partial(
            self._new_session,
            wanted.game,
            list(gathering.players().values()),
            options=wanted.options,
            house_rules=wanted.house_rules,
            seed=wanted.seed,
            manual_dice=wanted.manual_dice,
            setup=wanted.setup,
            files={key: Document(ref.name, contents[key]) for key, ref in wanted.files.items()},
            pace=wanted.pace or None,
            request=gathering.request,
        )
        try:
            return create(name=gathering.name)
        except Refused as refusal:
            if refusal.code != "name_taken":
                raise
        return create()  # Another session has taken its name meanwhile.

    def _change(self, change: Callable[[Gathering], object], session: str | None = None) -> None:
        session = session or self._gathering.session
        self._gathering = self._invitations.change(self.id, change, session)

"""What a nudge says, and handing it to Apprise."""

import logging
import re
from typing import Any
from urllib.parse import parse_qsl

from turntale._basics.errors import Refused
from turntale._basics.extras import needing
from turntale._history.addresses import Recipient
from turntale._history.state import SessionState
from turntale._present.summary import story_title

_SAID = {
    "turn": "It is your move, {}.",
    "overdue": "The table is still waiting for you, {}.",
    "consent": "Another player asks for your consent, {}.",
}
_UNSEEN = "Play goes on unseen. Look whether you are asked."
# Chat programs make mentions and links out of these, so each gives way to one that looks like it.
_INERT = str.maketrans("@<>[]", "\uff20\uff1c\uff1e\uff3b\uff3d")
_LONGEST_URL = 4000
_SECRET_KEY = re.compile("auth|key|pass|secret|token")


def message_for(address: Recipient, state: SessionState) -> tuple[str, str]:
    """Return a title and a body. They hold the story's title and a name, and no other text."""
    owed = [
        each for each in address.sending if not (each == "turn" and "overdue" in address.sending)
    ]
    # A whole group may read one address, so nobody is named who is awaited unseen.
    is_unseen = _is_awaited_unseen(address, state)
    said = (_UNSEEN if is_unseen and each != "consent" else _SAID[each] for each in owed)
    body = " ".join(each.format(state.settings.players[address.seat]) for each in said)
    return story_title(state).translate(_INERT), body.translate(_INERT)


def is_secret(address: Recipient, state: SessionState) -> bool:
    """Say whether to know of the message would be to know who is asked unseen."""
    return _is_awaited_unseen(address, state) and "consent" not in address.sending


def _is_awaited_unseen(address: Recipient, state: SessionState) -> bool:
    return address.seat in {*state.last.awaited} - {*state.last.openly_awaited}


def checked_url(url: str) -> str:
    """Refuse an address that Apprise does not know, without repeating it."""
    url = url.strip()
    if len(url) > _LONGEST_URL or not url.isprintable() or _service(url) is None:
        message = "That is not an address that Apprise knows. They look like ntfy://TOPIC, "
        raise Refused(
            f"{message}discord://ID/TOKEN or mailtos://USER:PASSWORD@HOST.", "bad_address"
        )
    if scheme := _scheme_with_tls(url):
        message = (
            f"That address would send its password or token in clear. Begin it with {scheme}://, "
            "which uses TLS. To go without on a network that you trust, add tls=no to its query."
        )
        raise Refused(message, "bad_address")
    return url


def send(url: str, title: str, body: str) -> bool:
    """Say whether the service took it. Format 2 stored addresses that need TLS and lack it."""
    if scheme := _scheme_with_tls(url):
        url = scheme + url[url.index("://") :]
    apprise = _apprise()
    return bool(apprise.Apprise(_service(url)).notify(body, title, body_format="text"))


def check_installed() -> None:
    _apprise()


def _scheme_with_tls(url: str) -> str:
    """If an address would send a secret in clear without asking to, return its safe scheme."""
    service = _service(url)
    if not (service and service.protocol and service.secure_protocol) or service.secure:
        return ""
    query = dict(parse_qsl(url.partition("?")[2].lower()))
    if query.get("tls") == "no" or (service.protocol, query.get("mode")) == ("mailto", "insecure"):
        return ""
    # Apprise masks whatever it knows to be secret. It does not know users' own headers.
    is_masked = service.url(privacy=True) != service.url(privacy=False)
    if not (is_masked or any(map(_SECRET_KEY.search, query))):
        return ""
    schemes = service.secure_protocol
    return str(schemes if isinstance(schemes, str) else schemes[0])


def _service(url: str) -> Any:
    apprise = _apprise()
    try:
        return apprise.Apprise.instantiate(url)
    except Exception:  # Each service parses its own addresses, and its error may quote one.
        return None


def _apprise() -> Any:
    with needing("notify", "Notifying a player"):
        import apprise
    logging.getLogger("apprise").disabled = True  # Its lines name addresses.
    return apprise

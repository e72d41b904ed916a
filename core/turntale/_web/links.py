"""The addresses that are handed out. These stay as they are; all others are the pages' own."""

import socket
from contextlib import suppress
from urllib.parse import urlsplit

from turntale._client.basics import brief
from turntale.sessions import Refused

HOST, PORT = "127.0.0.1", 8417
_NOWHERE = ("203.0.113.1", 9)


def table_link(base: str, token: str) -> str:
    return f"{base}/table/{token}"


def owner_link(base: str, token: str) -> str:
    return f"{base}/owner/{token}"


def invitation_link(base: str, token: str) -> str:
    return f"{base}/join/{token}"


def author_link(base: str, owners_token: str, token: str) -> str:
    """Return the address of a seat's page that can switch to every other seat."""
    return table_link(f"{base}/author/{owners_token}", token)


def lan_address() -> str:
    """Return this machine's address on its network. Phones seldom know it by its name."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_NOWHERE)  # It only picks a route. Nothing is sent.
        return str(probe.getsockname()[0])
    return socket.gethostname()


def base_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(host: str) -> bool:
    return host.startswith("127.") or host in ("::1", "localhost")


def checked_base(url: str) -> str:
    """Return the address at which players reach the server, without a final slash."""
    try:
        parts = urlsplit(url.strip())
        fits = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        fits = False
    if not fits or parts.query or parts.fragment or len(url.split()) != 1:
        message = f"{brief(url)} is not a server's address. Give one like https://tales.example."
        raise Refused(message, "invalid_value")
    return parts.geturl().rstrip("/")

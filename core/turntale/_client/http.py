"""Sending requests to a server's HTTP API, by a link. It needs only the standard library."""

import re
import secrets
import time
from collections.abc import Callable
from itertools import count
from typing import Any

import msgspec

from turntale.sessions import Fault, Refused

PATH = "/api/v1/requests"
LONGEST_WAIT = 25.0
"""A wait ends after so many seconds, which is before most proxies and clients give up."""

_LINK = re.compile(
    r"(https?://[^\s?#]+?)(?:/owner/[\w-]+)?/(table|join)/([\w-]+)/?(?:[?#]\S*)?", re.I | re.A
)
_TOKEN = re.compile(r"(/(?:table|join|owner)/)[\w-]{16,}", re.A)
_TRIES = 5
_PATIENCE_SECONDS = 120
"""The story of a very long session takes a while."""


class _Cause(msgspec.Struct):
    message: str
    code: str
    field: str | None = None
    candidates: list[str] = []


def is_link(word: str) -> bool:
    """Say whether a word is meant as a link, though it may not be a sound one."""
    return bool(re.search(rf"^\W*https?://|{_TOKEN.pattern}$", word, re.IGNORECASE))


def new_request_id() -> str:
    """It looks like a page's, so that it does not give away who made an anonymous move."""
    return f"web-{secrets.token_hex(16)}"


def without_tokens(message: str) -> str:
    """Blank out the secret part of any link that a message quotes."""
    return _TOKEN.sub(r"\1…", message)


class HttpDoor:
    """Call it with a request's JSON. It returns the reply, or raises what the server said.

    Give each move a request id, since one whose reply was lost is sent again. The log says that a
    program made the moves, unless they are `by_person`.
    """

    def __init__(self, link: str, *, by_person: bool = False) -> None:
        if (parts := _LINK.fullmatch(link.strip().strip("<>.,"))) is None:
            message = "That is not a seat's link. One begins with http, and ends in /table/TOKEN."
            raise Refused(message, "unknown_link")
        self._base, kind, self._token = parts.groups()
        if kind == "join":
            message = (
                "That is an invitation's link. Once the game starts, it leads to the seat's own."
            )
            raise Refused(message, "unknown_link")
        self.while_down: Callable[[], object] | None = None
        """If set, a request is sent until the server is back, and this is told once of the wait."""
        self._address = self._base + PATH + "?by=person" * by_person

    def __call__(self, given: dict[str, Any]) -> dict[str, Any]:
        from http.client import HTTPException

        try:
            body = msgspec.json.encode(given)
        except UnicodeEncodeError:
            raise Refused("The request is not valid JSON text.", "invalid_value") from None
        for tries in count(1):
            try:
                status, reply = self._post(body)
                if reply.get("ok") is True:
                    return reply
                cause = msgspec.convert(reply.get("error"), _Cause)
            except (OSError, HTTPException, ValueError, msgspec.DecodeError):
                pass
            else:
                if tries >= _TRIES or status not in (429, 503):
                    refusal = Refused(**msgspec.structs.asdict(cause))
                    raise Fault(cause.message, cause.code) if status >= 500 else refusal
            if not self.while_down and tries == _TRIES:
                break
            if self.while_down and tries == 2:
                self.while_down()
            time.sleep(1)
        raise Fault(f"No Turntale server answers at {self._base}.", "no_server")

    def _post(self, body: bytes) -> tuple[int, dict[str, Any]]:
        from urllib.error import HTTPError
        from urllib.request import Request, urlopen

        headers = {"content-type": "application/json", "user-agent": "Turntale"}
        request = Request(self._address, body, headers)
        request.add_unredirected_header("authorization", f"Bearer {self._token}")
        try:
            response = urlopen(request, timeout=_PATIENCE_SECONDS)
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, msgspec.json.decode(response.read(), type=dict[str, Any])

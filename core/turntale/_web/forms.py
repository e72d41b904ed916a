"""Reading what a form posted. The names of its inputs say what shape the answer has, and whether
the answer is any good is for the session to say."""

import asyncio
import re
from collections.abc import Iterable
from hashlib import sha256
from urllib.parse import parse_qsl

import msgspec
from starlette.requests import ClientDisconnect, Request

from turntale._rules.errors import brief
from turntale._web.limits import Limits
from turntale.sessions import ALOUD, PromptInfo, Refused

_MOST_INPUTS = 2000
_ANSWER = re.compile(r"(?:value|field\.(?P<field>.+?))(?P<many>\[\])?")


class Posted:
    """The inputs of a form, or of a query."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._inputs: dict[str, list[str]] = {}
        for name, value in pairs:
            self._inputs.setdefault(name, []).append(value.replace("\r\n", "\n"))

    def __contains__(self, name: str) -> bool:
        return name in self._inputs

    def all(self, name: str) -> list[str]:
        return self._inputs.get(name, [])

    def text(self, name: str, default: str = "") -> str:
        return self._inputs.get(name, [default])[-1]

    def number(self, name: str) -> int | None:
        typed = self.text(name).strip()
        if typed and not re.fullmatch(r"[0-9]{1,9}", typed):
            raise Refused(f"{name} takes a whole number, not {brief(typed)}.", "invalid_value")
        return int(typed) if typed else None

    def answer(self) -> object:
        """Return the answer to a prompt: `value`, or for a form, each `field.KEY`."""
        if "skip" in self:
            return None
        fields = self.fields()
        return fields.pop("") if "" in fields else fields or ""

    def fields(self) -> dict[str, object]:
        spoken = self.text("aloud").split()
        fields: dict[str, object] = {}
        for name, values in self._inputs.items():
            if found := _ANSWER.fullmatch(name):
                given = [each for each in values if each] or "" if found["many"] else values[-1]
                # What was typed is kept, even if the player then says that it was spoken.
                is_aloud = name in spoken and not values[-1].strip()
                fields[found["field"] or ""] = ALOUD if is_aloud else given
        return fields

    def typed(self) -> list[str]:
        """List what may have taken some thought to write."""
        names = (name for name in self._inputs if name == "text" or _ANSWER.fullmatch(name))
        return [text for name in names if " " in (text := self.text(name).strip())]

    def request_id(self, *whose: object) -> str:
        """Return an id that is the same for a double tap, and for nothing else.

        It is stored with the move. The form's random `once` is not, so nothing can be worked out
        from the id: neither a text that has since been struck, nor who made a nameless move.
        """
        if not self.text("once"):
            raise Refused("The form is incomplete. Reload the page.", "malformed")
        return request_id(self._inputs, *whose)


def spoken_in(prompt: PromptInfo) -> str:
    """Name the inputs that a prompt's "said aloud" button stands in for."""
    if prompt.kind == "narration":
        return "value"
    narrated = [field for field in prompt.fields if field.kind == "narration"]
    needed = [field for field in narrated if not field.optional] or narrated
    return " ".join(f"field.{field.key}" for field in needed)


def request_id(*content: object) -> str:
    return "web-" + sha256(msgspec.json.encode(content)).hexdigest()[:32]


async def read_form(request: Request, limits: Limits) -> Posted:
    if not request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        raise Refused("Send a form, as application/x-www-form-urlencoded.", "malformed")
    body = bytearray()
    try:
        async with asyncio.timeout(limits.request_seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.request_bytes:
                    message = f"The request is over the limit of {limits.request_bytes:,} bytes."
                    raise Refused(message, "too_large")
        text = body.decode()
        return Posted(parse_qsl(text, True, errors="strict", max_num_fields=_MOST_INPUTS))
    except (TimeoutError, ClientDisconnect):
        raise Refused("The request did not arrive whole. Send it again.", "malformed") from None
    except ValueError:
        message = f"The form is not UTF-8, or has more than {_MOST_INPUTS:,} inputs."
        raise Refused(message, "malformed") from None

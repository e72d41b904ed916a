"""What a line of `run` asks for."""

from typing import NamedTuple

from msgspec import Struct

from turntale.sessions import Refused, requests


class Show(Struct, kw_only=True, rename={"as_": "as"}):
    as_: str | None = None
    at: int | None = None


class ScriptStep(NamedTuple):
    """A request, or why there is none, with the line that it is found at."""

    line: int
    json: bool
    """It is part of JSON Lines, so its reply is too."""
    request: Show | requests.Request | Refused
    all: bool = False

"""What a line of `run` asks for."""

from typing import NamedTuple

from turntale._client.queries import Query
from turntale.sessions import TurntaleError, requests


class ScriptStep(NamedTuple):
    """A request, or why there is none, with the line that it is found at."""

    line: int
    json: bool
    """It is part of JSON Lines, so its reply is too."""
    request: Query | requests.Request | TurntaleError
    all: bool = False

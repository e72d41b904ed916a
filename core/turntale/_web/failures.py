"""What the server's log and a player are each told of a failure."""

import json
import traceback
from pathlib import Path
from typing import Any

from turntale._client.basics import error_json
from turntale.sessions import Fault, Refused, TurntaleError

_STATUSES = {
    "malformed": 400,
    "cross_site": 403,
    "not_allowed": 403,
    "unknown_link": 404,
    "unknown_page": 404,
    "unknown_picture": 404,
    "unknown_session": 404,
    "link_revoked": 410,
    "too_large": 413,
    "invalid_value": 422,
    "too_long": 422,
    "bad_file": 422,
    "bad_address": 422,
    "too_fast": 429,
    "too_many_streams": 429,
    "store_failed": 503,
    "interrupted": 503,
}
# Their own messages have the store's path or address, or the names that it files sessions under.
_FOR_PLAYERS = {
    "unknown_session": "This session has been deleted.",
    "store_failed": "The server cannot use its store just now. Try again.",
    "store_damaged": "Some of this is damaged in the server's store. Its owner can run doctor.",
}


class LoggedFault(Fault):
    """A fault that is in the server's log already, and whose message is fit for any player."""


def fit_to_show(error: BaseException, logger: Any) -> TurntaleError:
    """Log a fault, and return the error to show. That holds nothing of a game's own classes.

    The log gets neither the link nor the message of an unforeseen error: both may be secret.
    """
    if isinstance(error, LoggedFault):
        return error
    if isinstance(error, TurntaleError):
        plain = json.loads(json.dumps(error_json(error), default=str))
        code, message = plain["code"], plain["message"]
        if isinstance(error, Refused):
            return Refused(**plain | {"message": _FOR_PLAYERS.get(code, message)})
        logger.error("fault", code=code, message=message)
        return LoggedFault(_FOR_PLAYERS.get(code, message), code)
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    where = " ".join(f"{Path(each.filename).name}:{each.lineno}" for each in frames)
    logger.error("fault", code="internal_error", error=type(error).__name__, at=where)
    return LoggedFault("The server failed. Its owner's log says where.", "internal_error")


def status_of(error: TurntaleError) -> int:
    return _STATUSES.get(error.code, 409 if isinstance(error, Refused) else 500)

"""Times and spans of time, as people read and type them."""

import re
from datetime import datetime
from math import ceil

from turntale._basics.errors import Refused, brief
from turntale._basics.limits import LONGEST_WAIT_SECONDS
from turntale._basics.matching import bounded, normalised

_NAMES = {
    1: "s sec secs second seconds",
    60: "m min mins minute minutes",
    3600: "h hr hrs hour hours",
    86_400: "d day days",
    604_800: "w week weeks",
}
_UNITS = {name: seconds for seconds, names in _NAMES.items() for name in names.split()}
_PART = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([a-z]+),? ?")


def clock_face(seconds: float) -> str:
    """Spell the time that is left: `0:45`, `12:00`, `3 h 05 min`, `2 days 4 h`."""
    minutes, seconds = divmod(max(ceil(seconds), 0), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24} days {hours % 24} h"
    return f"{hours} h {minutes:02} min" if hours else f"{minutes}:{seconds:02}"


def seconds_in(duration: str | int) -> int:
    """Read a span of time, such as `90s`, `24h`, `2 days` or `1 h 30 min`, or whole seconds."""
    typed = (
        " ".join(normalised(bounded(duration)).lower().split())
        if isinstance(duration, str)
        else f"{duration}s"
    )
    parts = _PART.findall(typed) if re.fullmatch(f"(?:{_PART.pattern})+", typed) else []
    if not parts or any(unit not in _UNITS for _, unit in parts):
        message = f"{brief(duration)} is not a span of time. Give one like 90s, 24h or 2 days."
        raise Refused(message, "invalid_value")
    seconds = round(sum(float(count) * _UNITS[unit] for count, unit in parts))
    if not 1 <= seconds <= LONGEST_WAIT_SECONDS:
        raise Refused("A span of time runs from 1 second to 365 days.", "invalid_value")
    return seconds


def local_time(timestamp: str, layout: str) -> str:
    """Spell a reply's time as it is in this machine's zone."""
    try:
        return datetime.fromisoformat(timestamp).astimezone().strftime(layout)
    except (ValueError, OverflowError, OSError):  # It is empty, or at the calendar's very end.
        return timestamp

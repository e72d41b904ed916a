"""Spans of time, as people read them."""

from math import ceil


def clock_face(seconds: float) -> str:
    """Spell the time that is left: `0:45`, `12:00`, `3 h 05 min`, `2 days 4 h`."""
    minutes, seconds = divmod(max(ceil(seconds), 0), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24} days {hours % 24} h"
    return f"{hours} h {minutes:02} min" if hours else f"{minutes}:{seconds:02}"

"""The story of a session, to read and keep. It is made from a status and a log that have passed
the gate, so it can show nothing that they do not."""

from collections.abc import Iterable, Iterator

from turntale._rules.errors import unknown
from turntale.sessions._replies import LogEntry, Status
from turntale.sessions._story.html import as_html
from turntale.sessions._story.markdown import as_markdown
from turntale.sessions._story.passages import passages_of

_FORMATS = {"md": as_markdown, "html": as_html}


def story_of(
    status: Status, log: Iterable[LogEntry], format: str, mechanics: bool
) -> Iterator[str]:
    if format not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    return _FORMATS[format](status, passages_of(log, mechanics))

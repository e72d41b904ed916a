"""Saying how to get an extra that is not installed."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from turntale._basics.errors import Fault

_PACKAGES = {
    "web": (
        "httptools",
        "jinja2",
        "markupsafe",
        "python_multipart",
        "segno",
        "starlette",
        "uvicorn",
    ),
    "notify": ("apprise",),
    "mcp": ("mcp", "httpx2"),
}


@contextmanager
def needing(extra: str, what: str) -> Iterator[None]:
    """Put this round the imports of an extra. `what` needs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _PACKAGES[extra]:
            raise
        raise missing_extra(extra, what) from None


def missing_extra(extra: str, what: str) -> Fault:
    """pip finds Turntale installed, however it was, and fetches only what the extra adds."""
    install = f"{shlex.quote(sys.executable)} -m pip install 'turntale[{extra}]'"
    return Fault(f"{what} needs the {extra} extra. To get it: {install}", "missing_extra")

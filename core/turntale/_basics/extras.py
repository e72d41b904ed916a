"""Saying how to add to the environment that Turntale is installed in, however it was."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from turntale._basics.errors import Fault
from turntale._basics.shell import shell_line


@contextmanager
def needing(extra: str, what: str) -> Iterator[None]:
    """Put this round the imports of an extra. `what` needs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        names = (re.split(r"[^\w-]", each)[0].replace("-", "_") for each in _requirements(extra))
        if (error.name or "").partition(".")[0] not in names:
            raise
        raise missing_extra(extra, what) from None


def missing_extra(extra: str, what: str) -> Fault:
    """It names the extra's own packages. An installer could take `turntale` from a stranger."""
    install = install_line(_requirements(extra))
    return Fault(f"{what} needs the {extra} extra. To get it: {install}", "missing_extra")


def install_line(packages: Iterable[str]) -> str:
    if (home := Path(sys.prefix)).joinpath("pipx_metadata.json").exists():
        return shell_line(["pipx", "inject", home.name, *packages])
    if find_spec("pip"):
        return shell_line([sys.executable, "-m", "pip", "install", *packages])
    return shell_line(["uv", "pip", "install", "--python", sys.executable, *packages])


def _requirements(extra: str) -> list[str]:
    """List those that the extra has on every platform."""
    from importlib.metadata import requires

    listed = (each.partition(";") for each in requires("turntale") or ())
    return [
        name.strip() for name, _, when in listed if re.fullmatch(rf" *extra == .{extra}.", when)
    ]

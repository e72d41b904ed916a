"""Paths as people type them."""

from pathlib import Path

from turntale._basics.errors import Refused


def expanded(path: str | Path) -> Path:
    """Expand `~` as a shell does: where no user has the name, as in `~draft.md`, it stays."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path)


def read_up_to(path: str | Path, limit: int, field: str | None = None) -> bytes:
    """Read no more of a file than shows that it is over `limit` bytes, or refuse its path."""
    try:
        with expanded(path).open("rb") as file:
            return file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "that is no path"
        raise Refused(f"Cannot read {path}: {cause}.", "bad_file", field=field) from None

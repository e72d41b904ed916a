"""Paths as people type them."""

from pathlib import Path


def expanded(path: str | Path) -> Path:
    """Expand `~` as a shell does: where no user has the name, as in `~draft.md`, it stays."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path)

"""A digest of a plugin's code and data, which any edit changes."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from turntale._basics import limits
from turntale._game.hooks import PROJECT

_NO_PART = re.compile(
    r"^\.|^__pycache__$|^py\.typed$|(\.py[co]|\.db|\.sqlite3?|-wal|-shm|\.log|~)$"
)


_IMPORTED = re.compile(r"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)


def files_of(tops: Iterable[Path]) -> set[str]:
    """List the files of top-level packages. Those of a lone module are the ones that it names."""
    paths: set[str] = set()
    for top in tops:
        with suppress(OSError):
            paths.update(_within(top.parent) if top.stem == "__init__" else _named_by(top, set()))
    return paths


def digest_of(modules: Iterable[ModuleType]) -> str:
    """Cover the top-level package of each module."""
    paths = files_of(map(Path, {_top_file(module) for module in modules} - {""}))
    digest = sha256()
    for name in sorted(paths, key=lambda each: each.replace(os.sep, "/")):
        with suppress(OSError), open(name, "rb") as data:  # noqa: PTH123 (Every command does this.)
            digest.update(data.read(limits.FILE_BYTES).replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:10]


def _top_file(module: ModuleType) -> str:
    top = module.__name__.partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None) or getattr(module, "__file__", None)
    return file if file and top != PROJECT else ""


def _within(folder: Path | str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if _NO_PART.search(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _within(entry.path)
        elif entry.is_file():
            yield entry.path


def _named_by(module: Path, seen: set[Path]) -> Iterator[str]:
    yield str(module)
    seen.add(module)
    source = module.read_text("utf-8", "replace")
    for beside in (module.with_name(f"{name}.py") for name in _IMPORTED.findall(source)):
        if beside not in seen and beside.is_file():
            yield from _named_by(beside, seen)
    quoted = set(re.findall(r"""["'/]([^"'/\n]+)(?=["'/])""", source))
    for entry in os.scandir(module.parent):
        if entry.name not in quoted or _NO_PART.search(entry.name):
            continue
        if entry.is_file():
            yield entry.path
        elif entry.is_dir() and not Path(entry.path, "__init__.py").exists():
            yield from _within(entry.path)

"""Plugins that are loaded from a file or a folder, and are not installed.

Only whoever runs Turntale names such a path. A session stores none.
"""

import importlib.util
import sys
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from zlib import crc32

from turntale._basics.errors import Misuse, Refused
from turntale._game.hooks import PROJECT
from turntale._plugins.digest import files_of
from turntale._plugins.missing_await import check_awaits


class LocalPlugin(NamedTuple):
    name: str
    path: Path
    """The file or the folder that was given."""
    file: Path
    """Its top-level module."""
    entry: EntryPoint | None = None
    """How it is imported. A lone file has none, and is run under a name of its own."""

    def load(self) -> object:
        check_awaits(files_of([self.file]))
        folder = self.file.parents[self.entry is not None and self.file.stem == "__init__"]
        with _importing_from(folder):
            if self.entry is None:
                return _run(self.file)
            top = importlib.import_module(name := self.entry.module.partition(".")[0])
            if vars(top).get("__file__") != str(self.file):
                raise Misuse(f"Python already has a module called {name}. Rename yours")
            return self.entry.load()


def plugins_at(given: Path) -> list[LocalPlugin]:
    """Find those of a Python file, of a package, or of a project with a `pyproject.toml`."""
    path = given.resolve()
    if path.suffix.lower() == ".py" and path.is_file():
        is_package = path.stem == "__init__"
        return plugins_at(path.parent) if is_package else [LocalPlugin(path.stem, path, path)]
    if (path / "pyproject.toml").is_file():
        return [_in_project(path, entry) for entry in _entry_points_in(path / "pyproject.toml")]
    if (file := path / "__init__.py").is_file() and path.name.isidentifier():
        return [LocalPlugin(path.name, path, file, EntryPoint(path.name, path.name, PROJECT))]
    wanted = "Give a .py file, a package, or a folder with a pyproject.toml."
    raise Refused(f"There is no plugin at {given}. {wanted}", "bad_file")


def _entry_points_in(file: Path) -> list[EntryPoint]:
    try:
        listed = tomllib.loads(file.read_text("utf-8-sig"))["project"]["entry-points"][PROJECT]
        return [EntryPoint(name, target, PROJECT) for name, target in listed.items()]
    except (KeyError, TypeError, AttributeError):
        raise Refused(f"{file} has no [project.entry-points.turntale].", "bad_file") from None
    except ValueError as error:
        raise Refused(f"{file} cannot be read: {error}.", "bad_file") from None


def _in_project(folder: Path, entry: EntryPoint) -> LocalPlugin:
    top = str(entry.value).partition(":")[0].partition(".")[0].strip()
    for root in (folder / "src", folder):
        for file in (root / top / "__init__.py", root / f"{top}.py"):
            if file.is_file():
                return LocalPlugin(entry.name, folder, file, entry)
    raise Refused(f"{folder} has no module {top}, which its pyproject.toml names.", "bad_file")


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


def _run(file: Path) -> ModuleType:
    """It is compiled afresh, since Python's cache can miss two saves within one second."""
    module = ModuleType(f"turntale_plugin_{crc32(bytes(file)):08x}")
    module.__file__, sys.modules[module.__name__] = str(file), module
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    return module


def plugin_files(paths: Iterable[Path]) -> set[str]:
    """List the files of the plugins at some paths, and of installed ones. No plugin is run."""
    tops: list[Path] = []
    for path in paths:
        with suppress(Refused):  # An editor may be half way through saving it.
            tops += [each.file for each in plugins_at(path)]
    for entry in entry_points(group=PROJECT):
        if (spec := importlib.util.find_spec(entry.module.partition(".")[0])) and spec.origin:
            tops.append(Path(spec.origin))
    return files_of(tops)

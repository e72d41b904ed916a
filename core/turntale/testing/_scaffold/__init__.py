"""Writing a new game, from the templates beside this file."""

import keyword
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import packages_distributions
from importlib.resources import files
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from turntale._basics.errors import Refused, brief
from turntale._basics.names import made_up_names
from turntale.sessions import Catalog
from turntale.testing._bench import Bench

_LONGEST_ID = 40
_FILES = {
    "README.md": "readme.tmpl",
    "pyproject.toml": "pyproject.tmpl",
    "src/$id/__init__.py": "game.tmpl",
    "src/$id/py.typed": "",
    "tests/test_$id.py": "tests.tmpl",
}


_SAVED, _MOVES_SAVED = "tests/saved/0.1.0.jsonl", 5


@contextmanager
def creating(path: Path) -> Iterator[None]:
    """Put this round the writing of a new file, to turn a failure into a refusal."""
    try:
        yield
    except FileExistsError:
        raise Refused(f"{path} is already there. Choose another name.", "name_taken") from None
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.", "bad_file") from None


def write_file(path: Path, catalog: Catalog) -> None:
    """Write a game as one new file, whose name is the game's id."""
    _check_id(path.stem, catalog)
    with creating(path), path.open("x", encoding="utf-8") as file:
        file.write(_filled(_template("game.tmpl"), path.stem))


def write_plugin(folder: Path, catalog: Catalog) -> list[str]:
    """Fill a new or empty folder, whose name is the game's id. Return the files' paths in it."""
    id_ = folder.name
    _check_id(id_, catalog)
    texts = {_filled(path, id_): _filled(_template(name), id_) for path, name in _FILES.items()}
    try:
        if (existed := folder.exists()) and (not folder.is_dir() or any(folder.iterdir())):
            message = f"{folder} is already there, and is not an empty folder. Choose another name."
            raise Refused(message, "name_taken")
        texts[_SAVED] = _saved_session(id_, catalog)
        _write(folder, texts, keep_folder=existed)
    except OSError as error:
        raise Refused(f"Cannot write {folder}: {error.strerror}.", "bad_file") from None
    return list(texts)


def _saved_session(id_: str, catalog: Catalog) -> str:
    """Export a half-played session of the new game, for its tests to open."""
    with TemporaryDirectory() as scratch:
        write_file(path := Path(scratch, f"{id_}.py"), catalog)
        bench = Bench(id_, catalog=Catalog([path], installed=False))
    session = bench.store().new(id_, made_up_names(2), name="saved", seed=0)
    for _ in range(_MOVES_SAVED):
        session.play_on()
    return "".join(session.export())


def _filled(template: str, id_: str) -> str:
    title, slug = id_.replace("_", " ").title(), id_.replace("_", "-")
    return Template(template).substitute(id=id_, title=title, slug=slug)


def _template(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8") if name else ""


def _write(folder: Path, texts: dict[str, str], keep_folder: bool) -> None:
    try:
        for path, text in texts.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, "utf-8")
    except OSError:
        if not keep_folder:
            shutil.rmtree(folder, ignore_errors=True)
        raise


def _check_id(id_: str, catalog: Catalog) -> None:
    if not re.fullmatch(r"[a-z](_?[a-z0-9])*", id_) or len(id_) > _LONGEST_ID:
        near = "_".join(re.findall(r"[a-z][a-z0-9]*", id_.lower()))[:_LONGEST_ID].strip("_")
        message = (
            f"{brief(id_)} cannot be a game's id, which is up to {_LONGEST_ID} lower-case letters, "
            f"digits and underscores, starting with a letter. Try {near or 'my_game'}."
        )
        raise Refused(message, "invalid_value")
    if id_ in catalog._registry.games:
        raise Refused(f"There is already a game {id_}. Choose another name.", "name_taken")
    modules = {"turntale", "tests", *sys.stdlib_module_names, *packages_distributions()}
    if keyword.iskeyword(id_) or id_ in modules:
        message = f"{id_} already means something to Python, so a game cannot have that name."
        raise Refused(f"{message} Try {id_}_game.", "name_taken")

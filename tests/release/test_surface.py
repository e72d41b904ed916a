import re
import sys
import tomllib
from pathlib import Path

from tests.release.surface import surface

PINNED = set(Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines())


def test_nothing_that_was_released_is_gone_or_changed():
    assert sorted(PINNED - set(surface())) == []


def test_nothing_becomes_public_by_accident():
    assert sorted(set(surface()) - PINNED) == []


def test_every_library_that_the_core_imports_is_declared():
    root = Path(__file__).parents[2]
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    optional = (each for name in ("web", "postgres", "notify", "mcp") for each in extras[name])
    wanted = [*project["dependencies"], *optional]
    source = "\n".join(path.read_text("utf-8") for path in (root / "core").rglob("*.py"))
    imported = set(
        re.findall(r"(?m)^\s*(?:from (?=\S+ import)|import (?=\S+(?:  #.*)?$))(\w+)", source)
    )
    libraries = imported - {"turntale", *sys.stdlib_module_names}
    names = {re.match(r"[\w-]+", each)[0].removesuffix("-py").replace("-", "_") for each in wanted}
    # Starlette and uvicorn import these for us.
    assert libraries == names - {"python_multipart", "httptools", "uvloop"}

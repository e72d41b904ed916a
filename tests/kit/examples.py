"""The example plugins of the manual, for any test, without installing them for good.

In this process: `Catalog([example("campfire")])` or `Playtest(game("campfire"))`.
In another: `env = installed(tmp_path, "campfire")` gives the variables under which it is found.
"""

import importlib.util
import os
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples"
GAMES = ["annals", "campfire", "drowned_valley", "lighthouse", "night_ferry", "pilgrim", "postern"]
PLUGINS = [*GAMES, "chat_notice", "photo_finish"]


def example(name):
    """Import an example's module."""
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, EXAMPLES / name / f"{name}.py")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def game(name):
    return example(name).turntale_game()


def distribute(folder, name, entry_points, version="0.1.0"):
    """Write the metadata that an installer would, so that `folder` on the path is an install."""
    info = Path(folder) / f"{name.replace('-', '_')}-{version}.dist-info"
    info.mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    lines = [f"{key} = {target}" for key, target in entry_points.items()]
    (info / "entry_points.txt").write_text("\n".join(["[turntale]", *lines, ""]))


def installed(folder, *plugins):
    """Install examples, or the projects at some paths, in `folder`. Return the environment."""
    sources = [EXAMPLES / plugin for plugin in plugins]
    for source in sources:
        project = tomllib.loads((source / "pyproject.toml").read_text())["project"]
        distribute(folder, project["name"], project["entry-points"]["turntale"], project["version"])
    return on_path(folder, *(s / "src" if (s / "src").is_dir() else s for s in sources))


def on_path(*folders):
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}

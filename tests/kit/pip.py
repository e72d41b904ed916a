"""Stands in for `pip install` in the manual's commands. Prints the path that finds the project."""

import sys
from pathlib import Path

from tests.kit.examples import installed

project = Path(sys.argv[-1].partition("[")[0]).resolve()
if (project / "pyproject.toml").exists():
    print(installed(project / ".site", project)["PYTHONPATH"])

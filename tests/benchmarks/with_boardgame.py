"""boardgame.io, installed for one run of the benchmarks."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.benchmarks import workload
from tests.benchmarks.load import Measured, cpu_seconds, megabytes, stolen_seconds

_ENV = {**os.environ, "NODE_ENV": "production"}


@cache
def boardgame_in(folder):
    """Install it in `folder`, and return where; or None, without Node."""
    if not (shutil.which("node") and (npm := shutil.which("npm"))):
        print("Node is not installed, so boardgame.io is left out.", file=sys.stderr)
        return None
    home = shutil.copytree(Path(__file__).parent / "boardgame", folder / "boardgame")
    subprocess.run([npm, "install", "--silent", "--no-audit", "--no-fund"], cwd=home, check=True)
    return home


def node(home, script, stdin):
    given = json.dumps(stdin).encode()
    return subprocess.check_output(["node", script], input=given, cwd=home, env=_ENV)


def under_load(home, tables, rate, moves_each):
    """Measure its own server as `load.measured` does ours."""
    piped = {"stdout": subprocess.PIPE, "text": True, "cwd": home, "env": _ENV}
    with subprocess.Popen(["node", "server.js"], **piped) as server:
        try:
            wanted = {"port": int(server.stdout.readline()), "tables": tables, "rate": rate}
            wanted["inputs"] = workload.inputs(moves_each)
            with subprocess.Popen(["node", "screens.js", json.dumps(wanted)], **piped) as screens:
                assert screens.stdout.readline() == "joined\n"
                before, stolen = cpu_seconds(server.pid), stolen_seconds()
                found = json.loads(screens.stdout.readline())
                cpu = (cpu_seconds(server.pid) - before) / (tables * moves_each)
                stolen = (stolen_seconds() - stolen) / (tables * moves_each / found["rate"])
            return Measured(found["delays"], found["rate"], cpu, megabytes(server.pid), stolen)
        finally:
            server.kill()

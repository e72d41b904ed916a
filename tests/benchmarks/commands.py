"""Running a command as a process of its own, and measuring all of it."""

import os
import subprocess
import sys
import time
from pathlib import Path

TURNTALE = str(Path(sys.executable).with_name("turntale"))

# A child's peak memory starts from its parent's, so a small process stands in between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

# Bytecode is cached, as it is for anyone who has installed the package.
_ENV = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def timed(*command):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, env=_ENV)
    return time.perf_counter() - start


def timed_and_weighed(*command):
    """Return the seconds that a command takes, and its peak memory in MB."""
    watcher = [sys.executable, "-c", _WATCHER, *map(str, command)]
    taken, peak = subprocess.check_output(watcher, env=_ENV).split()
    return float(taken), int(peak) / (1e6 if sys.platform == "darwin" else 1e3)

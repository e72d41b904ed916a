"""Run the benchmarks and print a Markdown table. Name some of them to run only those."""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks import campaign, peers, scale, startup, tables

PARTS = {"peers": peers, "startup": startup, "scale": scale, "campaign": campaign, "tables": tables}

names = sys.argv[1:] or list(PARTS)
if not set(names) <= set(PARTS):
    sys.exit(f"Choose from: {', '.join(PARTS)}.")
print("| Measure | Figures | Result | Target | |\n|---|---|---|---|---|")
# In the checkout, since the system's temporary folder may be in memory, where a sync is free.
with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
    for name in names:
        for result in PARTS[name].results(Path(folder).resolve()):
            print(result.row(), flush=True)

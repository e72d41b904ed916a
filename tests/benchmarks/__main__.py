"""Run the benchmarks and print a Markdown table."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks import campaign, history, peers, pictures, scale, scripts, startup, tables

PARTS = {
    "peers": peers.results,
    "startup": startup.results,
    "scripts": scripts.results,
    "scale": scale.results,
    "campaign": campaign.results,
    "history": history.results,
    "pictures": pictures.results,
    "tables": tables.results,
}

parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"Only these: {', '.join(PARTS)}.")
parser.add_argument(
    "--against-1.1.0",
    dest="against_release",
    action="store_true",
    help="Install 1.1.0 from git, and put its server under load too.",
)
parser.add_argument(
    "--brief", action="store_true", help="Of the peers, only moves a second beside eventsourcing."
)
asked = parser.parse_args()
if not set(asked.parts) <= set(PARTS):
    parser.error(f"choose from {', '.join(PARTS)}")
PARTS["peers"] = partial(peers.results, brief=asked.brief)
PARTS["tables"] = partial(tables.results, against_release=asked.against_release)

print("| Measure | Figures | Result | Target | |\n|---|---|---|---|---|")
# In the checkout, since the system's temporary folder may be in memory, where a sync is free.
with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
    for name in asked.parts or PARTS:
        for result in PARTS[name](Path(folder).resolve()):
            print(result.row(), flush=True)

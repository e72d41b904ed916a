"""What a one-shot command costs."""

import json
import sys

from tests.benchmarks import workload
from tests.benchmarks.commands import TURNTALE, timed
from tests.benchmarks.measure import Result, medians
from turntale.sessions import Store

ROUNDS = 15


def results(folder):
    db = folder / "startup.db"
    with Store(db) as store:
        workload.start(store)
    moves = iter(workload.inputs(2 * ROUNDS))

    def answer(*flags):
        seat, prompt, value = next(moves)
        typed = json.dumps(value) if isinstance(value, dict) else value
        return timed(
            TURNTALE, "--db", db, "answer", "bench", typed, "--as", seat, "--prompt", prompt, *flags
        )

    taken = medians(
        {
            "floor": lambda: timed(sys.executable, "-c", "import sqlmodel, typer"),
            "answer": answer,
            "answer --json": lambda: answer("--json"),
        },
        ROUNDS,
    )
    floor = taken.pop("floor")
    for command, ours in taken.items():
        measure = f"A one-shot `{command}`, against importing sqlmodel and typer"
        yield Result(measure, f"{ours:.2f} s against {floor:.2f} s", ours / floor, most=1.3)

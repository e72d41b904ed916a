"""What `run --atomic` saves over `run`."""

import json
from functools import partial
from itertools import count

from tests.benchmarks import workload
from tests.benchmarks.commands import TURNTALE, timed
from tests.benchmarks.measure import Result, medians
from turntale.sessions import Store

MOVES = 10_000


def results(folder):
    numbers = count()

    def run(script, *flags):
        with Store(db := folder / f"run-{next(numbers)}.db") as store:
            workload.start(store)
        return timed(TURNTALE, "--db", db, "run", "bench", script, *flags)

    for kind, name, line in ("a script", "run.txt", _plain), ("JSON", "run.jsonl", _json):
        (script := folder / name).write_text("\n".join(line(*m) for m in workload.inputs(MOVES)))
        runs = {"run": partial(run, script), "atomic": partial(run, script, "--atomic")}
        plain, atomic = medians(runs, 3).values()
        measure = f"The speed of `run --atomic` against `run`: 10,000 moves as {kind}"
        yield Result(measure, f"{atomic:.1f} s against {plain:.1f} s", plain / atomic, least=4)


def _plain(seat, prompt, value):
    return f"{seat} ({prompt}): {json.dumps(value) if isinstance(value, dict) else value}"


def _json(seat, prompt, value):
    return json.dumps({"do": "answer", "as": seat, "prompt": prompt, "value": value})

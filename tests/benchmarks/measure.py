"""Timing, and the table of results."""

import gc
import statistics
import time
from dataclasses import dataclass


@dataclass
class Result:
    measure: str
    figures: str
    value: float
    least: float | None = None
    most: float | None = None
    unit: str = "×"

    def row(self):
        target = verdict = ""
        if self.least is not None:
            target, verdict = f"≥ {self.least:g}", "met" if self.value >= self.least else "missed"
        elif self.most is not None:
            target, verdict = f"≤ {self.most:,g}", "met" if self.value <= self.most else "missed"
        value = f"{self.value:.2f}" if self.unit == "×" else f"{self.value:,.0f}"
        cells = self.measure, self.figures, value + self.unit, target, verdict
        return f"| {' | '.join(cells)} |"


def seconds(work, *args):
    gc.collect()
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def medians(contenders, rounds):
    """Run each contender once a round, so that a noisy spell falls on all of them alike."""
    samples = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            samples[name].append(contender())
    return {name: statistics.median(times) for name, times in samples.items()}

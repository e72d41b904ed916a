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
        met = self.value >= self.least if self.least is not None else self.value <= self.most
        target = f"≥ {self.least:g}" if self.least is not None else f"≤ {self.most:,g}"
        value = f"{self.value:.2f}" if self.unit == "×" else f"{self.value:,.0f}"
        cells = self.measure, self.figures, value + self.unit, target, "met" if met else "missed"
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

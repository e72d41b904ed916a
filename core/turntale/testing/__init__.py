"""For a game's own tests: a table in memory, whole games by stand-ins, and conformance checks."""

from turntale.testing._check import check
from turntale.testing._playtest import Playtest
from turntale.testing._simulate import Failure, Lengths, Simulation, simulate

__all__ = ["Failure", "Lengths", "Playtest", "Simulation", "check", "simulate"]

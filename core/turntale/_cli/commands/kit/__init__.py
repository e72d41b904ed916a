"""The commands for a game's author. Each imports `turntale.testing` only when it runs."""

from turntale._cli.commands.kit.plugins import plugin
from turntale._cli.commands.kit.simulate import simulate

__all__ = ["plugin", "simulate"]

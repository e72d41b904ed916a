"""The commands for a game's author. Each imports `turntale.testing` only when it runs."""

"""Phrases that the commands and `play` both write, or both read."""

from turntale.sessions import GameInfo


def player_count(game: GameInfo) -> str:
    """Say how many can play: "3 players", "2 to 7 players"."""
    least, most = game.min_players, game.max_players
    count = str(most) if least == most else f"{least} to {most}"
    return f"{count} players" if most > 1 else "1 player"


def first_word(line: str) -> tuple[str, str]:
    """Split a line into its first word and the rest. Either may be empty."""
    first, rest, *_ = *line.split(maxsplit=1), "", ""
    return first, rest

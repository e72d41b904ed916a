"""Names for the shell to complete. A failure here offers nothing, and prints nothing."""

from collections.abc import Callable, Iterable

import typer

from turntale._cli.invocation import Invocation, invocation
from turntale.sessions import GameInfo, Status, TurntaleError

_SESSIONS_TO_OFFER = 200

Completer = Callable[[typer.Context, str], list[str]]


def _completer(names: Callable[[Invocation, dict[str, str]], Iterable[str]]) -> Completer:
    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        # While an option still lacks its value, the arguments before it are left unparsed.
        given = {key: value for key, value in ctx.params.items() if value}
        if ctx.args:
            given = {"session": ctx.args[0], "game": ctx.args[0], **given}
        try:
            with invocation(ctx) as run:
                return [name for name in names(run, given) if name.startswith(incomplete)]
        except TurntaleError:
            return []

    return complete


def _table(run: Invocation, given: dict[str, str]) -> Status:
    return run.store.open(given.get("session", "")).status()


def _game(run: Invocation, given: dict[str, str]) -> GameInfo:
    return run.catalog.game(given.get("game", ""))


games = _completer(lambda run, _: (game.id for game in run.catalog.games()))
setups = _completer(lambda run, given: _game(run, given).setups)
house_rules = _completer(lambda run, given: _game(run, given).house_rules)
sessions = _completer(
    lambda run, _: (each.session for each in run.store.sessions(limit=_SESSIONS_TO_OFFER))
)
seats = _completer(
    lambda run, given: (n for seat in _table(run, given).seats for n in (seat.id, seat.player))
)
prompts = _completer(lambda run, given: {each.key: 0 for each in _table(run, given).prompts})
actions = _completer(lambda run, given: (each.id for each in _table(run, given).actions))

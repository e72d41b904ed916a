"""Describing a game to someone who might start one."""

from turntale._plugins.registry import Registry
from turntale._present.replies import ActionInfo, FileInfo, GameInfo, OptionInfo
from turntale._rules.actions import Ruling


def game_info(registry: Registry, id_: str) -> GameInfo:
    book, plugin = registry.games[id_]
    game, seats = book.game, list(book.game.seats)
    defaults = book.option_defaults(seats)
    advice = game.recommended, game.at_one_keyboard
    return GameInfo(
        id=game.id,
        title=game.title,
        summary=game.summary,
        credit=game.credit,
        source=plugin.source,
        seats=dict(game.seats),
        min_players=game.min_players or len(seats),
        max_players=len(seats),
        phases=[phase.name for phase in book.scheduler.phases],
        options=[
            OptionInfo(option._info(), defaults[key], *(each.get(key) for each in advice))
            for key, option in {each.key: each for each in game.options}.items()
        ],
        dice=game.dice,
        files=[FileInfo(f.key, f.title, f.help, not (f.default or f.optional)) for f in game.files],
        drop_in=bool(game.drop_in),
        actions=[
            ActionInfo(a.id, a.title, isinstance(a, Ruling), [s for s in seats if a._allows(s)])
            for a in game.actions
        ],
        setups={setup.id: setup.title for setup in game.setups},
        hooks=[hook.__name__ for hook in game.hooks],
        house_rules={r.id: r.title for r, _ in registry.house_rules.values() if r.game == id_},
    )

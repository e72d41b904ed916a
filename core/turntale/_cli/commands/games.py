"""`games` and `rules`: what can be played. They open no store."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import typer
from msgspec import convert

from turntale._cli.invocation import invocation, link_in
from turntale._cli.options import GameName, Json
from turntale._cli.output import print_ok, turntale_line
from turntale._client.linked import LinkedSession
from turntale._client.queries import ShowRules
from turntale.sessions import GameInfo

if TYPE_CHECKING:
    from turntale._terminal.drawing.page import Page


def games(ctx: typer.Context, json: Json = False) -> None:
    """List the games, the house rules, and any plugins that failed to load."""
    catalog = invocation(ctx).catalog
    found = catalog.games()
    house_rules = [
        {"id": id_, "game": game.id, "title": title}
        for game in found
        for id_, title in game.house_rules.items()
    ]
    if json:
        print_ok({"games": found, "house_rules": house_rules, "failures": catalog.failures})
        return
    page = _page()
    for game in found:
        page.heading(game.id, f"{game.title}, {game.player_count}")
        if game.at_a_glance:
            page.line(game.at_a_glance)
        page.line(game.summary)
        for id_, title in game.house_rules.items():
            page.line(title, lead=f"House rule {id_}: ")
    if catalog.failures:
        page.heading("Plugins that failed to load")
    for failure in catalog.failures:
        page.line(failure.message, lead=f"{failure.plugin} ({failure.source}): ")
    page.gap()
    page.line(
        f"For more on one: {turntale_line('rules', 'GAME')}" if found else "No game is installed."
    )


def rules(ctx: typer.Context, game: GameName, json: Json = False) -> None:
    """Describe a game: its seats, phases, options, actions and setups."""
    if link := link_in(game):
        info = convert(LinkedSession(link).ask(ShowRules()), GameInfo)
    else:
        info = invocation(ctx).catalog.game(game)
    if json:
        print_ok(info)
        return
    page = _page()
    page.heading(info.title, info.player_count)
    for paragraph in filter(None, (info.at_a_glance, info.summary, info.credit)):
        page.line(paragraph)
    _section(page, "Seats, in the order that players fill them", info.seats)
    page.heading("Phases")
    page.line(", ".join(info.phases))
    if info.drop_in:
        page.line("Players can join and leave while the game is on.")
    _section(page, "Files (--file KEY=PATH)", _files(info))
    _section(page, "Options (--option K=V)", _options(info))
    _section(page, "Actions", _actions(info, rulings=False))
    _section(page, "Rulings", _actions(info, rulings=True))
    _section(page, "Channels (say --channel ID)", info.channels)
    _section(page, "Setups (--setup ID)", info.setups)
    _section(page, "House rules (--house-rule ID)", info.house_rules)
    page.gap()
    files = "".join(f" --file {each.key}=PATH" for each in info.files if each.needed)
    players = " --player NAME" * info.min_players
    command = turntale_line(*invocation(ctx).plugin_options, "new", info.id)
    page.line(f"To start: {command}{players}{files}")


def _page() -> "Page":
    from turntale._terminal.drawing.page import Page, console

    return Page(console())


def _section(page: "Page", title: str, rows: Mapping[str, str]) -> None:
    from turntale._terminal.drawing.page import ACCENT

    if rows:
        page.heading(title)
        width = max(map(len, rows))
        for name, text in rows.items():
            page.line(text, lead=(f"{name:<{width}}  ", ACCENT))


def _files(game: GameInfo) -> dict[str, str]:
    return {
        f.key: f"{f.title} ({'needed' if f.needed else 'optional'}) {f.help}" for f in game.files
    }


def _options(game: GameInfo) -> dict[str, str]:
    rows = {}
    for option in game.options:
        prompt, default = option.prompt, option.default
        takes = ", ".join(each.id for each in prompt.options) or prompt.hint
        if isinstance(default, bool):
            default = "yes" if default else "no"
        if default not in ("", None, []):
            takes += f"; by default {default}"
        rows[prompt.key] = f"{prompt.title} ({takes}) {prompt.help}"
    return rows


def _actions(game: GameInfo, *, rulings: bool) -> dict[str, str]:
    return {
        action.id: action.title
        + (f" (for {', '.join(action.seats)})" if len(action.seats) < len(game.seats) else "")
        for action in game.actions
        if action.ruling == rulings
    }

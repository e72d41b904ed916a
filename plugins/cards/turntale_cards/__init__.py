"""Cards: a spreadsheet is a game.

`sheet` reads the file, a layout makes a `Plan` of it, and `turns` plays any plan.
"""

from turntale import DropIn, Game, Phase, hookimpl
from turntale_cards import actions, extras, roles, turns
from turntale_cards.plan import LAYOUT, SEATS
from turntale_cards.stand_in import play_for_absentee
from turntale_cards.state import GAME_FILE, Spread
from turntale_cards.view import view

__all__: list[str] = []


def _chapter(spread: Spread, _: str) -> str:
    return spread.plan().turns[-1 if spread.is_over() else spread.place].chapter


@hookimpl
def turntale_game() -> Game[Spread]:
    return Game(
        id="cards",
        title="Cards",
        summary="Take turns to draw a card and answer it, from any spreadsheet of prompts, or from "
        "High Water, which comes with it. You can always pass a card on, or set it aside with no "
        "reason given. Anyone can ask a follow-up question.",
        length="Under an hour",
        mood="Gentle and wistful",
        for_newcomers=True,
        state=Spread,
        seats=SEATS,
        min_players=1,
        drop_in=DropIn(welcome=roles.welcome),
        files=[GAME_FILE],
        options=[LAYOUT],
        phases=[Phase(turns.card, until=Spread.is_over, title=_chapter)],
        actions=[*actions.ACTIONS, roles.TAKE_ROLE, *extras.ACTIONS],
        view=view,
        stand_in=play_for_absentee,
    )

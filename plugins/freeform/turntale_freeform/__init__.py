"""Freeform: a blank table, for any rulebook on the shelf."""

from turntale import (
    Block,
    DropIn,
    Game,
    Number,
    Phase,
    PlayingCards,
    Seat,
    dice_actions,
    hookimpl,
)
from turntale_freeform import oracles, scenes, sealed, sheets
from turntale_freeform.stand_in import play_for_absentee
from turntale_freeform.state import Campaign

__all__: list[str] = []

_JOKERS = ["red joker", "black joker"]
_CARDS = PlayingCards[Campaign](
    lambda campaign: campaign.deck,
    lambda campaign: [*PlayingCards.STANDARD, *_JOKERS[: campaign.jokers]],
)


def _view(campaign: Campaign, viewer: Seat | None) -> list[Block]:
    in_play = [*scenes.blocks(campaign), *_CARDS.blocks(campaign, viewer)]
    return [*sheets.blocks(campaign), *(in_play if not campaign.over else oracles.credit(campaign))]


@hookimpl
def turntale_game() -> Game[Campaign]:
    return Game(
        id="freeform",
        title="Freeform",
        summary="A blank table for any rulebook on your shelf. Write the story together, in your "
        "characters' voices and in scenes. Roll dice, deal cards, ask an oracle or put a sealed "
        "question whenever your game calls for it, and keep its clocks, lists and character sheets "
        "here. Nothing is enforced but the record.",
        state=Campaign,
        seats={f"player{n}": f"Player {n}" for n in range(1, 9)},
        min_players=1,
        drop_in=DropIn(),
        open_ended=True,
        files=[oracles.TABLES],
        options=[Number("jokers", "How many jokers does the deck have?", 0, len(_JOKERS))],
        phases=[
            Phase(scenes.play, until=lambda campaign: campaign.over, title=lambda c, _: c.scene)
        ],
        actions=[
            *dice_actions(),
            oracles.ASK,
            scenes.NEW_SCENE,
            *sheets.ACTIONS,
            *_CARDS.actions,
            *sealed.ACTIONS,
            *scenes.ACTIONS,
        ],
        characters=lambda c, seat: [each.name for each in c.characters if each.owner == seat],
        view=_view,
        stand_in=play_for_absentee,
    )

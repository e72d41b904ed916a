"""Freeform: a blank table, for any rulebook on the shelf."""

from turntale import (
    Block,
    DropIn,
    Game,
    Number,
    Phase,
    PlayingCards,
    Seat,
    hookimpl,
)
from turntale_freeform import (
    atlas,
    characters,
    moves,
    oracles,
    removing,
    rolling,
    scenes,
    sealed,
    sheets,
    things,
)
from turntale_freeform.game_file import TABLES
from turntale_freeform.stand_in import play_for_absentee
from turntale_freeform.state import Campaign

__all__: list[str] = []

_JOKERS = ["red joker", "black joker"]
_CARDS = PlayingCards[Campaign](
    lambda campaign: campaign.deck,
    lambda campaign: [*PlayingCards.STANDARD, *_JOKERS[: campaign.jokers]],
)


def _view(campaign: Campaign, viewer: Seat | None) -> list[Block]:
    if campaign.over:
        return [
            *atlas.blocks(campaign),
            *sheets.blocks(campaign, viewer),
            *oracles.credit(campaign),
        ]
    in_play = [*scenes.blocks(campaign), *_CARDS.blocks(campaign, viewer)]
    return [
        *moves.blocks(campaign),
        *atlas.blocks(campaign),
        *sheets.blocks(campaign, viewer),
        *in_play,
    ]


def _minor_characters(campaign: Campaign, seat: Seat) -> list[str]:
    return [each.name for each in campaign.characters if each.minor and each.owner == seat]


@hookimpl
def turntale_game() -> Game[Campaign]:
    return Game(
        id="freeform",
        title="Freeform",
        summary="A blank table for any rulebook on your shelf. Write the story together, in your "
        "characters' voices and in scenes. Roll dice, deal cards, ask an oracle or put a sealed "
        "question whenever your game calls for it, and keep its clocks, lists and character sheets "
        "here. Nothing is enforced but the record.",
        length="An evening, or a campaign",
        mood="Whatever you bring to it",
        state=Campaign,
        seats={f"player{n}": f"Player {n}" for n in range(1, 9)},
        min_players=1,
        drop_in=DropIn(),
        open_ended=True,
        files=[TABLES],
        options=[Number("jokers", "How many jokers does the deck have?", 0, len(_JOKERS))],
        phases=[
            Phase(scenes.play, until=lambda campaign: campaign.over, title=lambda c, _: c.scene)
        ],
        actions=[
            *rolling.ROLLS,
            rolling.PUSH,
            oracles.ASK,
            scenes.NEW_SCENE,
            removing.REVEAL,
            *characters.ACTIONS,
            *things.ACTIONS,
            moves.SAVE,
            removing.REMOVE,
            characters.SECRET_ACTION,
            *things.SECRET_ACTIONS,
            *atlas.ACTIONS,
            *_CARDS.actions,
            *sealed.ACTIONS,
            characters.BILL,
            *scenes.ACTIONS,
        ],
        characters=lambda c, seat: [each.name for each in c.protagonists(seat)],
        minor_characters=_minor_characters,
        seat_title=lambda campaign, seat: "Game master" if seat == campaign.game_master else "",
        view=_view,
        stand_in=play_for_absentee,
    )

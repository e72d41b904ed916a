"""FreePlayer, by Matt Haines: players challenge the Status Quo, and sealed bids decide."""

from freeplayer import advancement, characters, opposition, powers, rulings, season, status_quo
from freeplayer.arrivals import DROP_IN
from freeplayer.challenge import challenge
from freeplayer.contest import BEGIN_EDITING, EDIT_MOMENTUM
from freeplayer.outcomes import HOOKS, ContestResult, Standing
from freeplayer.setups import SALT_ROAD
from freeplayer.stand_in import stand_in
from freeplayer.story import SEATS, Bids, Pattern, Side, Story, Tactic
from freeplayer.view import view
from turntale import Game, Phase, YesNo, hookimpl

__all__ = ["Bids", "ContestResult", "Pattern", "Side", "Standing", "Tactic"]

SUMMARY = (
    "The Host describes how things stand, and everyone talks the story along. A player who will "
    "not accept this Status Quo challenges it, and the Host names a number, the Scope. Then "
    "Challenger and Host bid in secret, again and again, onto one running Total. Each odd Total "
    "lets the Challenger add something to the story or take something from it; each even one "
    "lets the Host. Pass the Scope and the Challenge succeeds; land on it exactly and it fails. "
    "There are no dice, and the Host closes the story when it feels complete."
)


@hookimpl
def turntale_game() -> Game[Story]:
    return Game(
        id="freeplayer",
        title="FreePlayer",
        summary=SUMMARY,
        credit="FreePlayer is by Matt Haines.",
        length="One to two hours",
        mood="Quick-witted and contested",
        state=Story,
        seats=SEATS,
        min_players=2,
        options=[
            YesNo("powers", "Play with Powers?", help="A Power wins a Challenge outright, once."),
            YesNo(
                "host_edits",
                "May the Host edit a player's Momentum?",
                help="At once, or at any time until the Challenge's closing summary.",
            ),
            *season.OPTIONS,
        ],
        phases=[
            Phase(characters.offer_lists, name="lists", title="The Host's lists", setup=True),
            Phase(
                characters.create_character,
                name="characters",
                each=lambda story: story.players,
                title=characters.heading,
                setup=True,
            ),
            Phase(status_quo.opening, title="How things stand", setup=True),
            Phase(challenge, until=lambda story: story.closed, title=status_quo.heading),
        ],
        actions=[
            status_quo.DESCRIBE,
            advancement.ADVANCE,
            advancement.SET_CONDITION,
            powers.RECHARGE,
            opposition.SET_PATTERN,
            EDIT_MOMENTUM,
            characters.CREATE_LATE,
            *rulings.RULINGS,
            BEGIN_EDITING,
        ],
        drop_in=DROP_IN,
        dice=False,
        characters=lambda story, seat: [story.name(seat)] if seat in story.characters else [],
        hooks=HOOKS,
        view=view,
        setups=[SALT_ROAD],
        stand_in=stand_in,
    )

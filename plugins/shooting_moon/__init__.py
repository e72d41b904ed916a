"""Shooting the Moon, by Emily Care Boss: two Suitors, one Beloved, and a single Prize."""

from shooting_moon.actions import ACTIONS
from shooting_moon.beloved_turn import beloved_turn
from shooting_moon.finale import climax, ending
from shooting_moon.pools import Pools
from shooting_moon.ready_made import SETUPS
from shooting_moon.resolution import HOOKS
from shooting_moon.setup import SETUP
from shooting_moon.sheet import (
    BELOVED,
    SUITOR1,
    SUITOR2,
    SUITORS,
    Agreement,
    Compare,
    Consent,
    Finale,
    ResponseKind,
    Romance,
    SecondPool,
)
from shooting_moon.stand_in import stand_in
from shooting_moon.suitor_turn import suitor_turn
from shooting_moon.view import shared_sheet
from turntale import Choice, Game, Option, Phase, Prompt, Rounds, Seat, YesNo, hookimpl

__all__ = ["Pools", "ResponseKind", "Romance"]

_SUMMARY = (
    "Two Suitors compete for one Beloved, who has a Dream of their own to chase. You invent all "
    "three together, then take three turns each. In a turn, someone throws a Hurdle in the way of "
    "love; you earn dice by working traits into your answer, and a winning roll brings points. "
    "At the end each point is a die, and one last roll decides who gets what they wanted."
)

_OPTIONS: list[Prompt[object]] = [
    Choice(
        "compare",
        "How are pools compared?",
        [
            Option(Compare.COUNT, "Count", "the highest face, then the number of dice showing it"),
            Option(Compare.HIGHEST, "Highest", "the highest face alone, so ties are common"),
            Option(Compare.SORTED, "Sorted", "die by die from the top, so ties are rare"),
        ],
    ),
    Choice(
        "second_pool",
        "Does a Second Pool keep the dice of the first?",
        [
            Option(SecondPool.ALONE, "Alone", "the new dice stand alone"),
            Option(SecondPool.ADDED, "Added", "the new dice join the First Pool"),
        ],
    ),
    Choice(
        "agreement",
        "Who must accept the Opponent's suggestion for a Second Pool?",
        [
            Option(Agreement.FRIENDLY, "Friendly", "both teammates"),
            Option(Agreement.HARDCORE, "Hardcore", "either teammate"),
            Option(Agreement.BOTH, "Both", "both, who also agree on trying and on any alternative"),
        ],
    ),
    Choice(
        "finale",
        "How is the last roll won?",
        [
            Option(Finale.POOLS, "Pools", "as in a turn"),
            Option(Finale.SUCCESSES, "Successes", "by the most fives and sixes"),
        ],
    ),
    Choice(
        "consent",
        "When you speak for a teammate, or need a friendly yes, are they asked?",
        [
            Option(Consent.ASKED, "Asked", "play waits for their yes"),
            Option(Consent.GIVEN, "Given", "their yes is taken as given, and they can object"),
        ],
    ),
    YesNo("telling", "Is someone invited to tell what each turn's last roll meant?"),
]


def _turn_title(state: Romance, seat: Seat) -> str:
    # Seats alternate, so the seat of the last scene can only be starting that turn afresh.
    turn = state.turn if state.scene.seat == seat else state.turn + 1
    deed = "sets a test" if seat == BELOVED else "goes courting"
    return f"Act {state.round_of(turn)}: {state.name(seat)} {deed}"


def _characters(state: Romance, seat: Seat) -> list[str]:
    return [name] if (name := state.characters[seat].name) else []


@hookimpl
def turntale_game() -> Game[Romance]:
    turns = [
        Phase(suitor_turn, each=SUITORS, title=_turn_title),
        Phase(beloved_turn, each=[BELOVED], title=_turn_title),
    ]
    return Game(
        id="shooting_moon",
        title="Shooting the Moon",
        summary=_SUMMARY,
        credit="By Emily Care Boss (Black & Green Games), playtest draft 2, June 2006",
        length="Two to three hours",
        mood="Romantic rivalry",
        state=Romance,
        seats={SUITOR1: "Suitor 1", SUITOR2: "Suitor 2", BELOVED: "The Beloved"},
        min_players=2,
        phases=[
            *SETUP,
            Rounds(turns, rounds=3),
            Phase(climax, title="The climax"),
            Phase(ending, title="How it ends"),
        ],
        view=shared_sheet,
        options=_OPTIONS,
        recommended={"agreement": "both", "telling": True},
        at_one_keyboard={"consent": "given"},
        characters=_characters,
        actions=ACTIONS,
        hooks=HOOKS,
        setups=SETUPS,
        stand_in=stand_in,
    )

"""Ending the game: a climax with an element for every die, and one roll for all the Goals."""

from functools import partial

from shooting_moon.contest import break_tie, compare, roll, won_by
from shooting_moon.elements import (
    Passage,
    flirtation_option,
    named,
    new_word_option,
    passage,
    sheet_options,
)
from shooting_moon.events import ClimaxBegan, ElementDescribed, GoalsDecided, Stage
from shooting_moon.sheet import BELOVED, CHARACTERS, SUITORS, Romance, TraitKind, rival
from turntale import Form, Narration, Seat, Table


async def climax(table: Table[Romance]) -> None:
    table.record(ClimaxBegan())
    while seat := _next_to_describe(table.state):
        answer = await table.ask(seat, partial(_element_form, seat=seat))
        table.record(ElementDescribed(seat=seat, element=await named(table, seat, answer.element)))


def _next_to_describe(state: Romance) -> Seat | None:
    """Go round the table, passing over those who have described an element for every die."""
    sheets = state.characters
    owing = [seat for seat in state.seats if sheets[seat].described < sheets[seat].points]
    return min(owing, key=lambda seat: sheets[seat].described, default=None)


def _element_form(state: Romance, seat: Seat) -> Form[Passage]:
    earns, sheet = "1 die", state.characters[seat]
    traits = [trait for each in CHARACTERS for trait in state.standing(each, *TraitKind)]
    options = [
        *sheet_options(state, traits, earns),
        flirtation_option(earns),
        new_word_option(earns),
    ]
    return Form(
        "climax",
        f"Add to the climax, for die {sheet.described + 1} of {sheet.points}",
        Passage,
        passage(options),
        help="Each of your points is a die in the last roll. Describe a deed or a detail for each.",
        facts=[("Won by", won_by(state, final=True))],
    )


async def ending(table: Table[Romance]) -> None:
    state = table.state
    if not state.decided:  # Restarting the last words is no way to a second roll.
        table.record(GoalsDecided(winner=await roll_for_goals(table)))
    if state.winner == BELOVED:
        await _narrate(table, BELOVED, "How does the Dream come true, with or without the Suitors?")
    elif state.winner:
        await _narrate(table, state.winner, "How do you win the Prize, and what lies ahead?")
    elif state.three_players:
        await _narrate(table, BELOVED, "What in the world kept both Suitors from the Prize?")
        for suitor in SUITORS:
            question = f"How does their Conflict come to define {state.name(suitor)}, at what cost?"
            await _narrate(table, suitor, question)
    else:
        for suitor in SUITORS:
            await _narrate(table, suitor, f"How does {state.name(rival(suitor))} fail to win it?")


async def roll_for_goals(table: Table[Romance]) -> Seat | None:
    """Return whose Goal is reached: nobody's, if the Suitors tie at the top."""
    counts = {seat: table.state.characters[seat].points for seat in table.state.seats}
    pools = await roll(table, Stage.FINAL, counts)
    best = compare(table, Stage.FINAL, pools)
    if all(suitor in best for suitor in SUITORS):
        return None
    return await break_tie(table, pools, best)


async def _narrate(table: Table[Romance], seat: Seat, question: str) -> None:
    await table.ask(seat, Narration("ending", question, help="The dice are done. Close the story."))

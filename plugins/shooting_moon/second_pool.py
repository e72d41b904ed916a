"""The Second Pool: another try after a loss or a tie, paid for with a new trait."""

from shooting_moon.consent import accepted, consent
from shooting_moon.contest import Rolls, roll, won_by
from shooting_moon.elements import Twist, twist
from shooting_moon.events import Stage, TraitAdded
from shooting_moon.sheet import BELOVED, Agreement, Romance, SecondPool, TraitKind, rival
from shooting_moon.wording import dice
from turntale import Choice, Form, Option, Seat, Table, player

SUGGESTION_DICE = 4
ALTERNATIVE_DICE = 3
_LET_IT_STAND = "pass"
_STANDS = "After a no, the first roll stands."


async def earn_second_pool(table: Table[Romance], suitor: Seat) -> int:
    """Offer a Second Pool, and return the dice earned for it: none if the Suitor declines."""
    state, opponent = table.state, rival(suitor)
    invoked = await table.ask(suitor, lambda state: _invocation(state, suitor))
    if invoked == _LET_IT_STAND:
        return 0
    character = suitor if invoked == TraitKind.CONFLICT else BELOVED
    name, source = state.name(character), state.label(f"{character}.{invoked}")
    must_agree = [BELOVED] if state.agreement is Agreement.BOTH and state.three_players else []
    question = f"{player(suitor)} would try a Second Pool, with “{source}”. Do you agree?"
    trying = consent(question, f"It gives {name} a new trait. {_STANDS}")
    if not await table.agree(must_agree, trying, presumed=state.presumed(BELOVED)):
        return 0
    table.tell(f"A second roll turns on this: {source}")

    title = f"Suggest what comes of {name}'s {invoked.title()}, “{source}”"
    rule = f"They get {dice(SUGGESTION_DICE)} for taking it, or {ALTERNATIVE_DICE} for their own."
    form = Form("twist", title, Twist, twist(name, proposal=True), help=rule)
    suggestion = await table.ask(opponent, form)
    asked = consent(
        f"Do you take it, with “{suggestion.trait}” as a trait for {name}?",
        f"Taken, it earns {dice(SUGGESTION_DICE)}. "
        f"If not, {player(suitor)} writes an alternative for {ALTERNATIVE_DICE}.",
    )
    side, hardcore = state.side(suitor), state.agreement is Agreement.HARDCORE
    # Nobody's consent to a trait on their own character is presumed.
    friends = [] if hardcore or character == BELOVED else [BELOVED]
    told = suggestion.narration
    if await accepted(table, opponent, told, side, asked, anyone=hardcore, friends=friends):
        table.record(TraitAdded(character=character, text=suggestion.trait, author=opponent))
        return SUGGESTION_DICE

    title = f"What comes of “{source}” instead?"
    rule = f"Your alternative earns {dice(ALTERNATIVE_DICE)}. Its trait stays, win or lose."
    fields = twist(name, proposal=bool(must_agree))
    own = await table.ask(suitor, Form("alternative", title, Twist, fields, help=rule))
    asked = consent(f"Do you agree, with “{own.trait}” as a trait for {name}?", _STANDS)
    if must_agree and not await accepted(
        table, suitor, own.narration, must_agree, asked, friends=friends
    ):
        return 0
    table.record(TraitAdded(character=character, text=own.trait, author=suitor))
    return ALTERNATIVE_DICE


async def roll_second_pool(table: Table[Romance], suitor: Seat, count: int, first: Rolls) -> Rolls:
    """Return the pools to compare. The Opponent's is still the one that they first rolled."""
    kept = first[suitor] if table.state.second_pool is SecondPool.ADDED else []
    rolled = await roll(table, Stage.SECOND, {suitor: count})
    return first | {suitor: kept + rolled[suitor]}


def _invocation(state: Romance, suitor: Seat) -> Choice[str]:
    earns = f"{ALTERNATIVE_DICE} or {dice(SUGGESTION_DICE)}, and a new trait for"
    sources = state.standing(suitor, TraitKind.CONFLICT) + state.standing(
        BELOVED, TraitKind.OBSTACLE
    )
    options = [
        Option(t.kind.value, t.label, f"the {t.kind.title()}: {earns} {state.name(t.character)}")
        for t in sources
    ]
    joins = "join your first" if state.second_pool is SecondPool.ADDED else "stand alone"
    return Choice(
        "second_pool",
        "Try a Second Pool?",
        [*options, Option(_LET_IT_STAND, "Let it stand", "the turn ends, with no points")],
        help="That is a second roll, bought with your Conflict or the Beloved's Obstacle. Its dice "
        f"{joins} against the roll that {player(rival(suitor))} has already made.",
        facts=[("Won by", won_by(state))],
    )

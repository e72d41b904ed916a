"""Contests: a Tone, two sealed bids, and Momentum, until the Total reaches the Scope."""

from freeplayer.judgement import ChallengerLeft
from freeplayer.outcomes import Standing, pattern_bid, resolve_challenge, resolve_contest
from freeplayer.story import (
    HIGHEST_BID,
    HOST,
    LOWEST_BID,
    Bids,
    Momentum,
    Outcome,
    Side,
    Story,
    Tone,
)
from turntale import (
    Action,
    Choice,
    Confirm,
    Event,
    Form,
    Narration,
    Number,
    Option,
    Seat,
    Table,
    Words,
)


def score_facts(story: Story) -> list[tuple[str, str]]:
    total, scope = story.at_stake.score
    return [story.goal_fact, ("Total", str(total)), ("Scope", str(scope))]


def _tone(story: Story) -> Choice[Tone]:
    return Choice(
        "tone",
        "Lead a Contest: what is its Tone?",
        [
            Option(Tone.ADD, "Add", "Its winner brings something new into the story."),
            Option(Tone.REMOVE, "Remove", "Its winner takes something out of the story."),
        ],
        help="A Contest is one round of secret bids, between the Host and whoever sets its Tone. "
        "Its winner has Momentum: the right to change one thing in the story.",
        facts=score_facts(story),
    )


def _bid(story: Story) -> Number:
    return Number(
        "bid",
        "Your bid",
        LOWEST_BID,
        HIGHEST_BID,
        help="Both bids join the Total. An odd Total gives the Challenger Momentum, an even one "
        "the Host. A Total above the Scope is success; exactly on it is failure.",
        facts=score_facts(story),
    )


GIVE_UP = Confirm(
    "give_up",
    "Give up, and accept the Status Quo",
    help="Momentum already applied stays. The Challenge goes on while any Challenger is left.",
)
MOMENTUM = {
    Tone.ADD: Narration(
        "momentum",
        "You have Momentum: what enters the story?",
        help="Anything that bears on the Goal, near or far: an ally, a wound, a rumour.",
    ),
    Tone.REMOVE: Narration(
        "momentum",
        "You have Momentum: what leaves the story?",
        help="Anything that bears on the Goal, near or far: a foe, a tool, a friend's trust.",
    ),
}
RECAP = Narration(
    "recap",
    "Sum up the Contest",
    help="A line or two on what just happened, so that the Challengers know where they stand.",
)


class ToneAnnounced(Event[Story], name="tone_announced", mechanic=True):
    seat: Seat
    tone: Tone

    def apply(self, story: Story) -> None:
        story.at_stake.tone = self.tone

    def tell(self, story: Story) -> str:
        return f"A Contest led by {story.name(self.seat)}, to {self.tone} something."


class ContestResolved(Event[Story], name="contest_resolved", mechanic=True):
    challenger_bid: int
    host_bid: int
    total: int
    momentum: Side

    def apply(self, story: Story) -> None:
        challenge = story.at_stake
        challenge.total, challenge.tone = self.total, None
        challenge.last_bids = Bids(challenger=self.challenger_bid, host=self.host_bid)

    def tell(self, story: Story) -> str:
        return (
            f"The Challenger bids {self.challenger_bid} and the Host {self.host_bid}: "
            f"Total {self.total}, against Scope {story.at_stake.scope}. "
            f"The {self.momentum.title()} has Momentum."
        )


class MomentumApplied(Event[Story], name="momentum_applied", mechanic=True):
    seat: Seat
    tone: Tone
    text: Words

    def apply(self, story: Story) -> None:
        story.momentum.append(Momentum(holder=self.seat, tone=self.tone, text=self.text))
        if self.seat != HOST:
            story.unused_momentum[self.seat] = story.unused_momentum.get(self.seat, 0) + 1

    def tell(self, story: Story) -> str:
        change = "enters" if self.tone is Tone.ADD else "leaves"
        return f"Something {change} the Status Quo."


class MomentumEdited(Event[Story], name="momentum_edited"):
    place: int
    """Counted from 1 in the Momentum applied since the last closing summary."""
    text: Words

    def apply(self, story: Story) -> None:
        story.momentum[self.place - 1].text = self.text

    def tell(self, story: Story) -> str:
        return f"As the Host edits it: {self.text}"


class EditingBegan(Event[Story], name="editing_began", mechanic=True):
    def apply(self, story: Story) -> None:
        story.host_edits = True

    def tell(self, story: Story) -> str:
        return "From now on the Host may edit a player's Momentum."


async def contests(table: Table[Story]) -> Outcome:
    """Play Contests until the Challenge is decided, or every Challenger has given up."""
    story = table.state
    contested = False  # Until then, the only way out is to withdraw at a cost.
    while challengers := story.at_stake.challengers:
        reply = await table.first((challengers, _tone), (challengers if contested else [], GIVE_UP))
        if not isinstance(reply.value, Tone):
            table.record(ChallengerLeft(seat=reply.seat, cost=None))
            continue
        await _contest(table, reply.seat, reply.value)
        contested = True
        total, scope = story.at_stake.score
        standing = table.resolve(resolve_challenge, total=total, scope=scope)
        if standing != Standing.UNDECIDED:
            return Outcome(standing)
    return Outcome.ABANDONED


async def _contest(table: Table[Story], leader: Seat, tone: Tone) -> None:
    table.record(ToneAnnounced(seat=leader, tone=tone))
    bids = await _bids(table, leader)
    result = table.resolve(resolve_contest, total=table.state.at_stake.total, bids=bids)
    table.record(
        ContestResolved(
            challenger_bid=bids.challenger,
            host_bid=bids.host,
            total=result.total,
            momentum=result.momentum,
        )
    )
    holder = leader if result.momentum == Side.CHALLENGER else HOST
    text = await table.ask(holder, MOMENTUM[tone])
    table.record(MomentumApplied(seat=holder, tone=tone, text=text))
    await table.ask(HOST, RECAP)


async def _bids(table: Table[Story], leader: Seat) -> Bids:
    challenge = table.state.at_stake
    if challenge.pattern is None:
        sealed = await table.sealed((leader, HOST), _bid)
        return Bids(challenger=sealed[leader], host=sealed[HOST])
    host = table.resolve(pattern_bid, pattern=challenge.pattern, previous=challenge.last_bids)
    sealed = await table.sealed(leader, _bid)
    return Bids(challenger=sealed[leader], host=host)


def _edit_form(story: Story, seat: Seat) -> Form[MomentumEdited] | None:
    if not (story.host_edits and story.challenge):
        return None
    # The list starts afresh after a summary, so an id also has the Challenge's number.
    won = [
        Option(f"momentum{story.challenges}.{place}", momentum.text)
        for place, momentum in enumerate(story.momentum, 1)
        if momentum.holder != HOST
    ]
    old_ids = [f"momentum{place}" for place in range(1, len(story.momentum) + 1)]

    def edited(momentum: str, text: Words) -> MomentumEdited:
        place = momentum.removeprefix("momentum").rpartition(".")[2]
        return MomentumEdited(place=int(place), text=text)

    return Form(
        "edit_momentum",
        "Edit a player's Momentum",
        edited,
        [
            Choice("momentum", "Which?", won, old_ids=old_ids),
            Narration("text", "What happens instead?"),
        ],
        help="You may do this until you give the Challenge's closing summary.",
    )


EDIT_MOMENTUM = Action(
    "edit_momentum", "Edit a player's Momentum", _edit_form, seats=[HOST], public_labels=True
)

_BEGIN_EDITING = Confirm(
    "begin_editing",
    "Begin to edit players' Momentum",
    help="For when Momentum runs wild. You can then reword it, for the rest of the game.",
)
BEGIN_EDITING: Action[Story, bool] = Action(
    "begin_editing",
    _BEGIN_EDITING.title,
    lambda story, seat: _BEGIN_EDITING if story.challenge and not story.host_edits else None,
    lambda table, seat, _: table.record(EditingBegan()),
    seats=[HOST],
)

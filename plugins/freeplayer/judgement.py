"""Between a Challenge and its Scope: who is in it, and whether the Host will hear it."""

from enum import StrEnum

from freeplayer import powers
from freeplayer.status_quo import Aim, aim_fields
from freeplayer.story import HIGHEST_SCOPE, HOST, LOWEST_SCOPE, Outcome, Story
from turntale import (
    Choice,
    Confirm,
    Event,
    Form,
    Number,
    Option,
    Seat,
    Table,
    Text,
    Words,
    YesNo,
    player,
)


class Verdict(StrEnum):
    REWORK = "rework"
    REJECT = "reject"
    CONCEDE = "concede"


class ScopeSet(Event[Story], name="scope_set", mechanic=True):
    scope: int

    def apply(self, story: Story) -> None:
        story.at_stake.scope = self.scope

    def tell(self, story: Story) -> str:
        return f"The Host accepts the Challenge, at Scope {self.scope}."


class ChallengeJoined(Event[Story], name="challenge_joined"):
    seat: Seat

    def apply(self, story: Story) -> None:
        story.at_stake.challengers.append(self.seat)

    def tell(self, story: Story) -> str:
        return f"{story.name(self.seat)} joins the Challenge."


class ChallengerLeft(Event[Story], name="challenger_left"):
    """Withdrawing before the Scope is set has a cost. Giving up afterwards has none."""

    seat: Seat
    cost: Words | None

    def apply(self, story: Story) -> None:
        story.at_stake.challengers.remove(self.seat)

    def tell(self, story: Story) -> str:
        leaving = f"{story.name(self.seat)} leaves the Challenge"
        return f"{leaving}, at a cost: {self.cost}" if self.cost else f"{leaving}."


class VerdictGiven(Event[Story], name="verdict_given", mechanic=True):
    verdict: Verdict
    why: Words | None

    def tell(self, story: Story) -> str:
        sentence = {
            Verdict.REWORK: "The Host sends the Challenge back for rework",
            Verdict.REJECT: "The Host rejects the Challenge",
            Verdict.CONCEDE: "The Host concedes the Challenge",
        }[self.verdict]
        return f"{sentence}: {self.why}" if self.why else f"{sentence}."


class ChallengeReworked(Event[Story], name="challenge_reworked"):
    goal: Words
    plan: Words

    def apply(self, story: Story) -> None:
        story.at_stake.goal, story.at_stake.plan = self.goal, self.plan

    def tell(self, story: Story) -> str:
        return f"The goal, reworked: {self.goal}.\n\n{self.plan}"


def _may_join(story: Story) -> list[Seat]:
    challenge = story.at_stake
    others = (seat for seat in story.players if seat not in challenge.challengers)
    return [seat for seat in others if not (challenge.newcomers_wait and story.is_newcomer(seat))]


def _scope(story: Story) -> Number:
    """Who may still act is help and not a fact, since the Scope does not depend on it."""
    challengers = story.at_stake.challengers
    armed = [seat for seat in challengers if story.powers and powers.ready(seat, story).options]
    may_still = {"join": _may_join(story), "spend a Power": armed}
    waiting = "".join(
        f" May still {what}: {', '.join(map(player, who))}."
        for what, who in may_still.items()
        if who
    )
    return Number(
        "scope",
        "Accept the Challenge by setting its Scope",
        LOWEST_SCOPE,
        HIGHEST_SCOPE,
        help="The Scope is how big the change is: 6 is minor, 12 significant, 18 major. More means "
        "more rounds of bids. Once it is set, nobody can join, withdraw or spend a Power."
        + waiting,
        facts=[story.goal_fact],
    )


def _join(story: Story) -> Confirm:
    return Confirm(
        "join",
        "Join the Challenge",
        help="You take up its Goal, and any Challenger may bid against the Host for it.",
        facts=[story.goal_fact],
    )


VERDICT = Form(
    "verdict",
    "Send the Challenge back, reject it or concede it",
    VerdictGiven,
    [
        Choice(
            "verdict",
            "Your verdict",
            [
                Option(Verdict.REWORK, "Rework", "The Challengers restate their Goal and Plan."),
                Option(Verdict.REJECT, "Reject", "It ends here, and nothing changes."),
                Option(Verdict.CONCEDE, "Concede", "It succeeds, with no Contest."),
            ],
        ),
        Text("why", "Why?").optional(),
    ],
    help="Ask whether it has substance and suits the genre, not whether it is likely.",
)
WITHDRAW = Text(
    "withdraw",
    "Withdraw from the Challenge: what will that cost you?",
    help="Name the cost or consequence. You are out if the Host agrees to it.",
)


def _rework(story: Story) -> Form[Aim]:
    return Form(
        "rework",
        "Rework the Challenge",
        Aim,
        aim_fields(story.at_stake.goal, story.at_stake.plan),
        help="The Host wants a clearer Goal, or a Plan that better suits the story.",
    )


async def judge(table: Table[Story], power: str | None) -> Outcome | None:
    """Return how the Challenge ended without a Contest, or None once it has a Scope.

    `power` is one that was declared with it.
    """
    story = table.state
    if power and await powers.spend(table, power):
        return Outcome.POWER
    while challengers := story.at_stake.challengers:
        reply = await table.first(
            (HOST, _scope),
            (HOST, VERDICT),
            (_may_join, _join),
            (challengers, WITHDRAW),
            *powers.offers(story),
        )
        match reply.key:
            case "scope":
                table.record(ScopeSet(scope=reply.value))
                return None
            case "verdict":
                if outcome := await _follow(table, reply.value):
                    return outcome
            case "join":
                table.record(ChallengeJoined(seat=reply.seat))
            case "withdraw":
                await _negotiate(table, reply.seat, reply.value)
            case "power":
                if await powers.spend(table, reply.value):
                    return Outcome.POWER
    return Outcome.WITHDRAWN


async def _follow(table: Table[Story], given: VerdictGiven) -> Outcome | None:
    table.record(given)
    if given.verdict is not Verdict.REWORK:
        return Outcome.REJECTED if given.verdict is Verdict.REJECT else Outcome.CONCEDED
    while challengers := table.state.at_stake.challengers:
        reply = await table.first((challengers, _rework), (challengers, WITHDRAW))
        if isinstance(reply.value, Aim):
            table.record(ChallengeReworked(goal=reply.value.goal, plan=reply.value.plan))
            break
        await _negotiate(table, reply.seat, reply.value)
    return None


async def _negotiate(table: Table[Story], seat: Seat, cost: Words) -> None:
    name = table.state.name(seat)
    proposal = YesNo(
        "accept_cost",
        f"May {name} withdraw at this cost: “{cost}”?",
        help="No keeps them in the Challenge, and they may offer something else.",
    )
    if await table.ask(HOST, proposal):
        table.record(ChallengerLeft(seat=seat, cost=cost))
    else:
        table.tell(f"The Host turns down that cost for {name}.", mechanic=True)

"""The end of a Challenge: its outcome, and the summary that becomes the new Status Quo."""

from freeplayer import season
from freeplayer.advancement import ADVANCE
from freeplayer.story import HOST, Outcome, Story
from turntale import Event, Form, Narration, Seat, Table, Text, Words

_NOTHING_CHANGED = (Outcome.REJECTED, Outcome.WITHDRAWN)
_SENTENCES = {
    Outcome.SUCCESS: "The Challenge succeeds.",
    Outcome.FAILURE: "The Challenge fails.",
    Outcome.ABANDONED: "The Challenge is abandoned.",
    Outcome.POWER: "The Challenge succeeds, by the Power.",
    Outcome.CONCEDED: "The Challenge succeeds, unopposed.",
    Outcome.REJECTED: "The Challenge is rejected.",
    Outcome.WITHDRAWN: "The Challenge is withdrawn.",
}
_WON = f"If it was a significant goal, first use “{ADVANCE.title}”."
_SUMMARIES = {
    Outcome.SUCCESS: ("The Challenge succeeds", f"Weave in the Momentum. {_WON}"),
    Outcome.FAILURE: ("The Challenge fails", "The Goal is lost, but the Momentum stays."),
    Outcome.ABANDONED: ("The Challenge is abandoned", "The Momentum stays."),
    Outcome.POWER: ("The Power succeeds", f"Make it grand, but add no side effects. {_WON}"),
    Outcome.CONCEDED: ("The Challenge is conceded", f"The Goal is met. {_WON}"),
}


class ChallengeEnded(Event[Story], name="challenge_ended"):
    outcome: Outcome

    def apply(self, story: Story) -> None:
        story.at_stake.outcome = self.outcome
        if self.outcome in _NOTHING_CHANGED:
            story.challenge = None

    def tell(self, story: Story) -> str:
        return _SENTENCES[self.outcome]


class FailureBorne(Event[Story], name="failure_borne"):
    seat: Seat
    consequence: Words

    def tell(self, story: Story) -> str:
        return f"The cost to {story.name(self.seat)}: {self.consequence}"


class ChallengeSummedUp(Event[Story], name="challenge_summed_up", mechanic=True):
    text: Words

    def apply(self, story: Story) -> None:
        story.status_quo, story.challenge = self.text, None
        story.summed_up, story.momentum = story.momentum, []

    def tell(self, story: Story) -> str:
        return "The Host's summary is the new Status Quo."


async def conclude(table: Table[Story], outcome: Outcome) -> None:
    story = table.state
    table.record(ChallengeEnded(outcome=outcome))
    if outcome in _NOTHING_CHANGED:
        return
    if outcome is Outcome.SUCCESS and story.season:
        season.advance(table, *story.at_stake.score)
    if outcome is Outcome.FAILURE and len(story.at_stake.challengers) > 1:
        await _share_failure(table)
    result, advice = _SUMMARIES[outcome]
    prompt = Narration(
        "summary",
        f"{result}. How do things stand now?",
        help=f"This becomes the new Status Quo. {advice}{season.reminder(story)}",
    )
    table.record(ChallengeSummedUp(text=await table.ask(HOST, prompt)))


async def _share_failure(table: Table[Story]) -> None:
    story = table.state
    form: Form[dict[Seat, Words | None]] = Form(
        "consequences",
        "The Challenge fails. Does that fall harder on some?",
        dict,
        [Text(seat, story.name(seat)).optional() for seat in story.at_stake.challengers],
        help="Say what it means for each, and leave out anyone it spares. Skip if all fare alike.",
    )
    consequences = await table.ask(HOST, form.optional()) or {}
    for seat, consequence in consequences.items():
        if consequence:
            table.record(FailureBorne(seat=seat, consequence=consequence))

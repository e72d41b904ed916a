"""A turn of play: from the Status Quo, through one Challenge, to the next Status Quo."""

from freeplayer import advancement, status_quo, summary
from freeplayer.contest import contests
from freeplayer.judgement import judge
from freeplayer.story import Story
from turntale import Event, Table


class ChallengeSetAside(Event[Story], name="challenge_set_aside", mechanic=True):
    def apply(self, story: Story) -> None:
        story.challenge = None

    def tell(self, story: Story) -> str:
        return "The Challenge is set aside. Any Momentum stays."


async def challenge(table: Table[Story]) -> None:
    if table.state.challenge:  # The turn before was restarted or skipped halfway.
        table.record(ChallengeSetAside())
    await advancement.begin_new_chapters(table)
    if aim := await status_quo.challenged(table):
        outcome = await judge(table, aim.power) or await contests(table)
        await summary.conclude(table, outcome)

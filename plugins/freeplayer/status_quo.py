"""The Status Quo: the Host describes it, and it holds until a player challenges it."""

from functools import partial

from freeplayer import characters, powers, season
from freeplayer.story import HOST, SEATS, Challenge, Story
from turntale import Action, Event, Form, Model, Narration, Prompt, Seat, Table, Text, Words, player


class Aim(Model):
    goal: Words
    plan: Words
    power: str | None = None


def aim_fields(goal: Words | None = None, plan: Words | None = None) -> list[Text]:
    how = "How you go about it. It must suit the genre, not be likely."
    return [
        Text("goal", "Goal", help="What you want to change: “Free the prisoners”.", prefill=goal),
        Narration("plan", "Plan", help=how, prefill=plan),
    ]


def _challenge(seat: Seat, story: Story) -> Prompt[Aim | None]:
    power = powers.ready(seat, story)
    return Form(
        "challenge",
        "Challenge the Status Quo",
        Aim,
        [*aim_fields(), power.optional()] if story.powers and power.options else aim_fields(),
        help="The Status Quo is how things stand. When you want things otherwise, challenge it. "
        "Skip if you are content: you can still challenge later.",
        meanwhile=f"Play the scene: what does {story.name(seat)} say or do?",
    ).optional()


CLOSE = Narration(
    "close",
    "End the game: tell how the story closes",
    help="There is no set length. Close the story between Challenges, when it feels complete.",
    warning="This ends the game.",
    meanwhile="You are the world: describe it, and speak for its people.",
)


def _offer(seat: Seat, story: Story) -> Prompt[object]:
    if seat == HOST:
        return CLOSE
    return characters.character_form(story) if story.is_newcomer(seat) else _challenge(seat, story)


_OFFERS = {seat: partial(_offer, seat) for seat in SEATS}


class StatusQuoDescribed(Event[Story], name="status_quo_described", mechanic=True):
    text: Words

    def apply(self, story: Story) -> None:
        story.status_quo = self.text

    def tell(self, story: Story) -> str:
        return "The Host describes the Status Quo."


class ChallengeDeclared(Event[Story], name="challenge_declared"):
    seat: Seat
    goal: Words
    plan: Words
    newcomers_wait: bool = False

    def apply(self, story: Story) -> None:
        story.challenge = Challenge(challengers=[self.seat], goal=self.goal, plan=self.plan)
        story.challenge.newcomers_wait = self.newcomers_wait
        story.challenges += 1
        story.unused_momentum = {}

    def tell(self, story: Story) -> str:
        return f"{story.name(self.seat)}'s goal: {self.goal}.\n\n{self.plan}"


class StoryClosed(Event[Story], name="story_closed", mechanic=True):
    def apply(self, story: Story) -> None:
        story.closed = True

    def tell(self, story: Story) -> str:
        return "The Host closes the story."


async def opening(table: Table[Story]) -> None:
    prompt = Narration(
        "status_quo",
        "Describe the Status Quo: how do things stand?",
        help="Set the scene, with something in it that the players will want to change, such as a "
        "town that pays a tyrant for its water." + season.reminder(table.state),
    )
    table.record(StatusQuoDescribed(text=await table.ask(HOST, prompt)))


async def challenged(table: Table[Story]) -> Aim | None:
    """Leave the table to talk. Return the Challenge that ended that, unless the story closed."""
    content: list[Seat] = []

    def restless(story: Story) -> list[Seat]:
        return [seat for seat in story.players if seat not in content]

    while True:
        reply = await table.first(
            (lambda story: restless(story) or HOST, _OFFERS),
            (content, _OFFERS),
            (lambda story: [HOST] if restless(story) else [], CLOSE),
        )
        if reply.seat == HOST:
            table.record(StoryClosed())
            return None
        if isinstance(reply.value, characters.Draft):
            characters.create(table, reply.seat, reply.value)
            continue
        if isinstance(aim := reply.value, Aim):
            goal, plan = aim.goal, aim.plan
            table.record(
                ChallengeDeclared(seat=reply.seat, goal=goal, plan=plan, newcomers_wait=True)
            )
            return aim
        if reply.seat not in content:
            content.append(reply.seat)
            table.tell(f"{player(reply.seat)} is content with the Status Quo.", mechanic=True)


def heading(story: Story, seat: Seat) -> str:
    scene = f"Scene {story.challenges + 1}"
    return f"{scene}: {season.mood(story)}" if story.season else scene


_DESCRIBE = Narration(
    "describe",
    "Describe the Status Quo afresh",
    help="When talk has moved the story on, this replaces the description on the table.",
)

DESCRIBE: Action[Story, Words] = Action(
    "describe",
    _DESCRIBE.title,
    lambda story, seat: _DESCRIBE if story.begun and not story.challenge else None,
    lambda table, seat, text: table.record(StatusQuoDescribed(text=text)),
    seats=[HOST],
)

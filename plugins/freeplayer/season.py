"""The Season: a ring that each success turns, and that sets the mood of the Host's telling."""

from freeplayer.outcomes import season_move
from freeplayer.story import Story
from turntale import Event, Number, Prompt, Refused, Table, Text, YesNo

OPTIONS: list[Prompt[object]] = [
    YesNo("season", "Play with the Season?", help="Each success moves it, and it sets the mood."),
    Text(
        "seasons",
        "The Season's markers, separated by commas",
        help="Any cycle will do: moons, tides, tempers.",
        max_length=500,
        literal=True,
    ),
    Text(
        "season_start",
        "The marker that the Season starts on",
        help="The first, unless you name another.",
        max_length=100,
        literal=True,
    ),
    Number(
        "season_steps",
        "Steps from one marker to the next",
        1,
        30,
        help="Seven is a marker and the six dots after it.",
    ),
]


class SeasonAdvanced(Event[Story], name="season_advanced", mechanic=True):
    steps: int

    def apply(self, story: Story) -> None:
        story.season_moved = (story.season_moved + self.steps) % ring_size(story)

    def tell(self, story: Story) -> str:
        steps = "1 step" if self.steps == 1 else f"{self.steps} steps"
        return f"The Season moves {steps}. The mood is {mood(story)}."


def advance(table: Table[Story], total: int, scope: int) -> None:
    """Move the Season for a success."""
    before = mood(table.state)
    table.record(SeasonAdvanced(steps=table.resolve(season_move, total=total, scope=scope)))
    if (after := mood(table.state)) != before:
        table.tell(f"The Season turns from {before} to {after}.")


def check_options(story: Story) -> None:
    """Refuse options that make no ring."""
    names = [marker.casefold() for marker in markers(story)]
    if len(names) < 2 or len(set(names)) < len(names):
        message = "The option seasons takes two or more different labels, separated by commas."
        raise Refused(message, "invalid_value")
    if story.season_start and story.season_start.casefold() not in names:
        message = f"The option season_start takes one of: {', '.join(markers(story))}."
        raise Refused(message, "invalid_value")


def entries(text: str) -> list[str]:
    """Cut a list at its commas and line ends."""
    parts = (part.strip() for part in text.replace("\n", ",").split(","))
    return [part for part in parts if part]


def markers(story: Story) -> list[str]:
    return entries(story.seasons)


def ring_size(story: Story) -> int:
    return len(markers(story)) * story.season_steps


def position(story: Story) -> int:
    """Count the steps from the ring's first marker to where the Season is."""
    names = [marker.casefold() for marker in markers(story)]
    start = names.index(story.season_start.casefold()) if story.season_start else 0
    return (start * story.season_steps + story.season_moved) % (len(names) * story.season_steps)


def mood(story: Story) -> str:
    """Name the last marker that the Season passed."""
    return markers(story)[position(story) // story.season_steps]


def reminder(story: Story) -> str:
    """Word the mood as a sentence to end the Host's help with."""
    return f" Let the mood be {mood(story)}." if story.season else ""

"""The least that makes a game of a script, for testing one feature at a time."""

from turntale import Event, Game, Phase, State
from turntale.testing import Playtest


class Notes(State):
    notes: list[str] = []


class Noted(Event[Notes], name="noted"):
    note: str

    def apply(self, state):
        state.notes.append(self.note)

    def tell(self, state):
        return f"Noted: {self.note}"


def note(table, value, **keywords):
    table.record(Noted(note=str(value)), **keywords)


def tiny(*phases, **declared):
    """Each of `phases` is a `Phase`, `Rounds`, or a script to run once."""
    return Game(
        id="tiny",
        title="Tiny",
        state=Notes,
        seats={"a": "A", "b": "B", "c": "C"},
        phases=[Phase(each) if callable(each) else each for each in phases],
        **declared,
    )


def table_for(*phases, dice="seeded", seed=0, **declared):
    return Playtest(tiny(*phases, **declared), dice=dice, seed=seed)


def open_prompts(play):
    return [(prompt.seat, prompt.key) for prompt in play.prompts]

"""Opposition patterns: the Host lets a faction's habits do the bidding."""

from freeplayer.story import HIGHEST_BID, HOST, LOWEST_BID, Pattern, Story, Tactic
from turntale import Action, Choice, Event, Form, Number, Option, Prompt, Refused, Seat, Table


class PatternSet(Event[Story], name="pattern_set", mechanic=True):
    pattern: Pattern | None

    def apply(self, story: Story) -> None:
        story.at_stake.pattern, story.at_stake.last_bids = self.pattern, None

    def tell(self, story: Story) -> str:
        if self.pattern is None:
            return "The Host takes the bidding back."
        return f"The opposition will {describe(self.pattern)}."


def describe(pattern: Pattern) -> str:
    then = {Tactic.MATCH: "match the Challenger's previous bid", Tactic.ESCALATE: "escalate by one"}
    return f"open at {pattern.start}, then {then[pattern.tactic]}"


def _pattern(tactic: str, start: int | None) -> Pattern | None:
    if tactic == "none":
        return None
    if start is None:
        message = f"A pattern needs its start too: a bid from {LOWEST_BID} to {HIGHEST_BID}."
        raise Refused(message, "invalid_value")
    return Pattern(start=start, tactic=Tactic(tactic))


_TITLE = "Let the opposition bid by a pattern"
_FIELDS: list[Prompt[object]] = [
    Choice(
        "tactic",
        "After its first bid",
        [
            Option("match", "Match", "It repeats the Challenger's previous bid."),
            Option("escalate", "Escalate", "It bids one more each time, and holds at 5."),
            Option("none", "None", "You bid for yourself again."),
        ],
    ),
    Number(
        "start",
        "Its first bid",
        LOWEST_BID,
        HIGHEST_BID,
        help="How prepared it is: 1 is caught napping, 5 is lying in wait.",
    ).optional(),
]


def _unless_bidding(story: Story, seat: Seat) -> Form[Pattern | None] | None:
    challenge = story.challenge
    if not challenge or challenge.tone or challenge.outcome:
        return None
    help = "It bids in your place for the rest of this Challenge. Only you see what it is."
    return Form("pattern", _TITLE, _pattern, _FIELDS, help=help, facts=[story.goal_fact])


def _set(table: Table[Story], seat: Seat, pattern: Pattern | None) -> None:
    table.record(PatternSet(pattern=pattern), to=HOST)


SET_PATTERN = Action("pattern", _TITLE, _unless_bidding, _set, seats=[HOST], private=True)

"""Asking the others at the table. Every request for consent has the key `agree`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from shooting_moon.sheet import Romance
from turntale import Prompt, Seat, Table, Words, YesNo, author

T = TypeVar("T")


def consent(question: str, terms: str) -> YesNo:
    """Ask for a yes or a no. `terms` says what follows from each."""
    return YesNo("agree", question, help=terms)


async def settle(
    table: Table[Romance], prompt: Prompt[T], deciders: Sequence[Seat], describe: Callable[[T], str]
) -> T:
    """Take proposals from anyone, until one has the consent of all the `deciders`."""
    while True:
        proposal = await table.first((table.state.seats, prompt))
        proposed = describe(proposal.value)
        question = f"{author(proposed, seat=proposal.seat)} proposes {proposed}. Do you agree?"
        others = [seat for seat in deciders if seat != proposal.seat]
        asked = consent(question, "After a no, anyone may propose another.")
        if await table.agree(others, asked, presumed=table.state.presumed(*others)):
            return proposal.value


async def accepted(
    table: Table[Romance],
    proposer: Seat,
    narration: Words,
    deciders: Sequence[Seat],
    asked: YesNo,
    *,
    anyone: bool = False,
    friends: Sequence[Seat] = (),
) -> bool:
    """Put a `proposal` narration to the `deciders`. It enters the story only if they accept it.

    The `friends` among them are those whose yes a table may take as given.
    """
    writer = author(narration, seat=proposer)
    prompt = consent(f"{writer} suggests: “{narration}” {asked.title}", asked.help)
    presumed = table.state.presumed(*friends)
    agreed = await table.agree(deciders, prompt, anyone=anyone, presumed=presumed)
    table.tell(narration if agreed else "The suggestion is turned down.", mechanic=not agreed)
    return agreed

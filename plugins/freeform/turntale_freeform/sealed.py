"""Sealed answers and votes. Each is a turn of its own, so that other actions stay open."""

from typing import Any

from turntale import (
    Action,
    Choice,
    Confirm,
    Event,
    Form,
    Narration,
    Option,
    Prompt,
    Refused,
    Seat,
    Table,
    Text,
    Words,
    author,
    player,
    text_id,
)
from turntale_freeform import by_place
from turntale_freeform.state import Ballot, Campaign

GROUP = "The table"
_CHOICES = 6
_QUESTION = Text("question", "What is the question?", max_length=1000)
_WAITING = "Nobody sees it until all are in. If someone is away, “Reveal the answers”."


class BallotOpened(Event[Campaign], name="ballot_opened", mechanic=True):
    ballot: Ballot

    def apply(self, campaign: Campaign) -> None:
        campaign.ballot = self.ballot
        campaign.asked_in = 0  # Whoever had the turn gets it back.


def is_open(campaign: Campaign, turn: int) -> bool:
    return campaign.ballot is not None and campaign.ballot.turn == turn


def check_none_is_open(table: Table[Campaign]) -> None:
    if is_open(table.state, table.turn):
        raise Refused("A sealed question is open. Answer it first, or reveal the answers.")


async def put(table: Table[Campaign]) -> None:
    ballot = table.state.ballot
    assert ballot is not None
    if ballot.choices:
        options = [Option(text_id(choice), choice) for choice in ballot.choices]
        old_ids = by_place.numbers(options)
        vote = Choice("vote", ballot.question, options, help=_WAITING, old_ids=old_ids)
        votes = await table.sealed(_voters, vote)
        table.tell(_tally(ballot, options, votes), mechanic=True)
    else:
        answers = await table.sealed(_voters, Narration("sealed", ballot.question, help=_WAITING))
        for answer in answers.values():
            table.tell(answer)
    table.set(table.state, "ballot", None)


def _voters(campaign: Campaign) -> list[Seat]:
    return campaign.seats if campaign.ballot and not campaign.ballot.closed else []


def _tally(ballot: Ballot, options: list[Option[str]], votes: dict[Seat, str]) -> str:
    ids = zip(options, by_place.numbers(options), strict=True)
    backers = [(each.label, [s for s in votes if votes[s] in (each.id, old)]) for each, old in ids]
    backers.sort(key=lambda each: -len(each[1]))
    counts = (f"{name}: {len(by)} ({', '.join(map(player, by))})" for name, by in backers if by)
    return f"The vote on “{ballot.question}”. {'. '.join(counts) or 'Nobody voted'}."


def _open(table: Table[Campaign], question: Words, choices: list[str]) -> None:
    check_none_is_open(table)
    ballot = Ballot(question=question, choices=choices, turn=table.turn + 1)
    table.record(BallotOpened(ballot=ballot))
    table.restart(skip=True)


def _ask(table: Table[Campaign], seat: Seat, question: Words) -> None:
    _open(table, question, [])
    table.tell(f"Everyone answers in secret: {question}")


def _call_vote(table: Table[Campaign], seat: Seat, given: dict[str, Any]) -> None:
    question, *choices = filter(None, given.values())
    if len(choices) == 1:
        raise Refused("Give a second choice, or none for yes and no.", field="choice2")
    _open(table, question, choices or ["Yes", "No"])
    table.tell(f"{author(question)} calls a vote: {question}", mechanic=True)


def _vote_form() -> Form[dict[str, Any]]:
    choices = (Text(f"choice{n}", f"Choice {n}", max_length=200) for n in range(1, _CHOICES + 1))
    fields: list[Prompt[Any]] = [_QUESTION, *(each.optional() for each in choices)]
    return Form("call_vote", "Call a vote", dict, fields, help="With no choices, it is yes or no.")


def to_reveal(campaign: Campaign) -> Confirm | None:
    if campaign.ballot is None:
        return None
    about = [("The question", campaign.ballot.question)]
    title = "Reveal the answers that are in"
    return Confirm("reveal", title, help="The rest go without.", facts=about)


def reveal(table: Table[Campaign], seat: Seat) -> None:
    assert table.state.ballot is not None
    table.tell(f"{player(seat)} stops waiting for the rest.", mechanic=True)
    table.set(table.state.ballot, "closed", True)


ACTIONS: list[Action[Campaign, Any]] = [
    Action("ask", "Ask for sealed answers", _QUESTION, _ask, group=GROUP),
    Action("vote", "Call a vote", _vote_form(), _call_vote, group=GROUP),
]

"""Asking a player about their last answer. The story has question and reply under that answer."""

from typing import Any

from turntale import (
    Action,
    Choice,
    Form,
    Model,
    Narration,
    Option,
    Prompt,
    Seat,
    Table,
    Words,
    author,
    player,
)
from turntale_cards.state import Said, Spread


class FollowUp(Model):
    question: Words
    to: Seat | None = None


def _of_others(spread: Spread, asker: Seat) -> list[Said]:
    return [each for each in spread.said if each.seat in spread.seats and each.seat != asker]


def _newest(spread: Spread, asker: Seat) -> list[Said]:
    """List the last answer by anyone else; or several, if everyone has just answered one card."""
    others = _of_others(spread, asker)
    return [each for each in others if each.seat in spread.speakers] or others[-1:]


def _facts(answers: list[Said]) -> list[tuple[str, str]]:
    facts = [("The card", answers[0].question)]
    facts += [(author(each.answer, seat=each.seat), each.answer) for each in answers]
    return [(label, value) for label, value in facts if value]


def _to_follow_up(spread: Spread, seat: Seat) -> Form[FollowUp] | None:
    """Any new answer by another player changes its facts, whomever it is put to."""
    if not (newest := _newest(spread, seat)):
        return None
    earlier = [each for each in _of_others(spread, seat) if each not in newest]
    options = [Option(each.seat, player(each.seat), each.question) for each in newest + earlier]
    to = Choice("to", "Whom do you ask?", options)
    whom = player(newest[0].seat) if len(newest) == 1 else "someone"
    fields: list[Prompt[Any]] = [Narration("question", "What do you want to know?")]
    if len(newest) > 1:
        fields.append(to)
    elif earlier:
        to.help = f"If you choose nobody, it is {whom}."
        fields.append(to.optional())
    title = f"Ask {whom} about their last answer"
    return Form("follow_up", title, FollowUp, fields, facts=_facts(newest))


async def _follow_up(table: Table[Spread], seat: Seat, asked: FollowUp) -> None:
    spread = table.state
    whom = asked.to or _newest(spread, seat)[0].seat
    said = next(each for each in spread.said if each.seat == whom)
    if is_threaded := not spread.legacy:
        table.tell(asked.question, under=said.answer)
    title = f"{author(asked.question, seat=seat)} asks: {asked.question}"
    prompt = Narration("reply", title, help="You may skip it.", facts=_facts([said]))
    reply = (await table.together([whom], prompt.optional())).get(whom)
    if reply and is_threaded:
        table.tell(reply, under=said.answer + asked.question)


FOLLOW_UP = Action("follow_up", "Ask a follow-up", _to_follow_up, _follow_up, asks=True)

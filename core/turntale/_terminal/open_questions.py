"""The prompts that are open to the people at this keyboard, and which to ask first."""

from collections.abc import Callable, Collection
from functools import partial

from msgspec.structs import replace

from turntale._client.linked import AnySession
from turntale._terminal.dialog import Dialog
from turntale._terminal.drawing.status import named
from turntale.sessions import PromptInfo, Status, requests


class OpenQuestions:
    """Holds a `Dialog` for each prompt that is open to the people here.

    `send` is given each answer, with its prompt.
    """

    def __init__(
        self, session: AnySession, send: Callable[[requests.Answer, PromptInfo], None]
    ) -> None:
        self.offers: list[PromptInfo] = []
        """What can be taken up here, as everyone may see it. What bots are awaited for is last."""
        self.chosen: Dialog | None = None
        self._session, self._send = session, send
        self._unsent: dict[str, Dialog] = {}
        """Those that closed half answered, by their first ids, in case an undo opens them again."""
        self._questions: dict[tuple[str, str, int], Dialog] = {}

    @property
    def all(self) -> list[Dialog]:
        return list(self._questions.values())

    @property
    def awaited(self) -> list[Dialog]:
        return [question for question in self.all if not question.prompt.aside]

    def question(self, offer: PromptInfo) -> Dialog | None:
        """Return the question for an offer. A bot's offer has none."""
        return self._questions.get(_place(offer))

    def update(self, status: Status, here: Collection[str], bots: Collection[str]) -> list[Dialog]:
        """Follow the table to `status`, and return the half-answered questions that it closed."""
        offers = (each for each in status.prompts if each.seat in here or each.seat in bots)
        self.offers = sorted(offers, key=lambda e: (e.seat in bots, e.aside != (e.seat in bots)))
        own = {
            prompt.id: prompt
            for seat in {offer.seat for offer in self.offers if offer.seat in here}
            for prompt in self._session.status(seat, at=status.move).prompts
            if prompt.seat == seat
        }
        before, self._questions = self._questions, {}
        for offer in self.offers:
            if prompt := own.get(offer.id):
                send = partial(self._answer, prompt)
                question = self._carried(before, prompt) or Dialog(prompt, send, prompt.seat)
                question.private = len(here) > 1 and (prompt.unseen or _is_secret(prompt, offer))
                question.seen = question.seen if question.begun else None
                self._questions[_place(offer)] = question
        if self.chosen not in self.all:
            self.chosen = None
        closed = [each for each in before.values() if each.begun or each.skipped_unsent]
        self._unsent |= {_first_id(each.prompt): each for each in closed if not each.sent}
        return closed

    def note_seen(self, move: int) -> None:
        """Take it that any answer that the next line begins was made from the table at `move`."""
        for question in self.all:
            question.seen = question.seen or move

    def forget_unsent(self) -> None:
        self._unsent.clear()

    def current(self) -> Dialog | None:
        """Return the question to put now, or None if the table must first say who goes next."""
        # Whoever has begun an action means to see it through.
        # An unseen question is here only while its seat is looking.
        awaited = [e for e in self.awaited if e.prompt.action or e.prompt.unseen] or self.awaited
        # Sealed answers and votes are wanted from everyone, so their order is no one's concern.
        # Nor is it who presses a button that they all have.
        in_any_order = all(each.secret or each.prompt.takes == "yes_or_no" for each in awaited)
        in_any_order = in_any_order or is_one_button([each.prompt for each in awaited])
        if self.chosen is None and awaited and (len(awaited) == 1 or in_any_order):
            # In an open scene the story comes first, and the question only when it is taken up.
            return None if awaited[0].prompt.meanwhile else awaited[0]
        return self.chosen

    def _carried(
        self, before: dict[tuple[str, str, int], Dialog], prompt: PromptInfo
    ) -> Dialog | None:
        """Keep what was typed for a prompt that is still open, though an action has changed it."""
        reopened = self._unsent.pop(_first_id(prompt), None)
        question = reopened or before.get(_place(prompt))
        if question is None or question.sent or _first_id(question.prompt) != _first_id(prompt):
            return None
        before.pop(_place(prompt), None)
        if [each.key for each in question.prompt.fields] != [each.key for each in prompt.fields]:
            question.place = 0
        question.prompt, question.send = prompt, partial(self._answer, prompt)
        return question

    def _answer(self, prompt: PromptInfo, value: object) -> None:
        seen = self._questions[_place(prompt)].seen
        answer = requests.Answer(as_=prompt.seat, value=value, prompt=prompt.id, expect=seen)
        self._send(answer, prompt)


def is_one_button(prompts: Collection[PromptInfo]) -> bool:
    """Say whether the prompts are all the same button, offered to one seat or to several."""
    distinct = {(each.widget, each.key, each.title) for each in prompts}
    return len(distinct) == 1 and distinct.pop()[0] == "button"


def _place(prompt: PromptInfo) -> tuple[str, str, int]:
    return prompt.seat, prompt.key, prompt.action


def _first_id(prompt: PromptInfo) -> str:
    return prompt.first_id or prompt.id


def _is_secret(own: PromptInfo, public: PromptInfo) -> bool:
    """Say whether a seat's own prompt shows more than others may see. An open answer is public."""
    return _without_prefills(own) != _without_prefills(public) or (
        bool(own.secret) and own != public
    )


def _without_prefills(prompt: PromptInfo) -> PromptInfo:
    fields = list(map(_without_prefills, prompt.fields))
    return replace(prompt, prefill=None, prefill_id="", fields=fields)


def described(
    status: Status, offer: PromptInfo, bots: Collection[str] = (), known: str = ""
) -> str:
    """Say who may do what, in a line; or if its title is `known`, just who."""
    who = named(status, offer.seat)[0] + "'s stand-in" * (offer.seat in bots)
    if known and offer.title == known:
        return who
    may = " may" * (offer.aside or bool(offer.meanwhile))
    return f"{who}{may}: {offer.title or 'a private question'}"

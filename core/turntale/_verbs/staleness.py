"""What a player saw is what they act on.

A request can `expect` the move that its player was looking at. It is then refused if what it is
about has changed since, and the refusal says what did. Any other change is let pass.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from textwrap import shorten
from typing import Annotated, Any, TypeAlias

from turntale._basics.errors import Refused, some
from turntale._engine.match import Match
from turntale._engine.records import Move, move_of
from turntale._game.actions import Action
from turntale._game.asking import Question
from turntale._game.blame import guarded
from turntale._game.prompts.base import Prompt, Verbatim
from turntale._game.prompts.choices import Confirm
from turntale._game.prompts.form import Form
from turntale._history.state import SessionState
from turntale._present.log import LogReader
from turntale._verbs.draft import Draft
from turntale._verbs.fields import option

Seen: TypeAlias = Annotated[
    int | None, option("MOVE", "Refuse if what it is about has changed since this move.")
]

_LONGEST_QUOTATION = 160


def stale(what_changed: str, can_repeat: bool = True) -> Refused:
    advice = "Look, and send yours again if you still mean it." if can_repeat else "Look again."
    return Refused(f"{what_changed} {advice}", "log_moved")


def check_could_see(draft: Draft, move: int) -> None:
    state = draft.state
    if not max(state.settings.seated_at[draft.move.seat or ""], 1) <= move <= state.last.move:
        raise stale(f"You cannot have seen the table at move {move}.")


def state_seen(draft: Draft, expect: int | None) -> SessionState | None:
    """Return the session as the move's player saw it, unless that is how it still is."""
    now = draft.state
    if expect is None or expect == now.last.move:
        return None
    check_could_see(draft, expect)
    return now.earlier(expect)


def match_seen(then: SessionState) -> Match:
    if not isinstance(then.match, Match):
        raise stale("The table could not be played when you looked.")
    return then.match


def reworded_since(state: SessionState, texts: Sequence[str], move: int) -> bool:
    """Say whether any of some texts has been amended or struck since a move."""
    amended = (move_of(each.id) for each in state.history.texts(texts) if each.amends)
    struck = (state.settings.struck_at.get(each, 0) for each in texts)
    return max((*amended, *struck), default=0) > move


def check_action(
    draft: Draft, action: Action[Any, Any], prompt: Prompt[Any], value: object, expect: int | None
) -> None:
    """An action is about its prompt. One that only asks for a confirmation is about the turn."""
    if (then := state_seen(draft, expect)) is None:
        return
    seen, now, seat = match_seen(then), draft.match(), draft.move.seat or ""
    game = now.rules.book.game.id
    was = seen.turn and guarded(game, seen.offer, seen.rules.book.actions[action.id], seat)
    if not (was and seen.turn and now.turn):
        raise stale(f"“{prompt.title}” was not open to you when you looked.")
    _check_prompt(draft, was, prompt, value)
    if seen.turn.serial == now.turn.serial:
        return
    if isinstance(guarded(game, Action._offer, action, now.state, seat), Confirm):
        raise stale("Play has moved on to another turn meanwhile.")


def check_answer(draft: Draft, question: Question, value: object, expect: int | None) -> None:
    if move_of(question.id) > (expect or draft.move.move) and (then := state_seen(draft, expect)):
        was = (each for each in match_seen(then).questions if each.first_id == question.first_id)
        if (asked := next(was, None)) is None:
            raise asked_since(question)
        _check_prompt(draft, asked.prompt, question.prompt, value)


def asked_since(question: Question) -> Refused:
    return stale(f"The question is a new one: “{question.prompt.title}”.")


def id_now(draft: Draft, prompt: str) -> str:
    """Follow a prompt's id to the one that a change has given it. If it has closed, say how."""
    history, last, seat = draft.state.history, draft.state.last, draft.move.seat
    opened = min(move_of(prompt), last.move)
    known = (each for each in history.move(opened).open if each.seat == seat or not each.unseen)
    was = [each for each in known if each.id == prompt]
    if not was:
        raise Refused("No such question has been asked.", "stale_prompt")

    def id_after(move: Move) -> str | None:
        return next((each.id for each in move.open if each.first_id == was[0].first_id), None)

    if renewed := id_after(last):
        return renewed
    log = LogReader(history, last.move, opened, seat, False)
    how = next(entry.text for move, entry in log if not id_after(move))
    raise Refused(f"That question has closed. {_shortened(how)}", "stale_prompt")


def _check_prompt(draft: Draft, then: Prompt[Any], now: Prompt[Any], value: object) -> None:
    """A prompt is about its title, its facts and its warning, and about what is chosen from it."""

    def quoted(text: str) -> str:
        return f"“{_shortened(*draft.fill([text]))}”"

    if then.title != now.title:
        raise stale(f"That was {quoted(then.title)}, and is now {quoted(now.title)}.")
    if [*then.facts] != [*now.facts]:
        new = [f"{fact[0]}: {quoted(fact[1])}" for fact in now.facts if fact not in then.facts]
        shows = f" It now shows this. {'; '.join(new)}." if new else ""
        raise stale(f"Another move has changed what that is about.{shows}")
    if now.warning and now.warning != then.warning:
        raise stale(f"That has changed meanwhile. {now.warning}")
    game, sink = draft.state.settings.opening.game, _Unstored(draft.fill)
    meant, chosen = (guarded(game, _chosen, each, value, sink) for each in (then, now))
    offered = {(option.id, option.label) for _, option in _options(now)}
    if gone := [quoted(label) for id_, label in meant if (id_, label) not in offered]:
        raise stale(f"{some(gone)} has been removed or changed meanwhile.", can_repeat=False)
    if meant and chosen and meant != chosen:
        instead = some(quoted(label) for _, label in chosen)
        raise stale(f"The list has changed meanwhile, so that would choose {instead}.")


class _Unstored(Verbatim):
    """Reads an answer by the labels that its player sees, and stores none of its texts."""

    def __init__(self, fill: Callable[[Sequence[str]], list[str]]) -> None:
        self._fill = fill

    def fill(self, labels: Sequence[str]) -> list[str]:
        return self._fill(labels)


def _options(prompt: Prompt[Any]) -> Iterator[tuple[str, Any]]:
    for field in prompt.fields if isinstance(prompt, Form) else [prompt]:
        yield from ((field.key, option) for option in getattr(field, "options", ()))


def _chosen(prompt: Prompt[Any], value: object, sink: _Unstored) -> list[tuple[str, str]]:
    """List the ids and labels of the options that an answer chooses, if it fits the prompt."""
    given: dict[str, Any] = {}
    with suppress(Refused):
        stored = prompt._read(value, sink)
        given = (stored or {}) if isinstance(prompt, Form) else {prompt.key: stored}
    ids = {key: each if isinstance(each, list) else [each] for key, each in given.items()}
    return [(each.id, each.label) for key, each in _options(prompt) if each.id in ids.get(key, ())]


def _shortened(text: str) -> str:
    return shorten(text, _LONGEST_QUOTATION, placeholder="…")

"""When time limits run out. The time is passed in: only the making of a move reads a clock."""

from collections.abc import Iterable

from msgspec.structs import replace

from turntale._engine.records import Deadline, Open


def nearest(prompts: Iterable[Open]) -> Deadline | None:
    deadlines = [each.deadline for each in prompts if each.deadline]
    return min(deadlines, key=lambda each: each.due, default=None)


def granted_afresh(prompts: Iterable[Open], now: int) -> list[Open]:
    return [_due(each, now + each.deadline.seconds) if each.deadline else each for each in prompts]


def after_jump(before: list[Open], prompts: list[Open], now: int) -> list[Open]:
    """Grant a limit afresh if an undo or a redo has reopened any of its prompts."""
    reopened = {each.deadline.name for each in prompts if each.deadline and each not in before}
    return [
        afresh if each.deadline and each.deadline.name in reopened else each
        for each, afresh in zip(prompts, granted_afresh(prompts, now), strict=True)
    ]


def postponed(prompts: Iterable[Open], seconds: int) -> list[Open]:
    return [_due(each, each.deadline.due + seconds) if each.deadline else each for each in prompts]


def _due(prompt: Open, due: int) -> Open:
    assert prompt.deadline is not None
    return replace(prompt, deadline=replace(prompt.deadline, due=due))

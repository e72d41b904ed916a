"""What front ends need in order to put a prompt, given only its `PromptInfo`."""

from typing import Any

from turntale._basics import limits
from turntale._game.prompts.base import Prompt, PromptInfo, Verbatim
from turntale._game.prompts.choices import Choice, Confirm, Several, YesNo
from turntale._game.prompts.labels import spelt
from turntale._game.prompts.numbers import Number, whole
from turntale._game.prompts.text import Text
from turntale._game.words import SAID_ALOUD, checked

__all__ = ["SAID_ALOUD", "checked", "described", "read_typed", "spelt", "whole"]


def described(prompt: Prompt[Any]) -> PromptInfo:
    """Describe a question of a front end's own, so that it is asked as a game's would be."""
    return prompt._info()


def read_typed(info: PromptInfo, typed: str) -> object:
    """Return the answer that `typed` means, or refuse it, without asking the session.

    What only the session can judge, such as a move on a board, is returned as it was typed.
    """
    reader = _reader_for(info)
    return typed if reader is None else reader._read(typed, Verbatim())


def _reader_for(info: PromptInfo) -> Prompt[Any] | None:
    """Make a prompt that accepts just what the widget can hold. It has no title to quote."""
    options = {option.id: option for option in info.options}.values()
    least, most = info.min or 0, info.max
    match info.widget, info.takes:
        case "text", "words" | "narration":
            return Text(info.key, "", max_length=most or limits.TEXT, max_words=info.max_words)
        case "text", "number":
            return Number(info.key, "", least, most or 0)
        case "choice", "yes_or_no":
            return YesNo(info.key, "")
        case "choice", _:
            return Choice(info.key, "", options)
        case "several", _:
            return Several(info.key, "", options, least, most)
        case "button", _:
            return Confirm(info.key, "")
        case _:
            return None

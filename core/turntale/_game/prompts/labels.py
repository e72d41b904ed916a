"""An answer as a person would say it: by titles and labels, not by keys and ids."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from turntale._game.prompts.base import ALOUD, Option, Prompt
from turntale._game.prompts.form import Form

Labels: TypeAlias = list[tuple[str, str]]
"""Each field's title, with what it was given. An answer that is no form has no title."""


def labels_of(prompt: Prompt[Any], stored: Any) -> Labels:
    """Put a stored answer in words, leaving out whatever was skipped."""
    if stored is None:
        return []
    if not (isinstance(stored, dict) and isinstance(prompt, Form)):
        return [("", spelt(getattr(prompt, "options", ()), stored))]
    given = [(field, stored.get(field.key)) for field in prompt.fields]
    return [(str(f.title), spelt(getattr(f, "options", ()), v)) for f, v in given if v is not None]


def spelt(options: Iterable[Option[str]], value: object) -> str:
    """Put one field's answer in words, with the labels of `options` in place of their ids."""
    if isinstance(value, list):
        return ", ".join(spelt(options, each) for each in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value == ALOUD:
        return "said aloud"
    if isinstance(value, dict) and value.keys() >= {"id", "description"}:  # It is a picture.
        return str(value["description"])
    if isinstance(value, dict) and isinstance(value.get("picture"), bytes):  # It is not yet sent.
        return str(value["text"])
    if isinstance(value, dict):  # It is one of `Parts`.
        return " ".join(spelt((), each) for each in value.values() if each is not None)
    for option in options:
        if option.id == value:
            return str(option.label)
    return str(value)

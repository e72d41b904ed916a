"""Reading one field as it is typed, so that a slip is caught at once and not at a form's end."""

from turntale._cli.drawing.prompts import wanted
from turntale._rules import limits
from turntale._rules.errors import brief, some
from turntale._rules.matching import loose
from turntale._rules.prompts.base import Prompt, Verbatim
from turntale._rules.prompts.choices import Choice, Confirm, Several, YesNo
from turntale._rules.prompts.numbers import Number
from turntale._rules.words import checked
from turntale.sessions import ALOUD, PromptInfo, Refused


def value_of(field: PromptInfo, typed: str) -> object:
    """Return the answer that `typed` means, or refuse it. The rules still have the last word."""
    if field.kind in ("text", "narration"):
        numbered = {str(place): idea for place, idea in enumerate(field.suggestions, 1)}
        return checked(numbered.get(typed, typed), field.max or limits.TEXT, field.max_words)
    if (twin := _twin(field)) is None:
        return typed
    try:
        return twin._read(typed, Verbatim())
    except Refused as refusal:
        if field.kind == "choice" and (found := _by_any_word(field, typed)):
            return found
        if refusal.code != "invalid_value":
            raise
        raise Refused(f"{brief(typed)} will not do. Type {wanted(field)}.", refusal.code) from None


def _by_any_word(field: PromptInfo, typed: str) -> str | None:
    """Find "a dented accordion" by "accord", since that is the word that a person remembers."""
    fits = {
        f"{place} ({option.label})": option.id
        for place, option in enumerate(field.options, 1)
        if not typed.isdecimal() and f" {loose(typed)}" in f" {loose(option.label)}"
    }
    if len(fits) > 1:
        raise Refused(f"{brief(typed)} could mean any of: {some(fits)}.", "ambiguous")
    return next(iter(fits.values()), None)


def spelt(field: PromptInfo, value: object) -> str:
    """Say a value as a person would."""
    if isinstance(value, list):
        return ", ".join(spelt(field, each) for each in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value == ALOUD:
        return "said aloud"
    return next((option.label for option in field.options if option.id == value), str(value))


def _twin(field: PromptInfo) -> Prompt[object] | None:
    """Rebuild a prompt from its description, so that play reads answers just as the rules do."""
    key, title, least, most = field.key, field.title, field.min or 0, field.max or 0
    twins: dict[str, Prompt[object]] = {
        "number": Number(key, title, least, most),
        "yes_no": YesNo(key, title),
        "confirm": Confirm(key, title),
        "choice": Choice(key, title, field.options),
        "several": Several(key, title, field.options, least, most),
    }
    return twins.get(field.kind)

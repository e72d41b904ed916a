"""Reading one field as it is typed, so that a slip is caught at once and not at a form's end."""

from turntale._basics import limits
from turntale._basics.errors import brief, some
from turntale._basics.matching import find, loose
from turntale._game.prompts.choices import YES_OR_NO, groups_of, split
from turntale._game.prompts.numbers import whole
from turntale._game.words import checked
from turntale._terminal.drawing.prompts import wanted
from turntale.sessions import PromptInfo, Refused

_SHORTEST_SENTENCE, _SHORTEST_UNSPACED_SENTENCE = 4, 20


def value_of(field: PromptInfo, typed: str) -> object:
    """Return the answer that `typed` means, or refuse it. The rules still have the last word."""
    try:
        value = _read(field, typed)
    except Refused as refusal:
        if not refusal.candidates:
            raise
        places = enumerate(field.options, 1)  # The list shows numbers, not ids.
        fits = (f"{n} ({each.label})" for n, each in places if each.id in refusal.candidates)
        raise Refused(f"{brief(typed)} could mean any of: {some(fits)}.", refusal.code) from None
    if value is None:
        raise Refused(f"{brief(typed)} will not do. Type {wanted(field)}.", "invalid_value")
    return value


def is_sentence(menu: PromptInfo, typed: str) -> bool:
    """Say whether what was typed at a menu is prose, and no attempt to name its options."""
    shortest = 2 if typed.endswith((".", "!", "?")) else _SHORTEST_SENTENCE
    if len(typed.split()) < shortest and len(typed) < _SHORTEST_UNSPACED_SENTENCE:
        return False
    is_list = not any(each.isalpha() for each in typed) or typed.startswith("[")
    try:
        return not is_list and _read(menu, typed) is None
    except Refused:  # Its words fit several options.
        return menu.kind == "several" and typed.endswith((".", "!", "?"))


def is_short_answer(field: PromptInfo, typed: str) -> bool:
    """Say whether a few words that are no sentence would answer a field, or nearly."""
    if not typed or len(typed.split()) >= _SHORTEST_SENTENCE or typed.endswith((".", "!", "?")):
        return False
    try:
        return _read(field, typed) is not None
    except Refused:  # They fit several options.
        return True


def _read(field: PromptInfo, typed: str) -> object:
    names = {option.id: [option.label] for option in field.options}
    bounds = range(field.min or 0, (field.max or 0) + 1)
    match field.kind:
        case "text" | "narration":
            text = dict[object, str](enumerate(field.suggestions, 1)).get(whole(typed), typed)
            return checked(text, field.max or limits.TEXT, field.max_words)
        case "number":
            return number if isinstance(number := whole(typed), int) and number in bounds else None
        case "yes_no":
            return YES_OR_NO.get(loose(typed))
        case "confirm":
            return not typed or YES_OR_NO.get(loose(typed)) or None
        case "choice":
            return find(typed, names, partly=True, groups=groups_of(field.options))
        case "several" if isinstance(parts := split(typed, names), list):
            picked = [find(str(part), names, partly=True) for part in parts]
            fits = len(picked) == len({*picked} - {None}) and len(picked) in bounds
            return picked if fits else None
    return typed

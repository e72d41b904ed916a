"""Checking one field as it is typed, so that a slip is caught at once and not at a form's end."""

from turntale._client.basics import brief, some
from turntale._client.prompts import read_typed, whole
from turntale._terminal.paths import picture_in
from turntale.sessions import PromptInfo, Refused

_SHORTEST_SENTENCE, _SHORTEST_UNSPACED_SENTENCE = 4, 20


def value_of(field: PromptInfo, typed: str) -> object:
    """Return the answer that `typed` means, or refuse it. The rules still have the last word."""
    if field.widget == "picture":
        picture, text = picture_in(typed)
        if picture and not text:
            raise Refused("After the file, say what the picture shows.", "invalid_value")
        return {"text": text, "picture": picture} if picture else text
    if field.is_written:
        ideas = dict[object, str](enumerate(field.suggestions, 1))
        return read_typed(field, ideas.get(whole(typed), typed))
    try:
        return read_typed(field, typed)
    except Refused as refusal:
        message = refusal.message
        if refusal.candidates:
            places = enumerate(field.options, 1)  # The list shows numbers, not ids.
            fits = (f"{n} ({each.label})" for n, each in places if each.id in refusal.candidates)
            message = f"{brief(typed)} could mean any of: {some(fits)}."
        elif _is_no_answer(refusal):
            message = f"{brief(typed)} will not do. Type {field.hint}."
        raise Refused(message, refusal.code) from None


def is_sentence(menu: PromptInfo, typed: str) -> bool:
    """Say whether what was typed at a menu is prose, and no attempt to name its options."""
    has_stop = typed.endswith((".", "!", "?"))
    shortest = 2 if has_stop else _SHORTEST_SENTENCE
    if len(typed.split()) < shortest and len(typed) < _SHORTEST_UNSPACED_SENTENCE:
        return False
    if not any(each.isalpha() for each in typed) or typed.startswith("["):
        return False  # It is a list.
    try:
        read_typed(menu, typed)
    except Refused as refusal:
        # Several choices are read word by word, and a sentence's small words fit many options.
        return _is_no_answer(refusal) or (menu.widget == "several" and has_stop)
    return False


def is_short_answer(field: PromptInfo, typed: str) -> bool:
    """Say whether `typed` is a few words that answer a field, or fit several of its options."""
    if not typed or len(typed.split()) >= _SHORTEST_SENTENCE or typed.endswith((".", "!", "?")):
        return False
    try:
        read_typed(field, typed)
    except Refused as refusal:
        return not _is_no_answer(refusal)
    return True


def _is_no_answer(refusal: Refused) -> bool:
    """Tell what fits nothing from what is ambiguous or too long."""
    return refusal.code == "invalid_value"

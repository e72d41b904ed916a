"""Reading what a form posted. The names of its inputs say what shape the answer has, and whether
the answer is any good is for the session to say."""

import re
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256

import msgspec

from turntale import Document, Option
from turntale._client.basics import bounded, brief, fitted, is_blank, loose, normalised
from turntale._client.writing import forced_answer
from turntale.sessions import ALOUD, PromptInfo, Refused

MOST_INPUTS = 2000
_ANSWER = re.compile(r"(?:value|field\.(?P<field>.+?))(?P<many>\[\])?")
_decode_marks = msgspec.json.Decoder(list[dict[str, object]]).decode


class Posted:
    """The inputs of a form, or of a query."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.files: dict[str, Document] = {}
        self._inputs: dict[str, list[str]] = {}
        for name, value in pairs:
            self._inputs.setdefault(name, []).append(value.replace("\r\n", "\n"))

    def __contains__(self, name: str) -> bool:
        return name in self._inputs

    def copy(self) -> "Posted":
        twin = Posted((name, value) for name, values in self._inputs.items() for value in values)
        twin.files = self.files
        return twin

    def picture(self, name: str) -> bytes | None:
        return fitted(self.files[name].data) if name in self.files else None

    def all(self, name: str) -> list[str]:
        return self._inputs.get(name, [])

    def text(self, name: str, default: str = "") -> str:
        return self._inputs.get(name, [default])[-1]

    def put(self, name: str, *texts: str) -> None:
        self._inputs[name] = list(texts)

    def number(self, name: str) -> int | None:
        typed = normalised(bounded(self.text(name))).strip()
        if typed and not re.fullmatch(r"[0-9]{1,9}", typed):
            raise Refused(f"{name} takes a whole number, not {brief(typed)}.", "invalid_value")
        return int(typed) if typed else None

    def answer(self) -> object:
        """Return the answer to a prompt: `value`, or for a form, each `field.KEY`."""
        if "warning" in self and "sure" not in self:
            raise Refused(f"{self.text('warning')} Tick the box if you mean it.", "not_confirmed")
        fields = self.fields()
        if self.text("skip") == "rest" and any(fields.values()):
            return fields
        if "skip" in self and self.text("skip") != "rest" and self.typed():
            message = "Skipping would drop what you have written. Send it, or clear it first."
            raise Refused(message, "invalid_value")
        if "skip" in self:
            return None
        return fields.pop("") if "" in fields else fields or ""

    def fields(self) -> dict[str, object]:
        spoken = self.text("aloud").split()
        fields: dict[str, object] = {}
        for name, values in self._inputs.items():
            if found := _ANSWER.fullmatch(name):
                given = [each for each in values if each] or "" if found["many"] else values[-1]
                # What was typed is kept, even if the player then says that it was spoken.
                is_aloud = name in spoken and is_blank(values[-1])
                fields[found["field"] or ""] = ALOUD if is_aloud else self._drawn(name) or given
        return fields

    def answer_texts(self) -> list[str]:
        return [values[-1] for name, values in self._inputs.items() if _ANSWER.fullmatch(name)]

    def _drawn(self, name: str) -> dict[str, object]:
        """Return a description together with its picture or its marks, if it has any."""
        picture, text = self.picture(f"file.{name}"), self.text(name)
        # A reload keeps the words and drops the file. They go alone only if that is meant.
        if picture or (self.text(f"alone.{name}") == "no" and not is_blank(text)):
            return {"text": text, "picture": picture or b""}
        try:
            marks = _decode_marks(self.text(f"marks.{name}") or "[]")
        except (msgspec.DecodeError, RecursionError):
            raise Refused("The sketch cannot be read. Reload the page.", "malformed") from None
        pin: dict[str, object] = {key: self.text(f"{key}.{name}") for key in ("at", "label")}
        marks += [pin] * any(pin.values())
        strokes, pins = ([each for each in marks if key in each] for key in ("points", "at"))
        return {"text": text, "strokes": strokes, "pins": pins} if marks else {}

    def prose_boxes(self) -> list[str]:
        """Name, once each, the inputs that the form lists in `written`."""
        names = dict.fromkeys(self.text("written", "value").split())
        return [name for name in names if name in self]

    def typed(self) -> list[str]:
        """List what was written."""
        names = dict.fromkeys(["text", *self.prose_boxes()])
        return [text for name in names for text in self.all(name) if not is_blank(text)]

    def request_id(self, *whose: object) -> str:
        """Return an id that is the same for a double tap, and for nothing else.

        It is stored with the move. The form's random `once` is not, so nothing can be worked out
        from the id: neither a text that has since been struck, nor who made a nameless move.
        """
        if not self.text("once"):
            raise Refused("The form is incomplete. Reload the page.", "malformed")
        return request_id(self._inputs, *whose)


def spoken_in(prompt: PromptInfo) -> str:
    """Name the inputs that a prompt's "said aloud" button stands in for."""
    if prompt.can_be_spoken:
        return "value"
    narrated = [field for field in prompt.fields if field.can_be_spoken]
    needed = [field for field in narrated if not field.optional] or narrated
    return " ".join(f"field.{field.key}" for field in needed)


def _by_input(prompt: PromptInfo) -> dict[str, PromptInfo]:
    """Return a form's fields, or a prompt by itself, under the names of their inputs."""
    return {f"field.{field.key}": field for field in prompt.fields} or {"value": prompt}


def narrated_in(prompt: PromptInfo) -> list[str]:
    fields = _by_input(prompt).items()
    return [name for name, each in fields if (each.widget, each.takes) == ("text", "narration")]


def written_in(prompt: PromptInfo) -> str:
    """Name the inputs of a prompt that take a player's own words."""
    fields = _by_input(prompt)
    return " ".join(name for name, field in fields.items() if field.is_written)


def as_posted(values: Mapping[str, object]) -> Posted:
    """Spell the values of some inputs, by name, as their form would post them."""
    pairs = []
    for name, value in values.items():
        if isinstance(value, list):
            pairs += [(f"{name}[]", str(each)) for each in value]
        elif isinstance(value, bool):
            pairs.append((name, "yes" if value else "no"))
        elif value is not None:
            pairs.append((name, str(value)))
    return Posted(pairs)


def prefilled(prompt: PromptInfo) -> Posted:
    """Return what a prompt's inputs start with: an earlier answer, or the only one possible."""
    fields = _by_input(prompt)
    return as_posted(
        {name: forced_answer(f) if f.prefill is None else f.prefill for name, f in fields.items()}
    )


def in_groups(options: Iterable[Option[str]]) -> list[tuple[str, list[Option[str]]]]:
    groups: dict[str, list[Option[str]]] = {}
    for option in options:
        groups.setdefault(option.group, []).append(option)
    return list(groups.items())


def has_twins(options: Sequence[Option[str]]) -> bool:
    """Say whether two options could be told apart only by their groups."""
    return len({loose(each.label) for each in options}) < len(options)


def request_id(*content: object) -> str:
    return "web-" + sha256(msgspec.json.encode(content)).hexdigest()[:32]

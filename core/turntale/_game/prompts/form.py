"""Several prompts answered in one move."""

import json
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, TypeVar

from turntale._basics import limits
from turntale._basics.errors import Misuse, Refused, brief, some
from turntale._basics.matching import bounded, find, is_called
from turntale._basics.splitting import at_colon
from turntale._game.prompts.base import ALOUD, Option, Prompt, PromptInfo, TextSink, Widget
from turntale._game.prompts.pictures import Photo, Sketch
from turntale._game.prompts.text import Narration

T = TypeVar("T")
PICTURE = "--picture"
"""The key of a picture that is given beside a form's fields, for its first `Photo`."""


class Form(Prompt[T]):
    """Several `fields` at once. Their answers go to `into`, usually a `Model`, by their keys.

    `split` lets a player type it all on one line. It is given what was typed for the first field,
    and returns the fields that this holds. It is passed over if any of the others is given too.
    `prefix` is the key of a `Choice`, which that line can answer by beginning as in `Vex: `.
    """

    into: Callable[..., T]
    fields: Sequence[Prompt[Any]]
    split: Callable[[str], Mapping[str, object]] | None = None
    prefix: str = ""

    _kind: ClassVar[str] = "form"
    _widget: ClassVar[Widget] = "form"

    def __post_init__(self) -> None:
        if len({field.key for field in self.fields}) < len(self.fields):
            raise Misuse(f"two fields of {self.key!r} have the same key")
        if any(isinstance(field, Form) for field in self.fields):
            raise Misuse(f"the form {self.key!r} holds another form")

    def _parse(self, raw: object, sink: TextSink) -> dict[str, Any]:
        given = self._given(raw, sink)
        missing = [f.key for f in self.fields if not f._optional and given.get(f.key) is None]
        if missing:
            message = f"“{self.title}” still needs: {some(missing)}."
            raise Refused(message, "invalid_value", field=missing[0])
        return {field.key: self._read_field(field, given, sink) for field in self.fields}

    def _given(self, raw: object, sink: TextSink) -> dict[str, object]:
        """Return each field's raw answer, with the first field's line taken apart."""
        given, by_key = self._by_key(self._as_mapping(raw)), {f.key: f for f in self.fields}
        first = next(iter(by_key), "")
        if (picture := given.pop(PICTURE, None)) is not None:
            if (key := next((f.key for f in self.fields if isinstance(f, Photo)), None)) is None:
                raise Refused(f"“{self.title}” takes no picture.", "invalid_value")
            given[key] = {"text": given.get(key) or "", "picture": picture}

        def is_free(key: str) -> bool:
            return key == first or (key in by_key and given.get(key) in (None, ""))

        if isinstance(line := given.get(first), str) and is_free(self.prefix):
            name, rest = at_colon(line) or ("", "")
            if rest and (id_ := _called(name, getattr(by_key[self.prefix], "options", ()), sink)):
                given |= {self.prefix: id_, first: rest}
        if isinstance(line := given.get(first), str) and self.split:
            parts = self.split(bounded(line))
            given |= parts if all(map(is_free, parts)) else {}
        return given

    def _as_mapping(self, raw: object) -> Mapping[str, object]:
        if isinstance(raw, Mapping):
            return self._for_its_picture(raw)
        if isinstance(raw, str) and raw.lstrip().startswith("{"):
            try:
                return self._for_its_picture(dict(json.loads(raw)))
            except (ValueError, RecursionError) as error:
                raise Refused(f"The form is not valid JSON: {error}.", "malformed") from None
        required = [field for field in self.fields if not field._optional] or self.fields
        if len(required) == 1 or self.split:
            return {required[0].key: raw}
        raise self._misfit(raw, f"the fields {some(field.key for field in self.fields)}")

    def _for_its_picture(self, raw: Mapping[str, object]) -> Mapping[str, object]:
        """Take what would answer a `Photo` or a `Sketch` by itself as the answer to that field."""
        keys = [each.key for each in self.fields]
        drawn = [each.key for each in self.fields if isinstance(each, Photo | Sketch)]
        has_file = isinstance(raw.get("picture"), bytes)
        if has_file and not drawn:
            raise Refused(f"“{self.title}” takes no picture.", "invalid_value")
        is_whole = raw and raw.keys() <= {"text", "picture", "strokes", "pins"}.difference(keys)
        return {drawn[0]: raw} if drawn and (has_file or is_whole) else raw

    def _by_key(self, raw: Mapping[str, object]) -> dict[str, object]:
        given: dict[str, object] = {}
        names = {field.key: (field.title,) for field in self.fields}
        for name, value in raw.items():
            if {name: value} == ALOUD and name not in names:
                spoken = (f.key for f in self.fields if isinstance(f, Narration) and f.aloud)
                given = dict.fromkeys(spoken, ALOUD) | given
            elif name == PICTURE:
                given[name] = value
            elif key := find(str(name), names):
                given[key] = value
            else:
                message = f"“{self.title}” has no field {brief(name)}. It has: {some(names)}."
                raise Refused(message, "invalid_value")
        return given

    def _read_field(self, field: Prompt[Any], given: dict[str, object], sink: TextSink) -> Any:
        raw = given.get(field.key)
        try:
            return field._read(None if raw == "" and field._optional else raw, sink)
        except Refused as refusal:
            refusal.field = field.key
            raise

    def _value(self, stored: Any) -> T:
        if not isinstance(stored, dict):
            raise self._misfit(stored, "a form")
        answers = {field.key: field._load(stored.get(field.key)) for field in self.fields}
        try:
            return self.into(**answers)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise  # From within `into`, whose line says more.
            keys = some(answers)
            raise Misuse(f"`into` of the form {self.key!r} must take its keys: {keys}") from error

    def _invent(self, random: Random) -> dict[str, object]:
        return {field.key: field._sample(random) for field in self.fields}

    def _possible(self) -> bool:
        return all(field._answerable() for field in self.fields)

    def _hint(self) -> str:
        return "a form"

    def _example(self) -> str:
        return ""

    def _describe(self, info: PromptInfo) -> None:
        info.fields = [field._info() for field in self.fields]
        info.schema = {
            "type": "object",
            "properties": {field.key: field.schema for field in info.fields},
            "required": [field.key for field in info.fields if not field.optional],
            "additionalProperties": False,
        }


def _called(name: str, options: Sequence[Option[str]], sink: TextSink) -> str | None:
    """Find the one option that has this name, or has it as a part of its own."""
    labels = sink.fill([each.label for each in options]) if len(name) <= limits.NAME else []
    for wholly in (True, False):
        pairs = zip(options, labels, strict=False)
        found = [each for each, label in pairs if is_called(label, name, wholly=wholly)]
        if len(found) > 1:
            message = f"{brief(name)} could mean any of: {some(each.label for each in found)}."
            raise Refused(message, "ambiguous", candidates=[each.id for each in found])
        if found:
            return found[0].id
    return None

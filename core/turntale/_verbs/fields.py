"""Describing a verb's fields, so that any front end can spell them, ask for them and read them."""

from copy import copy
from functools import cache
from typing import Any, Literal, TypeAlias, cast

from msgspec import NODEFAULT, UNSET, Meta, Struct, inspect

Completion: TypeAlias = Literal["", "seats", "prompts", "actions"]


class VerbField(Struct, kw_only=True):
    help: str
    placeholder: str = ""
    """What stands for its value in a usage, such as `MOVE`. A flag has none."""
    positional: bool = False
    prose: bool = False
    """It holds a player's own words, which may be long and may have to be struck."""
    completes: Completion = ""
    opposite: str = ""
    """For a flag that is on by default, the word that turns it off."""
    owner_only: bool = False
    """It would do nothing for a seat, so forms and assistants are not offered it."""

    # `fields_of` works the rest out from the class.
    name: str = ""
    key: str = ""
    """Its name in JSON."""
    takes: type = str
    """`bool`, `int`, `float`, `str`, a `list` of strings, a picture's `bytes`, or any `object`."""
    choices: tuple[str, ...] = ()
    default: Any = None
    required: bool = False

    @property
    def word(self) -> str:
        """Its name as an option of a command."""
        return self.opposite or self.key.replace("_", "-")

    @property
    def annotation(self) -> Any:
        """Its type, for a library that builds a command or a tool from a function's signature."""
        plain: Any = {list: list[str], object: str, bytes: str}.get(self.takes, self.takes)
        plain = cast(Any, Literal)[self.choices] if self.choices else plain
        return plain if self.required or self.default is not None else plain | None


def option(placeholder: str, help: str, **more: Any) -> Meta:
    """Annotate a field that a command takes by name. `more` are fields of `VerbField`."""
    field = VerbField(placeholder=placeholder, help=help, **more)
    return Meta(description=help, extra={"field": field})


def argument(placeholder: str, help: str, **more: Any) -> Meta:
    """Annotate a field that a command takes by its place."""
    return option(placeholder, help, positional=True, **more)


def flag(help: str, **more: Any) -> Meta:
    return option("", help, **more)


@cache
def fields_of(verb: type[Struct]) -> list[VerbField]:
    """List the annotated fields, with the arguments first, in the order that they are typed."""
    info, fields = inspect.type_info(verb), []
    assert isinstance(info, inspect.StructType)
    for each in info.fields:
        if isinstance(each.type, inspect.Metadata) and each.type.extra:
            field: VerbField = copy(each.type.extra["field"])
            field.name, field.key, field.required = each.name, each.encode_name, each.required
            field.default = None if each.default in (NODEFAULT, UNSET) else each.default
            field.takes, field.choices = _type_of(each.type.type)
            fields.append(field)
    return sorted(fields, key=lambda field: (not field.positional, not field.required))


_TYPES = {
    inspect.AnyType: object,
    inspect.BytesType: bytes,
    inspect.ListType: list,
    inspect.StrType: str,
    inspect.FloatType: float,
    inspect.IntType: int,
    inspect.BoolType: bool,
}
"""Of a union, a front end offers the first of these."""


def _type_of(declared: inspect.Type) -> tuple[type, tuple[str, ...]]:
    if isinstance(declared, inspect.LiteralType):
        return str, tuple(map(str, declared.values))
    members = declared.types if isinstance(declared, inspect.UnionType) else [declared]
    return next(plain for each, plain in _TYPES.items() if each in map(type, members)), ()

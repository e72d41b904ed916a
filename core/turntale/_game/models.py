"""The typed data of a game: its state, and the events that change it."""

from copy import deepcopy
from functools import partial
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar, dataclass_transform

import msgspec

Seat: TypeAlias = str
Audience: TypeAlias = tuple[Seat, ...] | None
"""The seats that may see something. None is everyone; no seats leaves only the owner."""


class _ModelType(msgspec.StructMeta):
    """Makes fields keyword-only and their defaults unshared, and takes `Event`'s keywords."""

    def __new__(
        cls, title: str, bases: tuple[type, ...], namespace: dict[str, Any], /, **keywords: Any
    ) -> "_ModelType":
        declared = {
            key: keywords.pop(key) for key in ("name", "version", "mechanic") & keywords.keys()
        }
        shared = {
            name: default
            for name, default in namespace.items()
            if isinstance(default, list | dict | msgspec.Struct) and default and name[0] != "_"
        }
        for name, default in shared.items():
            namespace[name] = msgspec.field(default_factory=partial(deepcopy, default))
        namespace["_declared"] = declared
        model = super().__new__(cls, title, bases, namespace, kw_only=True, **keywords)
        # Only now is it known, on every version of Python, which names are class variables.
        for name in shared.keys() - model.__struct_fields__:
            setattr(model, name, shared[name])
        return model


@dataclass_transform(kw_only_default=True)
class Model(msgspec.Struct, metaclass=_ModelType):
    """A record with typed fields, built by keyword and stored as JSON.

    A default that is a list, a dict or a model is copied for each instance.
    """

    _declared: ClassVar[dict[str, Any]]


class _WithFiles:
    """Holds a session's parsed files beside its state's fields, so that they are never stored."""

    __slots__ = ("_files",)


class State(Model, _WithFiles):
    """All that a game remembers. Every field but `seats` needs a default.

    It must be a tree: no sets, and no object reachable by two paths.
    """

    seats: list[Seat]


S = TypeVar("S", bound=State)


class Event(Model, Generic[S]):
    """A fact, and the only thing that changes state.

    Declare one as `class Scored(Event[Story], name="scored")`. It is stored under `name` and
    `version`, so the class can be renamed or moved. With `mechanic=True` its sentence is left out
    of the story unless the reader asks for mechanics.
    """

    def __init_subclass__(cls, name: str = "", version: int = 1, mechanic: bool = False) -> None:
        super().__init_subclass__()

    def apply(self, state: S, /) -> None:
        """Change the state. Once released this keeps its meaning, and it never validates."""

    def tell(self, state: S, /) -> str:
        """Return the sentence for the log and the story, given the state after `apply`."""
        return ""

    def upgrade(self) -> "Event[S]":
        """Return this event as its next version. An outdated version overrides only this."""
        return self

"""The verbs as front ends see them. A front end can offer one without knowing its name."""

from functools import cache
from inspect import cleandoc
from typing import Any

from msgspec import UNSET, Struct, to_builtins

from turntale._client import audit as audit  # Importing it defines its verbs.
from turntale._client import briefings as briefings
from turntale._client.queries import Query
from turntale._verbs.base import VERBS, Verb
from turntale._verbs.fields import VerbField, fields_of
from turntale.sessions import Session, requests

__all__ = ["VerbField", "VerbInfo", "info_of", "is_so_already", "verbs"]

GROUPS = ("Play", "Come and go", "Go back", "Repair", "Take care", "Audit", "Keep")
"""The order in which help lists them. Any other group comes after these."""


class VerbInfo(Struct, frozen=True):
    type: type[Verb]
    name: str
    help: str
    group: str
    fields: list[VerbField]
    """All but `request`, which is the same for every move."""
    is_query: bool
    needs_seat: bool
    for_owner: bool
    for_assistants: bool
    expects_newest: bool

    @property
    def summary(self) -> str:
        """The first paragraph of its help."""
        return " ".join(self.help.partition("\n\n")[0].split())

    @property
    def asked_of_a_seat(self) -> list[VerbField]:
        """The fields that a form or a tool offers. The front end supplies `as` and `expect`."""
        return [f for f in self.fields if f.key not in ("as", "expect") and not f.owner_only]

    def has(self, key: str) -> bool:
        return any(field.key == key for field in self.fields)

    def text(self, reply: dict[str, Any]) -> str:
        """Word a query's reply for a person."""
        assert issubclass(self.type, Query)
        return self.type.text(to_builtins({k: v for k, v in reply.items() if v is not UNSET}))

    def build(self, seat: str | None = None, /, **fields: Any) -> Query | requests.Request:
        """Make its request or its query. `seat` is left out of one that is anonymous."""
        verb = self.type(**({"as_": seat} if self.has("as") else {}) | fields)
        assert isinstance(verb, Query | requests.Request)
        return verb


@cache
def verbs() -> dict[str, VerbInfo]:
    """Describe every verb, by its name, a group at a time. They are all defined by now."""
    order = {group: place for place, group in enumerate(GROUPS)}
    every = sorted(map(_described, VERBS.values()), key=lambda it: order.get(it.group, len(order)))
    return {each.name: each for each in every}


def info_of(request: Verb) -> VerbInfo:
    return verbs()[request._name]


def _described(verb: type[Verb]) -> VerbInfo:
    return VerbInfo(
        type=verb,
        name=verb._name,
        help=cleandoc(verb.__doc__ or ""),
        group=verb._group,
        fields=fields_of(verb),
        is_query=issubclass(verb, Query),
        needs_seat=verb._needs_seat,
        for_owner=verb._for_owner,
        for_assistants=verb._for_assistants,
        expects_newest=issubclass(verb, requests.Request) and verb._expects_newest,
    )


def is_so_already(request: requests.Request, session: Session) -> bool:
    """Say whether the table is as a request would leave it, for one that has no id to look up."""
    return request._is_so_already(session._writer.state())

"""The OpenAPI description of the HTTP API, made from the very types that are read and written."""

from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from turntale._client.http import LONGEST_WAIT, PATH
from turntale._client.verbs import verbs
from turntale._present.audit.answers import BlameInfo, DiffInfo, RollsInfo
from turntale.sessions import ConsentInfo, GameInfo, LogEntry, Passage, Status

_ABOUT = (
    "One request, for the seat whose token is given: the end of its link. `as` may be left out. "
    "An undo, a restart or a ruling may wait for another player's consent, and the reply's "
    f"`consent` then says so. A wait ends after {LONGEST_WAIT:g} seconds at most."
)
_FAILURES = {
    "400": "The body is not a request.",
    "401": "The token is missing or unknown, or has been replaced.",
    "403": "That is not for this token to ask.",
    "409": "The table refuses it. `code` says why.",
    "413": "The body is too large.",
    "429": "Too many requests. Try again in a second.",
    "500": "The game or the server failed. The message says what was stored, if anything was.",
    "503": "The store or a worker failed. Send it again, with the same `request` id.",
}


class TableReply(Status, kw_only=True):
    """The reply to a move, to `show` and to `wait`."""

    ok: bool
    you: str | None
    consent: ConsentInfo | None
    timed_out: bool = False
    made: int | None = None


class RulesReply(GameInfo, kw_only=True):
    ok: bool


class LogReply(Struct):
    ok: bool
    session: str
    log: list[LogEntry]


class StoryReply(Struct):
    ok: bool
    session: str
    format: Literal["md", "html", "epub"]
    story: str


class PassagesReply(Struct):
    """The reply to `search`, to `passages`, and to `story` with `ids`."""

    ok: bool
    session: str
    passages: list[Passage]
    title: str = ""


class Cause(Struct):
    code: str
    message: str
    field: str = ""
    candidates: list[str] = []


class FailureReply(Struct):
    ok: bool
    error: Cause


@cache
def description(root: str) -> dict[str, Any]:
    """`root` is the path that a proxy puts before the server's own."""
    kinds = [each.type for each in verbs().values()]
    replies = [TableReply, RulesReply, LogReply, StoryReply, PassagesReply]
    for each in DiffInfo, BlameInfo, RollsInfo:
        name = each.__name__.replace("Info", "Reply")
        replies.append(msgspec.defstruct(name, [("ok", bool)], bases=(each,), kw_only=True))
    refs, schemas = msgspec.json.schema_components(
        [*kinds, *replies, FailureReply], ref_template="#/components/schemas/{name}"
    )
    *answers, failure = refs[len(kinds) :]
    for ref in refs[: len(kinds)]:
        schema = schemas[ref["$ref"].rpartition("/")[2]]
        schema["properties"]["all"] = {"const": False}
    operation = {
        "operationId": "request",
        "description": _ABOUT,
        "requestBody": {"required": True, "content": _json({"oneOf": refs[: len(kinds)]})},
        "responses": {"200": {"description": "Done.", "content": _json({"anyOf": answers})}}
        | {
            code: {"description": why, "content": _json(failure)} for code, why in _FAILURES.items()
        },
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Turntale", "version": "1"},
        "servers": [{"url": root or "/"}],
        "security": [{"link": []}],
        "paths": {PATH: {"post": operation}},
        "components": {
            "schemas": schemas,
            "securitySchemes": {"link": {"type": "http", "scheme": "bearer"}},
        },
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}

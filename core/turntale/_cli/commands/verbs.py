"""The command that each verb has by default, made from its class."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from inspect import Parameter, Signature
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from turntale._cli import completion
from turntale._cli.invocation import invocation, session_of
from turntale._cli.options import All, Json, RequestId, SessionName
from turntale._cli.output import print_ok, print_text
from turntale._cli.performing import confirm, present, printer_for
from turntale._client.basics import brief
from turntale._client.input import typed
from turntale._client.json_lines import check_nesting
from turntale._client.queries import Query, Show, Wait
from turntale._client.verbs import VerbField, VerbInfo
from turntale.sessions import Refused, Session, requests

_SHORT_FLAGS = {"yes": ["-y"]}
_OnOrOff = Literal["on", "off"]


def command_for(verb: VerbInfo) -> Callable[..., None]:
    def command(
        ctx: typer.Context, session: SessionName, all_: All, json: Json, **given: Any
    ) -> None:
        fields = {
            f.name: _value(f, given[f.name]) for f in verb.fields if given[f.name] is not None
        }
        table, request = session_of(ctx, session), verb.build(None, **fields)
        if isinstance(request, requests.Request):
            request.request = given["request"]
            _make(ctx, table, request, all_)
        elif json:
            print_ok(request.reply(table, all_))
        else:
            _tell(ctx, table, verb, request, all_)

    parameters = [
        _named("ctx", typer.Context),
        _named("session", SessionName),
        *(_parameter(field, verb) for field in verb.fields),
        _named("all_", All, False),
        *([] if verb.is_query else [_named("request", RequestId, None)]),
        _named("json", Json, False),
    ]
    vars(command)["__signature__"] = Signature(parameters)
    command.__name__, command.__doc__ = verb.name, verb.help
    return command


def _named(name: str, annotation: object, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _parameter(field: VerbField, verb: VerbInfo) -> Parameter:
    takes, default = field.annotation, False if field.opposite else field.default
    settings: dict[str, Any] = {
        "metavar": field.placeholder,
        "help": field.help + " `-` reads stdin." * (field.prose and field.positional),
        "autocompletion": getattr(completion, field.completes, None),
        "case_sensitive": False,
        "min": 0 if field.takes is float else None,
    }
    if field.positional:
        takes, spelling = _OnOrOff if field.takes is bool else takes, Argument(**settings)
    else:
        spelling = Option(f"--{field.word}", *_SHORT_FLAGS.get(field.key, ()), **settings)
    if field.required or (field.key == "as" and verb.needs_seat):
        default = Parameter.empty
    return _named(field.name, Annotated[takes, spelling], default)


def _value(field: VerbField, given: Any) -> object:
    if field.takes is bool:
        return given == "on" if field.positional else given != bool(field.opposite)
    if field.takes is float and math.isnan(given):
        raise Refused(
            f"--{field.word} takes a number of {field.placeholder.lower()}.", "wrong_usage"
        )
    if field.prose and isinstance(given, str):
        given = typed(given)
    if field.takes is object and re.match(r'\s*\{\s*"', given):
        check_nesting(given)
    return given


def _make(ctx: typer.Context, session: Session, request: requests.Request, all_: bool) -> None:
    if isinstance(request, requests.Strike) and not request.yes:
        _confirm_strike(session, request)
    seat = getattr(request, "as_", None)
    status = session.reply(move := session.make(request), seat, owner=all_)
    if invocation(ctx).json:
        print_ok(status)
        return
    printer = printer_for(ctx, session)
    printer.move(move, seat, all_)
    printer.table(status, view=False)
    printer.what_next(status, seat)


def _confirm_strike(session: Session, strike: requests.Strike) -> None:
    named = strike.words
    with suppress(Refused):  # Quoted if everyone may read it, so that a wrong id is noticed.
        text = session.text(strike.words)
        named = f"{text.id}, {brief(text.text)},"
    confirm(f"Destroy the text {named} in this session and its forks?")
    strike.yes = True


def _tell(ctx: typer.Context, session: Session, verb: VerbInfo, query: Query, all_: bool) -> None:
    match query:
        case Show(at=None):
            present(ctx, session, query.status(session, all_), seat=query.as_)
        case Show():
            printer_for(ctx, session).table(query.status(session, all_), view=True)
            print_text(f"That was the table after move {query.at} of {session.move}.")
        case Wait():
            status, timed_out = query.status(session, all_)
            present(
                ctx, session, status, seat=query.as_, news="The wait has timed out." * timed_out
            )
        case _:
            print_text(verb.text(query.reply(session, all_)))

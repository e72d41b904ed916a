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
from turntale._cli.invocation import invocation, link_in, table_of
from turntale._cli.options import All, Json, RequestId, SessionOrLink
from turntale._cli.output import print_json, print_note, print_ok, print_text, turntale_line
from turntale._cli.performing import confirm, present, printer_for, status_after, status_json
from turntale._cli.progress import progress
from turntale._client.audit import Log
from turntale._client.basics import brief, read_picture
from turntale._client.briefings import Lookup, Recap, briefing_in
from turntale._client.input import typed
from turntale._client.json_lines import check_nesting
from turntale._client.linked import AnySession, LinkedSession, sees_only_its_own
from turntale._client.queries import Show, Wait, reply_of
from turntale._client.verbs import VerbField, VerbInfo
from turntale.sessions import Refused, Session, requests

_SHORT_FLAGS = {"yes": ["-y"]}
_OnOrOff = Literal["on", "off"]


def command_for(verb: VerbInfo) -> Callable[..., None]:
    def command(
        ctx: typer.Context, session: SessionOrLink, all_: All, json: Json, **given: Any
    ) -> None:
        fields = {
            f.name: _value(f, given[f.name]) for f in verb.fields if given[f.name] is not None
        }
        if verb.needs_seat and "as_" not in fields and not link_in(session):
            raise Refused(
                f"Missing option '--as'. See '{turntale_line(verb.name)} --help'.", "wrong_usage"
            )
        table, request = table_of(ctx, session), verb.build(None, **fields)
        if isinstance(request, requests.Request):
            request.request = given["request"]
            _make(ctx, table, request, all_)
        elif isinstance(request, Log):
            _list(ctx, table, request, all_, json)
        elif isinstance(request, Show | Wait) and not json:
            _show(ctx, table, request, all_)
        else:
            with progress("Reading the log") as advance:
                reply = reply_of(request, table, all_, advance)
            if isinstance(request, Recap | Lookup) and not json:
                printer_for(ctx, table).briefing(briefing_in(reply), request.as_)
            else:
                print_ok(reply) if json else print_text(verb.text(reply))

    parameters = [
        _named("ctx", typer.Context),
        _named("session", SessionOrLink),
        *(_parameter(field) for field in verb.fields),
        _named("all_", All, False),
        *([] if verb.is_query else [_named("request", RequestId, None)]),
        _named("json", Json, False),
    ]
    vars(command)["__signature__"] = Signature(parameters)
    command.__name__, command.__doc__ = verb.name, verb.help
    return command


def _named(name: str, annotation: object, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _parameter(field: VerbField) -> Parameter:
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
    if field.required:
        default = Parameter.empty
    return _named(field.name, Annotated[takes, spelling], default)


def _value(field: VerbField, given: Any) -> object:
    if field.takes is bool:
        return given == "on" if field.positional else given != bool(field.opposite)
    if field.takes is bytes:
        return read_picture(given)
    if field.takes is float and math.isnan(given):
        raise Refused(
            f"--{field.word} takes a number of {field.placeholder.lower()}.", "wrong_usage"
        )
    if field.prose and isinstance(given, str):
        given = typed(given)
    if field.takes is object and re.match(r'\s*\{\s*"', given):
        check_nesting(given)
    return given


def _make(ctx: typer.Context, session: AnySession, request: requests.Request, all_: bool) -> None:
    if all_ and isinstance(session, LinkedSession):
        raise sees_only_its_own()
    if isinstance(request, requests.Strike) and not request.yes:
        _confirm_strike(session, request)
    seat = getattr(request, "as_", None)
    if isinstance(request, requests.Consent) and isinstance(session, Session):
        move = session.submit(request, session.links(owner=True)[-1]) or 0
    else:
        move = session.make(request)
    status = status_after(session, move, seat, all_)
    if invocation(ctx).json:
        print_ok(status_json(session, status))
        return
    printer = printer_for(ctx, session)
    printer.move(move, seat, all_)
    printer.table(status, view=False)
    printer.what_next(status, seat)


def _confirm_strike(session: AnySession, strike: requests.Strike) -> None:
    named = strike.words
    with suppress(Refused):  # Quoted if everyone may read it, so that a wrong id is noticed.
        if isinstance(session, Session):
            text = session.text(strike.words)
            named = f"{text.id}, {brief(text.text)},"
    confirm(f"Destroy the text {named} in this session and its forks?")
    strike.yes = True


def _list(ctx: typer.Context, session: AnySession, log: Log, all_: bool, json: bool) -> None:
    """Print each move as it is read, so that a log of any length takes little memory."""
    write = print_json if json else printer_for(ctx, session).entry
    is_empty = True
    with progress("Reading the log", printing=True) as advance:
        for entry in (entries := log.entries(session, all_, advance)):
            write(entry)
            is_empty = False
    if is_empty and not json:
        print_note(entries.why_empty())


def _show(ctx: typer.Context, session: AnySession, query: Show | Wait, all_: bool) -> None:
    if isinstance(query, Wait):
        status, timed_out = query.status(session, all_)
        present(ctx, session, status, seat=query.as_, news="The wait has timed out." * timed_out)
    elif query.at is None:
        if (status := query.status(session, all_)).adjourned and not query.brief:
            recap = reply_of(Recap(as_=query.as_), session, all_)
            printer_for(ctx, session).briefing(briefing_in(recap), query.as_)
        present(ctx, session, status, seat=query.as_)
    else:
        printer_for(ctx, session).table(query.status(session, all_), view=True)
        print_text(f"That was the table after move {query.at} of {session.move}.")

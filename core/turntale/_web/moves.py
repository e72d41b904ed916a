"""Reading a form of a table's page as requests.

Its `do` input names the verb, and its other inputs are named after the verb's fields. `after` is
the move that the page showed, and `once` is random. A few verbs have `controls` of their own.
"""

from typing import Any

from turntale._client.basics import brief
from turntale._client.queries import Query
from turntale._client.typed_line import read_line
from turntale._client.verbs import VerbField, VerbInfo, info_of, is_so_already, verbs
from turntale._web.controls import CONTROLS, amendments, stale_prompt
from turntale._web.forms import Posted, request_id
from turntale.sessions import Link, Refused, Session, requests

_INPUTS = {"expect": "after", "once": "now"}
"""The fields whose inputs have other names."""
_ON_THE_PAGE = {
    "answer", "act", "say", "set", "show", "wait", "rules", "log", "story", "edit", "whispers",
    "join", "leave", "bot", "handover", "tick", "undo", "redo", "restart", "consent", "amend",
    "strike", "pause", "resume", "line", "veil", "passages", "diff", "blame", "search", "rolls",
    "recap", "lookup", "load", "picture", "portrait",
}  # fmt: skip
"""The verbs that the templates have controls for. The menu offers any other as a plain form."""


def plain_verbs(link: Link) -> dict[str, VerbInfo]:
    """Return the verbs that a link can use by their default forms."""
    return {
        name: verb
        for name, verb in verbs().items()
        if name not in _ON_THE_PAGE
        and (link.takes_part or verb.is_query)
        and (link.seat or not verb.needs_seat)
    }


def input_for(field: VerbField) -> str:
    return _INPUTS.get(field.key, field.key)


def requests_in(form: Posted, session: Session, link: Link) -> list[requests.Request]:
    """Return what a form asks for. Only one that amends several texts has more than one request."""
    do, seat = form.text("do"), link.seat
    if do == "amend":
        return amendments(form, session, seat)
    if do in CONTROLS:
        made: Any = CONTROLS[do](form, session, seat)
        if info_of(made).has("expect"):
            made.expect = made.expect or form.number("after")
        if do == "answer":
            # Nobody else can work this id out, and so test whether the seat has answered.
            made.request = request_id(link.token, made.prompt)
        return [made]
    if (verb := verbs().get(do)) is None or verb.is_query:
        raise Refused(f"The table has no form {brief(do)}.", "malformed")
    request = built(verb, form)
    assert isinstance(request, requests.Request)
    request.request = _id_of(form, verb, seat)
    return [request]


def built(verb: VerbInfo, form: Posted, seat: str | None = None) -> Query | requests.Request:
    """An input that is left empty is left out, unless it is needed or is prose."""
    fields = {}
    for field in (each for each in verb.fields if each.key != "as"):
        name = input_for(field)
        if field.required or (
            name in form and (form.text(name) or field.prose or field.takes is bool)
        ):
            fields[field.name] = _value(field, form, name)
    return verb.build(seat, **fields)


def _value(field: VerbField, form: Posted, name: str) -> object:
    if field.takes is bool:
        return name in form and form.text(name) != "no"
    if field.takes is bytes:
        return form.picture(name)
    if field.takes in (int, float):
        return form.number(name)
    return form.all(name) if field.takes is list else form.text(name)


def _id_of(form: Posted, verb: VerbInfo, seat: str | None) -> str | None:
    """Return an id that a second tap on the same button would repeat, if it needs one."""
    if verb.expects_newest:  # It cannot be made twice from one move, whichever page sends it.
        return request_id(seat, verb.name, *(form.text(input_for(each)) for each in verb.fields))
    # Nothing that is stored with an anonymous move may depend on who made it.
    return form.request_id(verb.has("as") and seat) if "once" in form else None


def make_move(session: Session, link: Link, request: requests.Request) -> int | None:
    try:
        return session.submit(request, link)
    except Refused as refusal:
        # The session's own words for it speak of ids, which no page shows.
        if refusal.code == "request_reused" and isinstance(request, requests.Answer):
            raise stale_prompt() from None
        raise


def has_arrived(request: requests.Request, session: Session, link: Link) -> bool:
    """Say whether a request has made its move, or waits for consent, or has nothing left to do."""
    if session.requested(request.request or ""):
        return True
    asking = session.consent_request(link.seat)
    return (asking is not None and asking.id == request.request) or is_so_already(request, session)


def receipt(session: Session, link: Link, form: Posted) -> dict[str, Any]:
    """Say whether a form was carried out, for a page that never got its reply. Nothing is stored.

    For a prompt that the seat answered, on whatever device, `texts` are what it wrote there, with
    None for one that has been struck.
    """
    wanted = requests_in(form, session, link)
    if form.text("do") == "amend":
        return {"arrived": not wanted}
    (request,) = wanted
    if not (move := session.requested(request.request or "")):
        return {"arrived": has_arrived(request, session, link)}
    if form.text("do") != "answer":
        return {"arrived": True}
    entry = next(session.log(link.seat, since=move - 1))
    texts = [None if each.struck else [*each.earlier, each.text][0] for each in entry.words]
    voiced = (each for each in form.typed() if entry.voice and read_line(each).words in texts)
    return {"arrived": True, "texts": [*texts, *voiced]}

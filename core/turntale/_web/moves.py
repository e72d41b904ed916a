"""Reading a form of a table's page as requests.

Its `do` input names the verb, and its other inputs are named after the verb's fields. `after` is
the move that the page showed, and `once` is random. A few verbs have controls that are read apart.
"""

import re
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from turntale._client.basics import at_colon, brief
from turntale._client.prompts import SAID_ALOUD
from turntale._client.queries import Query
from turntale._client.typed_line import TypedLine, read_line, request_in, unescaped
from turntale._client.verbs import VerbField, VerbInfo, info_of, is_so_already, verbs
from turntale._web.forms import Posted, request_id, spoken_in
from turntale.sessions import Link, Refused, Session, requests

_PROMPT_ID = re.compile(r"[0-9]+\.[0-9]+")
_INPUTS = {"expect": "after", "once": "now"}
"""The fields whose inputs have other names."""
_ON_THE_PAGE = {
    "answer", "act", "say", "set", "show", "wait", "rules", "log", "story", "edit", "whispers",
    "join", "leave", "bot", "handover", "tick", "undo", "redo", "restart", "consent", "amend",
    "strike", "pause", "resume", "line", "veil",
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


def requests_in(form: Posted, session: Session, seat: str | None) -> list[requests.Request]:
    """Return what a form asks for. Only one that amends several texts has more than one request."""
    if (do := form.text("do")) == "amend":
        return _amendments(form, session, seat)
    if do in _CONTROLS:
        return [_CONTROLS[do](form, session, seat)]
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
    if field.takes in (int, float):
        return form.number(name)
    return form.all(name) if field.takes is list else form.text(name)


def _id_of(form: Posted, verb: VerbInfo, seat: str | None) -> str | None:
    """Return an id that a second tap on the same button would repeat, if it needs one."""
    if verb.has("expect"):  # It cannot be made twice from one move, whichever page sends it.
        return request_id(seat, verb.name, *(form.text(input_for(each)) for each in verb.fields))
    # Nothing that is stored with an anonymous move may depend on who made it.
    return form.request_id(verb.has("as") and seat) if "once" in form else None


def make_move(session: Session, link: Link, request: requests.Request) -> int | None:
    try:
        return session.submit(request, link)
    except Refused as refusal:
        # The session's own words for these speak of ids, which no page shows.
        is_stale = refusal.code in ("stale_prompt", "request_reused")
        if is_stale and isinstance(request, requests.Answer):
            raise stale_prompt() from None
        raise


def receipt(session: Session, link: Link, form: Posted) -> dict[str, Any]:
    """Say whether a form was carried out, for a page that never got its reply. Nothing is stored.

    For a prompt that the seat answered, on whatever device, `texts` are what it wrote there, with
    None for one that has been struck.
    """
    wanted = requests_in(form, session, link.seat)
    if form.text("do") == "amend":
        return {"arrived": not wanted}
    (request,) = wanted
    if not (move := session.requested(request.request or "")):
        asking = session.consent_request(link.seat)
        is_waiting = asking is not None and asking.id == request.request
        return {"arrived": is_waiting or is_so_already(request, session)}
    if form.text("do") != "answer":
        return {"arrived": True}
    entry = next(session.log(link.seat, since=move - 1))
    texts = [None if each.struck else [*each.earlier, each.text][0] for each in entry.words]
    voiced = (each for each in form.typed() if entry.voice and read_line(each).words in texts)
    return {"arrived": True, "texts": [*texts, *voiced]}


def stale_prompt() -> Refused:
    return Refused("That question has been settled or has changed. Look again.", "stale_prompt")


def _amendments(form: Posted, session: Session, seat: str | None) -> list[requests.Request]:
    """Leave out each text that is as the form showed it, or already is as it is wanted."""
    if seat is None:
        raise Refused("That is for a seat to do. Open a seat's link.", "not_allowed")
    boxes = zip_longest(form.all("words"), form.all("text"), form.all("was"), fillvalue="")
    return [
        requests.Amend(
            words=words,
            text=text,
            expect=form.number("after"),
            request=form.request_id(seat, words),
        )
        for words, text, was in boxes
        if not (was and text == ("" if was == SAID_ALOUD else was))
        and text.strip() != session.text(words, seat).text
    ]


def _answer(form: Posted, session: Session, seat: str | None) -> requests.Request:
    """Its narration can begin with a character's name, as any other can."""
    if not _PROMPT_ID.fullmatch(id_ := form.text("prompt")):
        raise stale_prompt()
    answer = requests.Answer(value=form.answer(), prompt=id_, request=request_id(seat, id_))
    if any(at_colon(str(given)) for given in form.fields().values()):
        prompt = next((each for each in session.status(seat).prompts if each.id == id_), None)
        for name in spoken_in(prompt).split()[:1] if prompt and not prompt.secret else ():
            if (line := _own_line(form.text(name), session, seat)).voice and line.command is None:
                key = name.partition(".")[2]
                answer.value = answer.value | {key: line.words} if key else line.words
                answer.voice = line.voice
    return answer


def _act(form: Posted, session: Session, seat: str | None) -> requests.Request:
    action = form.text("action")
    return requests.Act(action=action, value=form.answer(), request=form.request_id(seat))


def _message(form: Posted, session: Session, seat: str | None) -> requests.Request:
    """The message box takes the same lines as `play`, commands included."""
    text, ooc, voice = form.text("text"), "narrate" not in form, form.text("voice").strip() or None
    request: Query | requests.Request
    if (line := _own_line(text, session, seat)).command is not None:
        request = request_in(line, seat, session)
    elif line.voice and not (ooc or voice):
        request = requests.Say(text=line.words, voice=line.voice)
    else:
        request = requests.Say(text=unescaped(text), ooc=ooc, voice=voice)
    if isinstance(request, Query):
        raise Refused(f"/{line.command} makes no move. The menu has it.", "malformed")
    request.request = form.request_id(info_of(request).has("as") and seat)
    return request


def _own_line(text: str, session: Session, seat: str | None) -> TypedLine:
    """A line that begins with another's name, or with nobody's, only quotes them."""
    seats = session.status(detail="outline").seats if at_colon(text) else []
    line = read_line(text, [each for each in seats if each.id == seat])
    is_quoted = line.name and (line.prompt or not (line.seat and (line.words or line.command)))
    return TypedLine(words=text) if is_quoted else line


def _whisper(form: Posted, session: Session, seat: str | None) -> requests.Request:
    """With nobody ticked it is to its own seat, which is refused, and never said in public."""
    whom = form.all("to") or [seat or ""]
    return requests.Say(text=form.text("text"), to=whom, request=form.request_id(seat))


def _edit(form: Posted, session: Session, seat: str | None) -> requests.Request:
    text, passage = form.text("text"), form.text("passage")
    ways: dict[str, dict[str, Any]] = {
        "title": {"title": text},
        "reword": {"reword": passage, "text": text},
        "after": {"after": passage, "text": text},
        "hide": {"hide": passage},
        "revert": {"revert": form.number("move") or 0},
    }
    return requests.Edit(**ways.get(form.text("how"), {}), request=form.request_id(seat))


_CONTROLS: dict[str, Callable[[Posted, Session, str | None], requests.Request]] = {
    "answer": _answer,
    "act": _act,
    "say": _message,
    "whisper": _whisper,
    "edit": _edit,
}

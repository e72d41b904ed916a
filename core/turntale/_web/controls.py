"""Reading the forms of those verbs that have better controls than a plain form."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from turntale._client.basics import PROMPT_ID, at_colon
from turntale._client.prompts import SAID_ALOUD
from turntale._client.queries import Query
from turntale._client.typed_line import (
    TypedLine,
    actions_of,
    check_no_commands,
    check_not_a_command,
    read_line,
    request_in,
    unescaped,
)
from turntale._client.verbs import info_of
from turntale._web.forms import Posted, narrated_in
from turntale.sessions import Refused, Session, requests


def stale_prompt() -> Refused:
    return Refused("That question has been settled or has changed. Look again.", "stale_prompt")


def amendments(form: Posted, session: Session, seat: str | None) -> list[requests.Request]:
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
    if not PROMPT_ID.fullmatch(id_ := form.text("prompt")):
        raise stale_prompt()
    read = _without_commands(form, session)
    voice = _take_voice(read, session, seat)
    answer = requests.Answer(value=read.answer(), voice=voice, prompt=id_)
    answer.expect = form.number("after") or int(id_.partition(".")[0])
    return answer


def _act(form: Posted, session: Session, seat: str | None) -> requests.Request:
    value = _without_commands(form, session).answer()
    return requests.Act(action=form.text("action"), value=value, request=form.request_id(seat))


def _without_commands(form: Posted, session: Session) -> Posted:
    """Return a copy of a prompt's form, whose boxes are for prose alone."""
    read = form.copy()
    for name in form.prose_boxes():
        hint = "Commands go in the message box. To begin with a slash here, type two."
        check_not_a_command(read_line(form.text(name)), session, hint)
        check_no_commands(form.text(name).split("\n"), session)
        read.put(name, unescaped(form.text(name)))
    return read


def _take_voice(form: Posted, session: Session, seat: str | None) -> str | None:
    """Take a character's name off the front of an answer's one passage of narration."""
    if not any(at_colon(text) for text in form.answer_texts()):
        return None
    asked = (each for each in session.status(seat).prompts if each.id == form.text("prompt"))
    boxes = [name for each in asked if not each.secret for name in narrated_in(each)]
    if len(filled := list(filter(form.text, boxes))) != 1:
        return None
    if (line := _own_line(form.text(filled[0]), session, seat)).voice and line.command is None:
        form.put(filled[0], line.words)
        return line.voice
    return None


def _message(form: Posted, session: Session, seat: str | None) -> requests.Request:
    """The message box takes the same lines as `play`, commands included."""
    text, ooc, voice = form.text("text"), "narrate" not in form, form.text("voice").strip() or None
    request: Query | requests.Request
    check_no_commands(text.strip().split("\n")[1:], session)
    if (line := _own_line(text, session, seat)).command is not None:
        first, _, more = line.words.partition("\n")
        if more and not at_colon(first) and line.command in actions_of(session):
            message = f"/{line.command} takes one line. Send what follows it as another message."
            raise Refused(message, "malformed")
        request = request_in(replace(line, voice=line.voice or voice), seat, session)
    elif line.voice and not (ooc or voice):
        request = requests.Say(text=line.words, voice=line.voice)
    else:
        request = requests.Say(text=unescaped(text), ooc=ooc, voice=voice)
    if isinstance(request, requests.Undo) and line.has_bare_number:
        ways = f"/undo only {request.to} takes back that move alone"
        raise Refused(
            f"Say which: {ways}, and /undo to {request.to} all that came after it.", "ambiguous"
        )
    if isinstance(request, Query):
        raise Refused(f"/{line.command} makes no move. The menu has it.", "malformed")
    request.request = form.request_id(info_of(request).has("as") and seat)
    return request


def _own_line(text: str, session: Session, seat: str | None) -> TypedLine:
    """A line that begins with another's name, or with nobody's, only quotes them."""
    seats = session.status(detail="outline").seats if seat and at_colon(text) else []
    line = read_line(text, seats, by=seat)
    if line.name and (line.prompt or not (line.seat and (line.words or line.command))):
        check_not_a_command(line, session, "Type it with no name before it.")
        return TypedLine(words=text)
    return line


def _whisper(form: Posted, session: Session, seat: str | None) -> requests.Request:
    """With nobody ticked it is to its own seat, which is refused, and never said in public."""
    whom = form.all("to") or [seat or ""]
    return requests.Say(text=form.text("text"), to=whom, request=form.request_id(seat))


def _channel(form: Posted, session: Session, seat: str | None) -> requests.Request:
    text, channel = form.text("text"), form.text("channel")
    return requests.Say(text=text, channel=channel, request=form.request_id(seat))


def _picture(form: Posted, session: Session, seat: str | None) -> requests.Request:
    text, picture, id_ = form.text("text"), form.picture("file"), form.request_id(seat)
    if picture is None:  # The request is then refused, and the description is never sent alone.
        picture = b""
    use, _, which = form.text("use").partition(" ")
    if use == "portrait":
        return requests.Portrait(text=text, picture=picture, of=which or None, request=id_)
    if use == "channel":
        return requests.Say(text=text, picture=picture, channel=which, request=id_)
    return requests.Say(text=text, picture=picture, ooc=use == "talk", request=id_)


def _edit(form: Posted, session: Session, seat: str | None) -> requests.Request:
    text, passage = form.text("text"), form.text("passage")
    ways: dict[str, dict[str, Any]] = {
        "title": {"title": text},
        "language": {"language": text},
        "reword": {"reword": passage, "text": text},
        "after": {"after": passage, "text": text},
        "hide": {"hide": passage},
        "revert": {"revert": form.number("move") or 0},
    }
    return requests.Edit(**ways.get(form.text("how"), {}), request=form.request_id(seat))


CONTROLS: dict[str, Callable[[Posted, Session, str | None], requests.Request]] = {
    "answer": _answer,
    "act": _act,
    "say": _message,
    "whisper": _whisper,
    "channel": _channel,
    "edit": _edit,
    "picture": _picture,
}

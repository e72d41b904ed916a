"""Reading a form of a table's page as requests. Its `do` input names the verb."""

import re
from itertools import zip_longest
from typing import Any

from turntale._basics.errors import brief
from turntale._basics.matching import is_called
from turntale._game.words import SAID_ALOUD
from turntale._web.forms import Posted, request_id
from turntale.sessions import Link, Refused, Session, requests

_PROMPT_ID = re.compile(r"[0-9]+\.[0-9]+")


def make_move(session: Session, link: Link, form: Posted) -> int | None:
    """Make the move that a form asks for. One that amends several texts makes a move for each."""
    if form.text("do") == "amend":
        moves = [session.submit(each, link) for each in _amendments(form, session, link.seat)]
        return moves[-1] if moves else None
    try:
        return session.submit(_in_character(_request(form, link.seat), session, link), link)
    except Refused as refusal:
        # The session's own words for these speak of ids, which no page shows.
        if form.text("do") == "answer" and refusal.code in ("stale_prompt", "request_reused"):
            raise stale_prompt() from None
        raise


def receipt(session: Session, link: Link, form: Posted) -> dict[str, Any]:
    """Say whether a form was carried out, for a page that never got its reply. Nothing is stored.

    For a prompt that the seat answered, on whatever device, `texts` are what it wrote there, with
    None for one that has been struck.
    """
    do = form.text("do")
    if do == "amend":
        return {"arrived": not _amendments(form, session, link.seat)}
    if do in ("pause", "resume"):
        return {"arrived": session.status(detail="outline").paused == (do == "pause")}
    asking = session.consent_request(link.seat)
    if isinstance(request := _request(form, link.seat), requests.Consent):
        return {"arrived": not (asking and asking.open and asking.id == request.id)}
    if not (move := session.requested(request.request or "")):
        return {"arrived": bool(asking and asking.id == request.request)}
    words = next(session.log(link.seat, since=move - 1)).words
    return {
        "arrived": True,
        "texts": [None if w.struck else [*w.earlier, w.text][0] for w in words],
    }


def stale_prompt() -> Refused:
    return Refused("That question has been settled or has changed. Look again.", "stale_prompt")


def _in_character(request: requests.Request, session: Session, link: Link) -> requests.Request:
    """Narration that begins with the name of one's own character and a colon is in that voice."""
    if isinstance(request, requests.Say) and not (request.ooc or request.voice or request.to):
        name, colon, words = request.text.partition(":")
        seats = session.status(detail="outline").seats if colon and words.strip() else []
        own = (each for seat in seats if seat.id == link.seat for each in seat.characters)
        if any(is_called(character, name) for character in own):
            request.voice, request.text = name, words
    return request


def _amendments(form: Posted, session: Session, seat: str | None) -> list[requests.Amend]:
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


def _request(form: Posted, seat: str | None) -> requests.Request:
    """Each has an id that a second tap on the same button would repeat."""
    text, words, prompt = form.text("text"), form.text("words"), form.text("prompt")
    match do := form.text("do"):
        case "answer" if _PROMPT_ID.fullmatch(prompt):
            id_ = request_id(seat, prompt)
            return requests.Answer(value=form.answer(), prompt=prompt, request=id_)
        case "answer":
            raise stale_prompt()
        case "say":
            voice, ooc = form.text("voice").strip() or None, "narrate" not in form
            return requests.Say(text=text, ooc=ooc, voice=voice, request=form.request_id(seat))
        case "whisper":
            whom = form.all("to") or [seat or ""]
            return requests.Say(text=text, to=whom, request=form.request_id(seat))
        case "whispers":
            return requests.Whispers(on="on" in form, request=form.request_id(seat))
        case "set":
            given = {way: form.text(way) for way in ("remove", "add", "value") if way in form}
            way: dict[str, Any] = dict(list(given.items())[:1])
            # A tap on a track names the new value, so it needs no id to be safe to repeat.
            once = form.request_id(seat) if "once" in form else None
            return requests.Set(name=form.text("entry"), request=once, **way)
        case "bot":
            whose, on, now = form.text("seat"), "back" not in form, "now" in form
            return requests.Bot(seat=whose, on=on, once=now, request=form.request_id(seat))
        case "handover":
            whose, player = form.text("seat"), form.text("player")
            return requests.Handover(seat=whose, player=player, request=form.request_id(seat))
        case "leave":
            return requests.Leave(request=form.request_id(seat))
        case "join":
            return requests.Join(player=form.text("player"), request=form.request_id(seat))
        case "act":
            action = form.text("action")
            return requests.Act(action=action, value=form.answer(), request=form.request_id(seat))
        case "undo" | "redo" | "restart":
            after, to, skip = form.number("after") or 0, form.number("to"), "skip" in form
            id_ = request_id(seat, do, after, to, skip)
            if do == "restart":
                return requests.Restart(skip=skip, expect=after, request=id_)
            rewind = requests.Undo if do == "undo" else requests.Redo
            return rewind(to=to, expect=after, request=id_)
        case "edit":
            how, passage = form.text("how"), form.text("passage")
            ways: dict[str, dict[str, Any]] = {
                "title": {"title": text},
                "reword": {"reword": passage, "text": text},
                "after": {"after": passage, "text": text},
                "hide": {"hide": passage},
                "revert": {"revert": form.number("move") or 0},
            }
            return requests.Edit(**ways.get(how, {}), request=form.request_id(seat))
        case "strike":
            return requests.Strike(words=words, yes=True, request=request_id("strike", words))
        case "pause" | "resume":
            return requests.Pause() if do == "pause" else requests.Resume()
        case "boundary":
            boundary = requests.Veil if "veil" in form else requests.Line
            return boundary(text=text, request=form.request_id())
        case "grant" | "decline" | "withdraw":
            id_ = form.text("petition")
            return requests.Consent(id=id_, answer="allow" if do == "grant" else do)
    raise Refused(f"The table has no form {brief(do)}.", "malformed")

"""Reading a form of a table's page as a request. Its `do` input names the verb."""

import re

from turntale._rules.errors import brief
from turntale._web.forms import Posted, request_id
from turntale.sessions import Link, Refused, Session, requests

_PROMPT_ID = re.compile(r"[0-9]+\.[0-9]+")


def make_move(session: Session, link: Link, form: Posted) -> int | None:
    request = _request(form, link.seat)
    try:
        return session.submit(request, link)
    except Refused as refusal:
        # The session's own words for these speak of ids, which no page shows.
        if form.text("do") == "answer" and refusal.code in ("stale_prompt", "request_reused"):
            raise stale_prompt() from None
        raise


def stale_prompt() -> Refused:
    return Refused("That question has been settled or has changed. Look again.", "stale_prompt")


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
            return requests.Say(text=text, ooc="narrate" not in form, request=form.request_id(seat))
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
        case "amend":
            return requests.Amend(words=words, text=text, request=form.request_id(seat))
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

"""The verbs `recap` and `lookup`."""

from collections.abc import Iterator
from textwrap import indent
from typing import Annotated, Any

from msgspec import convert, to_builtins
from msgspec.structs import asdict

from turntale._basics.printable import isolated
from turntale._client.audit_text import change_in_words
from turntale._client.queries import Query, Scan
from turntale._game.views import Section
from turntale._history.log import Progress
from turntale._present.briefings import Briefing, lookup_of, recap_of
from turntale._verbs.fields import argument
from turntale.sessions import Session

__all__ = ["Briefing", "Lookup", "Recap", "briefing_in", "note_on"]


def briefing_in(reply: dict[str, Any]) -> Briefing:
    """Read the reply of either verb, whether it came from here or by a link."""
    return convert(to_builtins(reply), Briefing)


def note_on(briefing: Briefing) -> str:
    if briefing.left_out:
        return f"{briefing.left_out:,} lines are left out after the first."
    has_any = briefing.passages or briefing.sheets or briefing.changes
    return "" if has_any else "The record has nothing on that."


def _in_words(reply: dict[str, Any]) -> str:
    briefing = briefing_in(reply)
    lines = [briefing.title, *(line for each in briefing.sheets for line in _outline(each))]
    for each in briefing.passages:
        teller = each.voice or each.author
        said = f"{isolated(teller)}: {isolated(each.text)}" if teller else each.text
        said = indent(said, "  │ ", lambda _: True).removeprefix("  │ ")
        lines.append(f"== {said}" if each.kind == "heading" else f"{each.move}  {said}")
    lines += ["== On the sheets"] * bool(briefing.changes)
    lines += map(change_in_words, reply.get("changes", ()))
    return "\n".join(filter(None, [*lines, note_on(briefing)]))


def _outline(section: Section) -> Iterator[str]:
    values = (f"{each.title}: {each.with_note}" for each in section.values)
    inner = (line for part in section.parts for line in _outline(part))
    within = indent("\n".join([*values, *(f"• {i.text}" for i in section.items), *inner]), "  ")
    yield from filter(None, (section.title, within))


class Recap(Query, kw_only=True):
    """Recall the last evening: its scenes and last lines, the open clocks, and what changed."""

    _group = "Play"
    _for_assistants = True
    text = staticmethod(_in_words)

    def reply(self, session: Session, owner: bool) -> dict[str, Any]:
        return asdict(recap_of(session._writer.state(), session._viewer(self.as_), owner))


class Lookup(Scan, kw_only=True):
    """Give what the sheets have under a name, and where it has appeared in the story."""

    name: Annotated[str, argument("NAME", "That of a character, a place or anything else.")]

    _group = "Play"
    _for_assistants = True
    text = staticmethod(_in_words)

    def reply(
        self, session: Session, owner: bool, progress: Progress | None = None
    ) -> dict[str, Any]:
        state, seat = session._writer.state(), session._viewer(self.as_)
        return asdict(lookup_of(state, self.name, seat, owner, progress))

"""Making clocks, counters, lists and notes, in the open or in secret."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from turntale import (
    Action,
    Choice,
    Counter,
    Entries,
    Form,
    Model,
    Number,
    Option,
    Parts,
    Prompt,
    Refused,
    Seat,
    Table,
    Text,
    Words,
    YesNo,
    player,
)
from turntale_freeform import by_place, typed
from turntale_freeform.events import Added
from turntale_freeform.state import TABLE, Campaign, Character, Field, Page

GROUP, SECRETS = "Sheets", "Secrets"
MOST_ON_A_PAGE = 60
SEGMENTS, MOST_SEGMENTS, LARGEST = 6, 100, 1_000_000
SECRET = YesNo("secret", "Is it a secret?", help="Only you see it, until you reveal it.").optional()

_CALLED = "What is it called?"
_SIZE = Number("number", f"How many segments? Else it has {SEGMENTS}.", 1, MOST_SEGMENTS).optional()
_START = Number("number", "What does it start at?", -LARGEST, LARGEST).optional()


class Named(Model):
    name: Words
    number: int | None = None


class Wanted(Model):
    name: list[Named] | Words
    sheet: str | None = None
    number: int | None = None
    text: Words | None = None
    secret: bool | None = None


def whose_sheet(characters: list[Character], title: str, help: str) -> list[Prompt[Any]]:
    """Return the field `sheet`, if there are any characters."""
    options = [Option(each.id, each.name) for each in characters]
    field = Choice("sheet", title, options, help=help, old_ids=by_place.numbers(options))
    return [field.optional()] if options else []


def check_room(page: Page, more: Page) -> None:
    if len(page.things()) + len(more.things()) > MOST_ON_A_PAGE:
        raise Refused(f"A sheet holds {MOST_ON_A_PAGE} things. Remove one first.", "too_long")
    titles = [each.title for each in (*page.things().values(), *more.all())]
    for each in more.all():
        if titles.count(each.title) > 1:
            raise Refused(f"{each.title} is there already. Set it, or remove it first.")


def _several(example: str, *number: Prompt[Any], known: Sequence[str] = ()) -> Parts[Named]:
    name = Text("name", _CALLED, max_length=100, known=known)
    each = Form("name", _CALLED, Named, [name, *number])
    split = typed.amounts if number else typed.names
    return Parts("name", _CALLED, each, split, help=f"Or give several, as in {example}.")


def _fields(kind: str, pages: Iterable[Page]) -> list[Prompt[Any]]:
    """What is on any sheet already is known by its name, so that it is never doubled."""
    known = _titles(pages)
    if kind == "counter":
        example = "Cool 2, Hard -1, which go on your character"
        return [_several(example, _START, known=known), _START]
    if kind == "clock":
        return [_several("Alarm 4, The flood 8", _SIZE, known=known), _SIZE]
    if kind == "list":
        return [_several("Gear, Debts", known=known)]
    name = Text("name", _CALLED, max_length=100, known=known)
    return [name, Text("text", "What does it say?").optional()]


def _titles(pages: Iterable[Page]) -> list[str]:
    return list(dict.fromkeys(each.title for page in pages for each in page.all()))


def _check_no_secret(campaign: Campaign, seat: Seat, made: Page) -> None:
    """Whoever names a secret of theirs in the open has most likely forgotten that it is one."""
    secrets = {*_titles(campaign.secret_pages(seat).values())}
    for title in secrets.difference(_titles(campaign.pages().values())):
        if any(each.title == title for each in made.all()):
            raise Refused(f"{title} is a secret of yours. Set it, reveal it, or use another name.")


def _made(kind: str, wanted: Wanted) -> Page:
    if isinstance(wanted.name, str):
        return Page(fields=[Field(title=wanted.name, text=wanted.text or Words(""))])
    made = Page()
    for each in wanted.name:
        title, number = str(each.name), wanted.number if each.number is None else each.number
        if len(wanted.name) == 1 and None not in (each.number, wanted.number):
            title, number = f"{each.name} {each.number}", wanted.number  # As in “Act 2”.
        if kind == "list":
            made.lists.append(Entries(title=title))
        elif kind == "clock":
            made.counters.append(Counter(title=title, size=number or SEGMENTS))
        else:
            made.counters.append(Counter(title=title, value=number or 0))
    return made


def _has_stats(kind: str, wanted: Wanted) -> bool:
    is_counter = kind == "counter" and wanted.number is None and isinstance(wanted.name, list)
    return is_counter and any(getattr(each, "number", None) is not None for each in wanted.name)


def _is_secret(campaign: Campaign, seat: Seat, wanted: Wanted) -> bool:
    hidden = [each.id for each in campaign.screen(seat).characters]
    return bool(wanted.secret) or wanted.sheet in hidden


def _add(kind: str, table: Table[Campaign], seat: Seat, wanted: Wanted) -> None:
    campaign, made = table.state, _made(kind, wanted)
    own = campaign.protagonists(seat)[-1:] if _has_stats(kind, wanted) else []
    keeper = seat if _is_secret(campaign, seat, wanted) else ""
    id_ = by_place.page_id(wanted.sheet) or (own[0].id if own else TABLE if keeper else 0)
    hidden = campaign.secret_pages(keeper)
    sheet = by_place.find(hidden | campaign.pages() if keeper else campaign.pages(), id_)
    page, to = hidden.get(str(id_), Page()) if keeper else sheet, keeper or None
    if not keeper:
        _check_no_secret(campaign, seat, made)
    whose = f" for {sheet.name}" if isinstance(sheet, Character) else ""
    whose = whose or " for the whole table" * bool(campaign.protagonists(seat) and not keeper)
    said = [f"{c.title} ({c.value})" if c.value else c.title for c in made.counters]
    said = said or [each.title for each in made.things().values()]
    for old in page.counters if _has_stats(kind, wanted) else ():
        if new := next((each for each in made.counters if each.title == old.title), None):
            table.set(old, "value", new.value, to=to)
            made.counters.remove(new)
    check_room(page, made)
    table.record(Added(page=id_, things=made, keeper=keeper), to=to)
    what = f"the {kind}{'s' * (len(said) > 1)} {', '.join(said)}"
    table.tell(f"{player(seat)} adds {what}{whose}.", to=to, mechanic=True)


def _adding(kind: str, *, secret: bool) -> Action[Campaign, Wanted]:
    id_, title = (f"secret_{kind}", f"New secret {kind}") if secret else (kind, f"New {kind}")
    into: Callable[..., Wanted] = partial(Wanted, secret=True) if secret else Wanted

    def offer(campaign: Campaign, seat: Seat) -> Form[Wanted]:
        characters = campaign.characters + campaign.screen(seat).characters
        sheet = whose_sheet(characters, "On whose sheet?", "With none, it is the whole table's.")
        pages = [
            *campaign.pages().values(),
            *campaign.secret_pages(seat).values(),
        ]
        fields = [*_fields(kind, pages), *sheet, *[SECRET] * (not secret)]
        split = typed.name_and_text if kind == "note" else None
        return Form(id_, title, into, fields, split, prefix="sheet")

    private, group = secret or _is_secret, SECRETS if secret else GROUP
    return Action(
        id_, title, offer, partial(_add, kind), private=private, group=group, public_labels=True
    )


ACTIONS, SECRET_ACTIONS = (
    [_adding(kind, secret=secret) for kind in ("clock", "counter", "list", "note")]
    for secret in (False, True)
)

"""Taking a character or a thing off the sheets, and bringing a secret one into the open."""

from collections.abc import Iterator, Mapping
from typing import Any

from turntale import Action, Choice, Confirm, Option, Seat, Table, player, text_id
from turntale_freeform import by_place, characters, sealed
from turntale_freeform.events import Added, CharacterMade, Removed
from turntale_freeform.moves import MoveForgotten
from turntale_freeform.state import TABLE, Campaign, Character, Page
from turntale_freeform.things import GROUP, check_room

_SECRET, _MOVES, _ANSWERS = "secret ", "moves", "answers"
"""The start of a secret's id, the page that saved moves are said to be on, and a choice's id."""


def _options(
    campaign: Campaign, pages: Mapping[str, Page], mark: str = ""
) -> Iterator[Option[str]]:
    """A copied sheet shares its titles with another, so a thing's id ends in its page's."""
    for page_id, page in pages.items():
        whose = _whose(campaign, page_id, page)
        group = "Your secrets" if mark else whose
        if isinstance(page, Character):
            yield Option(mark + page_id, whose, "The whole character", group)
        for id_, each in page.things().items():
            yield Option(f"{mark}{id_}@{page_id}", _label(each.title, whose), group=group)


def _whose(campaign: Campaign, page_id: str | int, page: Page) -> str:
    sheet = campaign.pages().get(str(page_id), page)
    return sheet.name if isinstance(sheet, Character) else ""


def _label(title: str, whose: str) -> str:
    return f"{title} ({whose})" if title and whose else title or whose


def _to_remove(campaign: Campaign, seat: Seat) -> Choice[str]:
    options = [
        *_options(campaign, campaign.pages()),
        *(Option(f"{text_id(m.name)}@{_MOVES}", m.name, group="Moves") for m in campaign.moves),
        *_options(campaign, campaign.secret_pages(seat), _SECRET),
    ]
    help, old_ids = "An undo brings it back.", by_place.removable(campaign)
    return Choice("thing", "Remove what?", options, help=help, old_ids=old_ids)


def _is_secret(campaign: Campaign, seat: Seat, id_: str) -> bool:
    return any(each.id == id_ for each in _options(campaign, campaign.secret_pages(seat), _SECRET))


def _remove(table: Table[Campaign], seat: Seat, id_: str) -> None:
    campaign, keeper = table.state, seat if _is_secret(table.state, seat, id_) else ""
    thing_id, _, page_id = id_.removeprefix(_SECRET if keeper else "").rpartition("@")
    if page_id == _MOVES:
        label = next(each.name for each in campaign.moves if text_id(each.name) == thing_id)
        table.record(MoveForgotten(name=label))
    else:
        page_at, thing_at = by_place.places(id_) or (page_id, thing_id or None)
        page = by_place.find(campaign.secret_pages(seat) if keeper else campaign.pages(), page_at)
        title = "" if thing_at is None else by_place.find(page.things(), thing_at).title
        label = _label(title, _whose(campaign, page_at, page))
        table.record(Removed(page=page_at, thing=thing_at, keeper=keeper), to=keeper or None)
    table.tell(f"{player(seat)} removes {label}.", to=keeper or None, mechanic=True)


def _to_reveal(campaign: Campaign, seat: Seat) -> Confirm | Choice[str] | None:
    """What is on a secret character's sheet comes out with them."""
    screen = campaign.screen(seat)
    options = [Option(each.id, each.name) for each in screen.characters]
    options += _options(campaign, screen.pages)
    if not options:
        return sealed.to_reveal(campaign)
    options += [Option(_ANSWERS, "The sealed answers that are in")] * bool(campaign.ballot)
    return Choice("reveal", "Reveal what?", options, warning="Everyone will see it.")


def _reveal(table: Table[Campaign], seat: Seat, chosen: object) -> None:
    if not isinstance(chosen, str) or chosen == _ANSWERS:
        return sealed.reveal(table, seat)
    campaign, (thing_id, _, page_id) = table.state, chosen.rpartition("@")
    page = campaign.secret_pages(seat)[page_id]
    if isinstance(page, Character):
        characters.check_room(campaign.characters)
        table.reveal(page.name + _words_on(page))
        table.record(CharacterMade(character=page))
    else:
        thing = page.things()[thing_id]
        shown = page.keeping(lambda each: each is thing)
        open_id = page_id if page_id in campaign.pages() else TABLE  # Its character may have gone.
        check_room(campaign.pages()[open_id], shown)
        table.reveal(_words_on(shown))
        table.record(Added(page=open_id, things=shown))
        says = "".join(f": {each.text}" for each in shown.fields if each.text)
        label = _label(thing.title, _whose(campaign, open_id, page))
        table.tell(f"{player(seat)} reveals {label}{says}.", mechanic=True)
    return table.record(Removed(page=page_id, thing=thing_id or None, keeper=seat), to=seat)


def _words_on(page: Page) -> str:
    titles = (each.title for each in page.things().values())
    entries = (text for each in page.lists for text in each.texts)
    return "".join([*titles, *(each.text for each in page.fields), *entries])


REMOVE = Action(
    "remove",
    "Remove something",
    _to_remove,
    _remove,
    private=_is_secret,
    group=GROUP,
    public_labels=True,
)
REVEAL: Action[Campaign, Any] = Action(
    "reveal",
    "Reveal",
    _to_reveal,
    _reveal,
    public_labels=True,
    label=lambda campaign: "Reveal the answers" if campaign.ballot else "Reveal a secret",
)

"""Making characters, major and minor, and billing a player as the game master."""

from functools import partial
from typing import Any

from turntale import (
    Action,
    Choice,
    Counter,
    Entries,
    Form,
    Model,
    Option,
    Prompt,
    Refused,
    Seat,
    Table,
    Text,
    Words,
    player,
)
from turntale_freeform import by_place, sealed, typed
from turntale_freeform.events import CharacterMade
from turntale_freeform.game_file import TABLES
from turntale_freeform.state import Campaign, Character, Field
from turntale_freeform.things import GROUP, SECRET, SECRETS, whose_sheet

_MOST_CHARACTERS = 50
_NOBODY = "nobody"
_SECRET_NPC = "secret_npc"
_TITLES = {
    "character": "New character",
    "npc": "New minor character",
    _SECRET_NPC: "New secret character",
}


class Wanted(Model):
    name: Words
    text: Words | None
    playbook: str | None = None
    sheet: str | None = None
    secret: bool | None = None


def check_room(characters: list[Character]) -> None:
    if len(characters) >= _MOST_CHARACTERS:
        raise Refused(f"A table holds {_MOST_CHARACTERS} characters. Remove one first.", "too_long")


def _offer(id_: str, campaign: Campaign, seat: Seat) -> Form[Wanted]:
    """The name of a character who is there already changes whether they are a minor one."""
    is_minor = id_ != "character"
    known = [each.name for each in campaign.characters if is_minor or each.minor]
    known += [each.name for each in campaign.screen(seat).characters]
    help = "Anyone can voice them." if is_minor else "You can then speak as them."
    fields: list[Prompt[Any]] = [
        Text("name", "What is their name?", help=help, max_length=100, known=known),
        Text("text", "Who are they?").optional(),
    ]
    if playbooks := [Option(name, name) for name in TABLES.of(campaign).playbooks]:
        fields.append(Choice("playbook", "From which playbook?", playbooks).optional())
    help = "Theirs gets the same notes, clocks, counters and lists, empty."
    like = whose_sheet(campaign.characters, "With a sheet like whose?", help)
    split = partial(typed.character, has_playbooks=bool(playbooks), has_sheets=bool(like))
    if id_ == _SECRET_NPC:
        return Form("character", _TITLES[id_], partial(Wanted, secret=True), fields + like, split)
    return Form("character", _TITLES[id_], Wanted, [*fields, *like, SECRET], split)


def _make(id_: str, table: Table[Campaign], seat: Seat, wanted: Wanted) -> None:
    campaign, keeper = table.state, seat if wanted.secret else ""
    if old := next((each for each in campaign.characters if each.name == wanted.name), None):
        return _recast(table, seat, old, wanted, minor=id_ != "character")
    if any(each.name == wanted.name for each in campaign.screen(seat).characters):
        message = f"{wanted.name} is a secret character of yours. Reveal them, or use another name."
        raise Refused(message, "name_taken")
    check_room(campaign.screen(keeper).characters if keeper else campaign.characters)
    minor = id_ != "character" or seat == campaign.game_master
    made = Character(name=wanted.name, owner=seat, minor=minor)
    if wanted.playbook and wanted.sheet:
        raise Refused("Give a playbook, or a sheet to copy, and not both.", field="sheet")
    if wanted.playbook:
        playbook = TABLES.of(campaign).playbooks[wanted.playbook]
        made.fields = [Field(title="Playbook", text=Words(wanted.playbook))]
        made.moves = playbook.moves
        made.add(playbook)
    elif wanted.sheet:
        model = by_place.find(campaign.pages(), by_place.page_id(wanted.sheet))
        made.fields = [Field(title=each.title) for each in model.fields if each.title != "About"]
        made.counters = [Counter(title=each.title, size=each.size) for each in model.counters]
        made.lists = [Entries(title=each.title) for each in model.lists]
    made.fields.insert(0, Field(title="About", text=wanted.text or Words("")))
    return table.record(CharacterMade(character=made, keeper=keeper), to=keeper or None)


def _recast(
    table: Table[Campaign], seat: Seat, old: Character, wanted: Wanted, minor: bool
) -> None:
    if old.minor == minor or wanted.text or wanted.playbook or wanted.sheet or wanted.secret:
        raise Refused(f"There is a character called {old.name} already.", "name_taken")
    if minor and old.owner != seat:
        raise Refused(f"{old.name} is {player(old.owner)}'s character.", "name_taken")
    table.set(old, "minor", minor)
    table.set(old, "owner", seat)
    news = f"{old.name} is now a minor character" if minor else f"{player(seat)} plays {old.name}"
    table.tell(f"{news}.", mechanic=True)


def _making(id_: str, group: str) -> Action[Campaign, Wanted]:
    def is_secret(campaign: Campaign, seat: Seat, wanted: Wanted) -> bool:
        return bool(wanted.secret)

    offer, make, private = partial(_offer, id_), partial(_make, id_), group == SECRETS or is_secret
    return Action(id_, _TITLES[id_], offer, make, private=private, group=group, public_labels=True)


def _to_bill(campaign: Campaign, seat: Seat) -> Choice[str]:
    players = [Option(each, player(each)) for each in campaign.seats]
    help = "The characters that they make are minor ones."
    return Choice("gm", "Who is the game master?", [*players, Option(_NOBODY, "Nobody")], help=help)


def _bill(table: Table[Campaign], seat: Seat, chosen: str) -> None:
    table.set(table.state, "game_master", "" if chosen == _NOBODY else chosen)
    who = "Nobody" if chosen == _NOBODY else player(chosen)
    table.tell(f"{who} is the game master.", mechanic=True)


ACTIONS = [_making("character", GROUP), _making("npc", GROUP)]
SECRET_ACTION = _making(_SECRET_NPC, SECRETS)
BILL = Action("gm", "Game master", _to_bill, _bill, group=sealed.GROUP)

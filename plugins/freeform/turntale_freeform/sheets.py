"""Drawing the sheets. Anyone may change anything that they see, as in a shared document."""

from collections.abc import Iterator

from turntale import Block, Editable, Fields, Items, Seat, Sheet, Tap, player
from turntale_freeform import moves
from turntale_freeform.state import Campaign, Character, Page


def blocks(campaign: Campaign, viewer: Seat | None) -> Iterator[Block]:
    """A protagonist's sheet is first of all their player's."""
    for each in sorted(campaign.characters, key=lambda each: each.minor):
        by = None if each.minor else list(dict.fromkeys([each.owner, *campaign.seats]))
        yield _sheet(campaign, each, by, "anyone" if each.minor else player(each.owner), "roll")
    yield from _blocks_of(campaign.shared, None, "Notes")
    screen, own = campaign.screen(viewer), [viewer or ""]
    for each in screen.characters:
        yield _sheet(campaign, each, own, "you, in secret", "secret_roll")
    for id_, page in screen.pages.items():
        sheet = campaign.pages().get(id_)
        title = f"{sheet.name}, in secret" if isinstance(sheet, Character) else "Your secrets"
        if within := list(_blocks_of(page, own)):
            yield Sheet(title, within)


def _sheet(
    campaign: Campaign, character: Character, by: list[Seat] | None, played_by: str, roll: str
) -> Sheet:
    known = [("Name", character.name), ("Played by", played_by)]
    heading = Fields("", known, {"Name": Editable(character, "name", by)})
    tap = Tap(roll, {"sheet": character.id})
    within = list(_blocks_of(character, by, tap=tap))
    if campaign.over:
        return Sheet(character.name, within)
    own = [moves.item(each, tap) for each in moves.known(campaign) if each.name in character.moves]
    return Sheet(character.name, [heading, *within, *[Items("Moves", own)] * bool(own)])


def _blocks_of(
    page: Page, by: list[Seat] | None, notes: str = "", tap: Tap | None = None
) -> Iterator[Block]:
    if page.fields:
        edits = {each.title: Editable(each, "text", by) for each in page.fields}
        yield Fields(notes, [(each.title, each.text) for each in page.fields], edits)
    for each in page.counters:
        track = each.block(by)
        if tap and not each.size:
            track.tap = Tap(tap.action, {"dice": each.title, **tap.fields})
        yield track
    yield from (each.block(by) for each in page.lists)

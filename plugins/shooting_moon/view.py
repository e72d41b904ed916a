"""The shared character sheet. Nothing in this game is secret, so every seat sees the same."""

from shooting_moon.sheet import (
    BELONGINGS,
    BELOVED,
    HALVES,
    ROLES,
    SUITOR1,
    SUITOR2,
    Romance,
    Trait,
    TraitKind,
)
from shooting_moon.wording import dice
from turntale import Block, Fields, Item, Items, Seat, Sheet, Track, Web, author, player

BOXES = 12

_CIRCUMSTANCES = (TraitKind.OPPORTUNITY, TraitKind.OBSTACLE, TraitKind.DREAM)
_PARTS = {
    "Attributes": (TraitKind.ATTRIBUTE,),
    "Nature": HALVES,
    "Circumstances": _CIRCUMSTANCES,
    "Person, Place and Thing": BELONGINGS,
    "Conflict": (TraitKind.CONFLICT,),
    "Gained in play": (TraitKind.GAINED,),
}


def shared_sheet(state: Romance, viewer: Seat | None) -> list[Block]:
    """Draw the parts of the sheet that have something written in them."""
    blocks = [
        _fields("The romance", {"Setting": state.setting, "Prize": state.prize}),
        _scene(state),
        _scrap_paper(state),
        *(_character(state, each) for each in (SUITOR1, BELOVED, SUITOR2)),
        _world(state),
    ]
    return [block for block in blocks if block]


def _fields(title: str, values: dict[str, str | None]) -> Fields | None:
    filled = [(label, value) for label, value in values.items() if value]
    return Fields(title, filled) if filled else None


def _scene(state: Romance) -> Fields | None:
    scene = state.scene
    pools = [f"{state.name(seat)} {dice(count)}" for seat, count in scene.dice.items()]
    values = {
        "Location": scene.location and state.label(scene.location),
        "Level": str(scene.level or ""),
        "The Hurdle draws on": scene.hurdle and state.label(scene.hurdle),
        "Trait at stake": scene.stake,
        "Pools": ", ".join(pools),
    }
    return _fields("This turn", values)


def _scrap_paper(state: Romance) -> Items | None:
    waiting = [
        Item(f"{pair.synonym} / {pair.antonym}", f"from {state.label(pair.attribute)}")
        for pair in state.pairs
        if not pair.assigned
    ]
    return Items("Pairs to assign", waiting) if waiting else None


def _character(state: Romance, id_: Seat) -> Sheet:
    character, role = state.characters[id_], ROLES[id_]
    played_by = player(id_) if id_ in state.seats else "both players"
    about = _fields("About", {"Played by": played_by, "Description": character.description})
    blocks: list[Block] = [about] if about else []
    if id_ in state.seats:
        goal = "the Dream" if id_ == BELOVED else "the Prize"
        note = f"won {goal}" if state.winner == id_ else f"each a die towards {goal}"
        blocks.append(Track("Points", character.points, BOXES, note, tally=True))
    for part, kinds in _PARTS.items():
        if traits := state.written(id_, *kinds):
            blocks.append(Items(part, [_item(trait) for trait in traits]))
    title = f"{character.name}, {role}" if character.name else role[0].upper() + role[1:]
    return Sheet(title, blocks)


def _item(trait: Trait) -> Item:
    heading = f"{trait.kind.title()}: " if trait.kind in (*BELONGINGS, *_CIRCUMSTANCES) else ""
    note = f"by {author(trait.text, trait.but.text) if trait.but else author(trait.text)}"
    return Item(heading + trait.label, note, trait.crossed_out)


def _world(state: Romance) -> Web | None:
    places = {id_: place for place, id_ in enumerate(state.world)}
    links = [
        (places[link], places[id_]) for id_, word in state.world.items() for link in word.links
    ]
    return Web("The World", [word.text for word in state.world.values()], links) if places else None

"""Scenes: the Framer, the Stipulator and the Resolver set one up, and then everyone plays it."""

from typing import Any

from mymf.conflicts import Dispute, conflict_prompt, raise_conflict, settle_conflict
from mymf.cues import FRAMINGS, STANDING_STIPULATIONS, STIPULATIONS
from mymf.events.scenes import (
    PartTaken,
    SceneEnded,
    SceneFramed,
    SceneOpened,
    SceneStipulated,
    ToneSet,
)
from mymf.names import character_options, in_prose, name
from mymf.pieces import EVERYONE, GUESTS, KINGS, LEADERS, PIECES, is_king
from mymf.setup import NAME_LENGTH, describe
from mymf.sheets import scene_facts
from mymf.state import Character, SceneKind, War
from turntale import (
    Action,
    Choice,
    Form,
    Model,
    Narration,
    Option,
    Prompt,
    Refused,
    Seat,
    Several,
    Table,
    Text,
    player,
)

OWN = Option("own", "Write your own")
TONE = Text(
    "tone",
    "On what note will the scene end?",
    help="One to three words. Everyone steers the scene towards it.",
    max_words=3,
    suggestions=["Bitterly", "An uneasy truce", "With laughter", "Too late"],
)


class Frame(Model):
    about: str
    framing: str = ""
    absent: str | None = None
    present: list[str] | None = None
    setting: str | None = None


class Part(Model):
    character: str | None
    someone: str | None


async def play_scene(table: Table[War]) -> None:
    """Play the scene that has been cast, from wherever it stands."""
    scene = table.state.this_scene
    if scene.kind is SceneKind.FLASHBACK:
        table.open_scene("Flashback", kind="flashback")
    else:
        table.open_scene("The Battle")
    is_set = False
    if not scene.framing:
        frame = frame_flashback if scene.kind is SceneKind.FLASHBACK else frame_battle
        is_set = bool((await frame(table)).setting)
    if not scene.stipulation:
        await stipulate(table)
    if not scene.tone:
        table.record(ToneSet(tone=await table.ask(scene.resolver, TONE)))
    if not scene.opened:
        await open_scene(table, is_set)

    while not scene.ended:
        if scene.conflict:
            await settle_conflict(table)
        await play_freely(table)


async def play_freely(table: Table[War]) -> None:
    """Leave the table to narrate, until someone raises a conflict or the Resolver ends it."""
    resolver, restless = table.state.this_scene.resolver, list(EVERYONE)
    while True:
        reply = await table.first((resolver, _closing), (restless, conflict_prompt))
        if reply.key == "end_scene":
            table.record(SceneEnded())
            return
        if isinstance(reply.value, Dispute):
            await raise_conflict(table, reply.seat, reply.value)
            return
        restless.remove(reply.seat)
        table.tell(f"{player(reply.seat)} is ready for the scene to end.", mechanic=True)


async def frame_flashback(table: Table[War]) -> Frame:
    """The framing comes from the piece that was on the square. One Leader at most is absent."""
    framer = table.state.this_scene.framer
    frame = await table.ask(framer, _flashback_frame)
    present = [frame.about, *(frame.present or [])]
    if frame.absent and frame.absent in present:
        leader = name(table.state, frame.absent)
        raise Refused(f"{leader} cannot be both in the scene and absent from it.", field="absent")
    framing = await _cue(table, framer, _framings(table.state), frame.framing, "framing")
    kings = [king for king in KINGS.values() if king != frame.absent]
    _record_frame(table, framing, frame, kings)
    return frame


async def frame_battle(table: Table[War]) -> Frame:
    """The framing is the Fight itself, and the Framer says who else is there."""
    war, fight = table.state, table.state.this_fight
    frame = await table.ask(war.this_scene.framer, _battle_frame)
    framing = f"The Fight of {in_prose(war, fight.mover)} with {in_prose(war, fight.occupant)}."
    _record_frame(table, framing, frame, fight.characters)
    return frame


async def stipulate(table: Table[War]) -> None:
    """The stipulation comes from the piece that moved."""
    stipulator, kind = table.state.this_scene.stipulator, PIECES[table.state.this_fight.mover].kind
    prompt = Choice(
        "stipulation",
        "Put a restriction on the scene",
        _cue_options(STIPULATIONS[kind]),
        help=f"These come with the {kind} that moved. Two always hold. {STANDING_STIPULATIONS}",
    )
    picked = await table.ask(stipulator, prompt)
    stipulation = await _cue(table, stipulator, STIPULATIONS[kind], picked, "stipulation")
    table.record(SceneStipulated(stipulation=stipulation))


async def open_scene(table: Table[War], is_set: bool) -> None:
    """Whoever controls the character that the scene is about runs it. It `is_set` if its Framer
    has said where and when it is."""
    scene = table.state.this_scene
    for leader in LEADERS:
        absent = KINGS[leader] not in scene.characters and leader not in scene.parts
        if absent and scene.kind is SceneKind.FLASHBACK:
            take_part(table, leader, await table.ask(leader, _part(table.state, leader)))
    if not (is_set and table.state.framing_opens):
        await table.ask(scene.controller(scene.about), _opening)
    table.record(SceneOpened())


def take_part(table: Table[War], leader: Seat, part: Part) -> None:
    if part.someone and not part.character:
        describe(table, GUESTS[leader], Character(name=part.someone))
    elif part.someone or not part.character:
        raise Refused("Give one of the two: a character on the sheets, or someone new.")
    elif table.state.this_scene.controller(part.character) in LEADERS:
        taken = name(table.state, part.character)
        raise Refused(f"A Leader already plays {taken} in this scene.", field="character")
    table.record(PartTaken(seat=leader, character=part.character or GUESTS[leader]))


def _part(war: War, leader: Seat) -> Form[Part]:
    options = character_options(war, (each for each in war.who_can_appear() if not is_king(each)))
    fields = [
        Text("someone", "Someone new, by name", max_length=NAME_LENGTH).optional(),
        Choice("character", "Or a character on the sheets", options).optional(),
    ]
    title = f"{name(war, KINGS[leader])} is not in this scene. Whom do you play?"
    rule = "In a Flashback, make it someone tied to your Leader: a parent, a forebear, an envoy."
    return Form("take_part", title, Part, fields, help=rule)


def _part_on_offer(war: War, leader: Seat) -> Form[Part] | None:
    """A Flashback asks for an absent Leader's part. In a Battle, where most are, it is an offer."""
    scene = war.scene
    if not scene or scene.kind is SceneKind.FLASHBACK or not scene.framing or scene.ended:
        return None
    playing = KINGS[leader] in scene.characters or leader in scene.parts
    return None if playing or scene.conflict else _part(war, leader)


TAKE_PART = Action(
    "take_part",
    "Play someone in this Battle",
    _part_on_offer,
    take_part,
    LEADERS,
    public_labels=True,
)


def _record_frame(table: Table[War], framing: str, frame: Frame, certain: list[str]) -> None:
    characters = list(dict.fromkeys([*certain, frame.about, *(frame.present or [])]))
    table.record(SceneFramed(framing=framing, about=frame.about, characters=characters))
    if frame.setting:
        table.tell(frame.setting)


async def _cue(table: Table[War], seat: Seat, cues: dict[str, str], picked: str, what: str) -> str:
    example = next(iter(cues.values()))
    own = Text("own", f"Write your own {what}", help=f"One sentence, such as “{example}”")
    return cues.get(picked) or await table.ask(seat, own)


def _cue_options(cues: dict[str, str]) -> list[Option[str]]:
    return [*(Option(id_, text) for id_, text in cues.items()), OWN]


def _framings(war: War) -> dict[str, str]:
    return FRAMINGS[PIECES[war.this_fight.occupant].kind]


def _who_and_where(war: War) -> list[Prompt[Any]]:
    cast = character_options(war, war.who_can_appear())
    runs = "Their player runs the scene."
    example = "Name whom it is about: “Dawn at the ford, and Ilse has not slept.”"
    return [
        Choice("about", "Whom is it about?", cast, help=runs, by_mention=True),
        Several("present", "Who else is there?", cast, min=0, by_mention=True).optional(),
        Narration("setting", "Where, when and why?", help=example, proposal=True).optional(),
    ]


def _flashback_frame(war: War) -> Form[Frame]:
    fields = [
        Choice("framing", "What does it show?", _cue_options(_framings(war))),
        *_who_and_where(war),
        Choice("absent", "Is a Leader absent?", character_options(war, KINGS.values())).optional(),
    ]
    rule = (
        "A scene from the Leaders' past, best with both of them in it. The framings come with the "
        f"{PIECES[war.this_fight.occupant].kind} that was on the square."
    )
    return Form("frame", "Frame the Flashback", Frame, fields, help=rule)


def _battle_frame(war: War) -> Form[Frame]:
    rule = "The scene is the Fight itself, here and now. You say who else is caught up in it."
    return Form("frame", "Frame the Battle", Frame, _who_and_where(war), help=rule)


def _opening(war: War) -> Narration:
    scene = war.this_scene
    title = f"Run the {scene.kind.title()}, which is about {name(war, scene.about)}. What happens?"
    rule = f"Open it, and everyone joins in until {player(scene.resolver)} ends it."
    return Narration("scene", title, help=rule, facts=scene_facts(war))


def _closing(war: War) -> Prompt[str | None]:
    scene = war.this_scene
    runner = player(scene.controller(scene.about))
    return Narration(
        "end_scene",
        f"End the {scene.kind.title()} when it is time. How does it close?",
        help=f"Close it on its tone, “{scene.tone}”. Skip to end it with no more words.",
        meanwhile=f"Play the {scene.kind.title()}, which {runner} runs. What do you say or do?",
        facts=scene_facts(war),
        warning=f"This ends the {scene.kind.title()}.",
    ).optional()

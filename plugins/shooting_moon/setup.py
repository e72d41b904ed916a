"""Setting up: the Setting, then the three characters woven together, the World and the Prize."""

from functools import partial

from shooting_moon.consent import settle
from shooting_moon.elements import NewWord, add_word, new_word_form
from shooting_moon.events import (
    CharacterNamed,
    PairAssigned,
    PairWritten,
    PrizeAgreed,
    SettingAgreed,
    TraitAdded,
    TraitModified,
)
from shooting_moon.sheet import (
    BELONGINGS,
    BELOVED,
    CHARACTERS,
    HALVES,
    ROLES,
    SUITOR1,
    SUITOR2,
    SUITORS,
    Romance,
    TraitKind,
    rival,
)
from turntale import (
    Choice,
    Form,
    Narration,
    Option,
    Phase,
    Rounds,
    Seat,
    Table,
    Text,
    player,
)

# The Setting


async def choose_setting(table: Table[Romance]) -> None:
    prompt = Text(
        "setting",
        "Propose a Setting for the romance",
        help="Any time, place or genre with some trouble in it. Everyone has to agree.",
        suggestions=["A travelling circus in its last season", "A hotel cut off by snow"],
    )
    setting = await settle(table, prompt, table.state.seats, lambda text: f"the Setting “{text}”")
    table.record(SettingAgreed(setting=setting))


# The Beloved's Attributes, and the Suitors' traits that are made from them


async def choose_attribute(table: Table[Romance], seat: Seat) -> None:
    prompt = Text(
        "attribute",
        "Give the Beloved an Attribute",
        help="A word or two for something that people in this Setting find desirable, "
        "such as “quick-witted” or “rich”. The Beloved gets six.",
    )
    text = await table.ask(seat, prompt)
    table.record(TraitAdded(character=BELOVED, kind=TraitKind.ATTRIBUTE, text=text, author=seat))


def _unused_attributes(state: Romance) -> list[Option[str]]:
    used = {pair.attribute for pair in state.pairs}
    attributes = state.standing(BELOVED, TraitKind.ATTRIBUTE)
    return [Option(trait.id, trait.label) for trait in attributes if trait.id not in used]


def _pair_form(state: Romance, seat: Seat) -> Form[PairWritten]:
    return Form(
        "pair",
        "Write a synonym and an antonym for one of the Beloved's Attributes",
        partial(PairWritten, author=seat),
        [
            Choice("attribute", "Which Attribute?", _unused_attributes(state)),
            Text("synonym", "Something like it", help="For “generous”, perhaps “open-handed”."),
            Text("antonym", "Its opposite", help="For “generous”, perhaps “stingy”."),
        ],
        help="Each Suitor will get one of the two as a trait: a few words on their sheet that earn "
        "dice when they are worked into the story. Who gets which is settled next.",
    )


async def write_pair(table: Table[Romance], seat: Seat) -> None:
    if _unused_attributes(table.state):
        table.record(await table.ask(seat, partial(_pair_form, seat=seat)))


async def _assign_half(table: Table[Romance], chooser: Seat, suitor: Seat) -> None:
    other = table.state.name(rival(suitor))
    options = [
        Option(f"{kind}.{number}", text, f"{other} gets “{opposite}”")
        for number, pair in enumerate(table.state.pairs, 1)
        if not pair.assigned
        for kind, text, opposite in (
            (TraitKind.SYNONYM, pair.synonym, pair.antonym),
            (TraitKind.ANTONYM, pair.antonym, pair.synonym),
        )
    ]
    if options:
        title = f"Choose a trait for {_whom(table.state, chooser, suitor)}"
        rule = "Take either half of anyone's pair. The other Suitor gets the other half."
        half = await table.ask(chooser, Choice("assign", title, options, help=rule))
        kind, number = half.split(".")
        synonym_to = suitor if kind == TraitKind.SYNONYM else rival(suitor)
        table.record(PairAssigned(pair=int(number), synonym_to=synonym_to))


async def assign_own(table: Table[Romance], suitor: Seat) -> None:
    await _assign_half(table, suitor, suitor)


async def assign_rival(table: Table[Romance], suitor: Seat) -> None:
    await _assign_half(table, suitor, rival(suitor))


async def assign_last(table: Table[Romance], beloved: Seat) -> None:
    await _assign_half(table, beloved, SUITOR1)


def _unmodified(state: Romance, suitor: Seat) -> list[Option[str]]:
    return [Option(t.id, t.label) for t in state.standing(suitor, *HALVES) if t.but is None]


async def _modify(table: Table[Romance], author: Seat, suitor: Seat) -> None:
    def form(state: Romance) -> Form[TraitModified]:
        return Form(
            "but",
            f"Add a “but” to a trait of {_whom(state, author, suitor)}",
            partial(TraitModified, author=author),
            [
                Choice("trait", "Which trait?", _unmodified(state, suitor)),
                Text("but", "…but what?"),
            ],
            help="Sharpen it, soften it or complicate it: stingy but “tips musicians”.",
        )

    if _unmodified(table.state, suitor):
        table.record(await table.ask(author, form))


async def modify_own(table: Table[Romance], suitor: Seat) -> None:
    await _modify(table, suitor, suitor)


async def modify_rival(table: Table[Romance], suitor: Seat) -> None:
    await _modify(table, suitor, rival(suitor))


async def modify_both(table: Table[Romance], beloved: Seat) -> None:
    for suitor in SUITORS:
        await _modify(table, beloved, suitor)


def _whom(state: Romance, seat: Seat, suitor: Seat) -> str:
    owner = "your own character" if seat == suitor else f"played by {player(suitor)}"
    return f"{state.name(suitor)} ({owner})"


# Opportunity, Obstacle and Dream; Person, Place and Thing; Conflicts

CIRCUMSTANCES = {
    SUITOR1: Text(
        TraitKind.OPPORTUNITY.value,
        "The Beloved's Opportunity: what leaves them free to be courted?",
        help="Such as “newly widowed” or “home on leave”. It is one of the Beloved's traits.",
    ),
    SUITOR2: Text(
        TraitKind.OBSTACLE.value,
        "The Beloved's Obstacle: what trouble are they up against?",
        help="Such as “her father's debts”. Trouble can be made of it, and it buys a second roll.",
    ),
    BELOVED: Text(
        TraitKind.DREAM.value,
        "Your Dream: what does the Beloved long to achieve?",
        help="Such as “to captain a ship”. Your points go towards this, not towards a Suitor.",
    ),
}


async def describe_beloved(table: Table[Romance], seat: Seat) -> None:
    prompt = CIRCUMSTANCES[seat]
    text = await table.ask(seat, prompt)
    table.record(TraitAdded(character=BELOVED, kind=TraitKind(prompt.key), text=text, author=seat))


_BELONGINGS = {
    TraitKind.PERSON: "a friend, an enemy or anyone else in their life",
    TraitKind.PLACE: "somewhere they are often found; the World begins from it",
    TraitKind.THING: "an object that they keep or use",
}


def belonging_choosers(state: Romance, suitor: Seat) -> list[Seat]:
    return [suitor, rival(suitor), BELOVED if state.three_players else suitor]


async def choose_belongings(table: Table[Romance], suitor: Seat) -> None:
    state = table.state
    for chooser in belonging_choosers(state, suitor)[len(state.written(suitor, *BELONGINGS)) :]:
        free = [kind for kind in BELONGINGS if not state.written(suitor, kind)]
        form = Form(
            "belonging",
            f"Give a Person, a Place or a Thing to {_whom(state, chooser, suitor)}",
            partial(TraitAdded, character=suitor, author=chooser),
            [
                Choice("kind", "Which?", [Option(k, k.title(), _BELONGINGS[k]) for k in free]),
                Text("text", "Who, where or what is it?"),
            ],
            help="Each Suitor gets one of each, and they count as traits.",
        )
        table.record(await table.ask(chooser, form))


async def choose_conflict(table: Table[Romance], suitor: Seat) -> None:
    prompt = Text(
        "conflict",
        "Your Conflict: what makes it hard for you to pursue the Beloved?",
        help="A vow, a secret, a debt. It earns you dice, always at the price of a new trait, "
        "and the others can turn it against you.",
    )
    text = await table.ask(suitor, prompt)
    table.record(TraitAdded(character=suitor, kind=TraitKind.CONFLICT, text=text, author=suitor))


# Finishing the characters


def _name_form(character: Seat, title: str) -> Form[CharacterNamed]:
    return Form(
        "name",
        title,
        partial(CharacterNamed, character=character),
        [
            Text("name", "Their name"),
            Narration("description", "Describe them in a line or two", proposal=True),
        ],
        help="Read the sheet, and say how its traits add up to a person: "
        "how they look, and what the other two mean to them.",
    )


async def name_characters(table: Table[Romance]) -> None:
    state = table.state
    for seat in state.seats:
        if state.characters[seat].name is None:
            table.record(await table.ask(seat, _name_form(seat, f"Name {ROLES[seat]}")))
    if not state.three_players:
        form = _name_form(BELOVED, "Propose a name for the Beloved")
        table.record(await settle(table, form, SUITORS, _name_and_description))


def _name_and_description(named: CharacterNamed) -> str:
    return f"the name “{named.name}”, and the description “{named.description}”"


# The World and the Prize


async def begin_world(table: Table[Romance]) -> None:
    written = {word.text for word in table.state.world.values()}
    for suitor in SUITORS:
        for place in table.state.standing(suitor, TraitKind.PLACE):
            if place.text not in written:
                add_word(table, place.author, NewWord(word=place.text))
    if table.state.three_players:
        prompt = Text(
            "place",
            "Add a place of the Beloved's to the World, if you like",
            help="The World, a web of words for everyone to draw on, begins with these places.",
        )
        if text := await table.ask(BELOVED, prompt.optional()):
            add_word(table, BELOVED, NewWord(word=text))


async def grow_world(table: Table[Romance], seat: Seat) -> None:
    title = "Who or what in these places could make trouble? Add a word to the World, if you like"
    if new := await table.ask(seat, lambda state: new_word_form(state, "world", title).optional()):
        add_word(table, seat, new)


async def choose_prize(table: Table[Romance]) -> None:
    prompt = Text(
        "prize",
        "Propose the Prize: what do both Suitors want from the Beloved?",
        help="A dance, a promise, a lifetime. Anyone may propose, and the two Suitors must agree.",
    )
    prize = await settle(table, prompt, SUITORS, lambda text: f"the Prize “{text}”")
    table.record(PrizeAgreed(prize=prize))
    for dream in table.state.standing(BELOVED, TraitKind.DREAM):
        table.tell(f"{table.state.name(BELOVED)}'s Dream: {dream.text}")
    for obstacle in table.state.standing(BELOVED, TraitKind.OBSTACLE):
        table.tell(f"The Obstacle: {obstacle.text}")


# The order of it all. With two players, the turns of the Beloved's seat drop out.


def two_players(state: Romance) -> bool:
    return not state.three_players


def attributes_each(state: Romance) -> int:
    return 2 if state.three_players else 3


def pairs_each(state: Romance) -> int:
    return 1 if state.three_players else 2


_ASSIGN, _MODIFY = "Assigning the pairs", "The “but”s"

SETUP: list[Phase[Romance] | Rounds[Romance]] = [
    Phase(choose_setting, title="The Setting", setup=True),
    Phase(
        choose_attribute,
        CHARACTERS,
        rounds=attributes_each,
        title="The Beloved's Attributes",
        setup=True,
    ),
    Phase(write_pair, CHARACTERS, rounds=pairs_each, title="Synonyms and antonyms", setup=True),
    Rounds(
        [
            Phase(assign_own, SUITORS, title=_ASSIGN),
            Phase(assign_rival, SUITORS, when=two_players, title=_ASSIGN),
            Phase(assign_last, [BELOVED], title=_ASSIGN),
        ],
        setup=True,
    ),
    Rounds(
        [
            Phase(modify_own, SUITORS, title=_MODIFY),
            Phase(modify_rival, SUITORS, title=_MODIFY),
            Phase(modify_both, [BELOVED], title=_MODIFY),
        ],
        rounds=pairs_each,
        setup=True,
    ),
    Phase(describe_beloved, CHARACTERS, title="The Beloved's circumstances", setup=True),
    Phase(choose_belongings, SUITORS, title="Person, Place and Thing", setup=True),
    Phase(choose_conflict, SUITORS, title="Conflicts", setup=True),
    Phase(name_characters, title="The characters", setup=True),
    Phase(begin_world, title="The World", setup=True),
    Phase(grow_world, CHARACTERS, title="The World", setup=True),
    Phase(choose_prize, title="The Prize", setup=True),
]

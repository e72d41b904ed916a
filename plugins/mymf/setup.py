"""Setup: the genre, the characters, the Stakes and the battlefield."""

from mymf.events.story import BattlefieldDescribed, CharacterDescribed, GenreAgreed, StakesAgreed
from mymf.names import listed, name
from mymf.pieces import EVERYONE, KINGS, LEADERS, TROOPS, Kind, army
from mymf.state import Character, War
from turntale import Form, Narration, Prompt, Seat, Table, Text, Words, YesNo, author

NAME_LENGTH = 60

GENRE = Text(
    "genre",
    "Propose a genre",
    help="Any of you may propose one. It tells you what a piece is: one soldier, or a whole fleet.",
    suggestions=["Low fantasy", "High fantasy", "Anime", "Space opera", "Pirates"],
)
LEADER = Form(
    "leader",
    "Who is your Leader?",
    Character,
    [
        Text("name", "Their name", max_length=NAME_LENGTH),
        Text("description", "How they look, in a few sentences", help="“Small, grey and wet.”"),
    ],
    help="Your character is the king. Make someone whom the other could love as well as hate.",
)
STAKES = Text(
    "stakes",
    "Propose the Stakes",
    help="What hangs on this battle? Make it grand, and hint at no outcome: “the future of the "
    "river towns” will do, but “how soon the river towns fall” will not.",
)
BATTLEFIELD = Narration(
    "battlefield",
    "Describe the battlefield",
    help="Draw on the genre, the Stakes and whatever the Leaders suggest: “Three miles of mud, "
    "and one causeway.”",
)

# Each field of the form of a side's forces, in the order of `army`.
FORCES = {
    "queen": ("The queen", "Nearly the Leader's equal: a lover, a sibling, a second lead."),
    "bishop_a": ("The first bishop", "Someone close to the Leader: a friend, a mentor, a peer."),
    "bishop_b": ("The second bishop", "Someone else who is close to the Leader."),
    "rook_a": ("The first rook", "A mighty ally, one of a kind, whom the Leader knows by name."),
    "rook_b": ("The second rook", "Another such ally."),
    "knights": ("The knights", "Veterans known by repute, as a pair: “the Grey Riders”."),
    "pawns": ("The pawns", "The rank and file, as a group: “the river militia”."),
}


async def pick_genre(table: Table[War]) -> None:
    table.record(GenreAgreed(genre=await _settle_together(table, GENRE)))


async def define_leaders(table: Table[War]) -> None:
    for seat, leader in (await table.together(LEADERS, LEADER)).items():
        describe(table, KINGS[seat], leader)
        table.tell(f"{leader.name}, a Leader. {leader.description}")


async def define_pieces(table: Table[War], leader: Seat) -> None:
    answers = await table.ask(TROOPS, lambda war: _forces(war, leader)) or {}
    characters = dict.fromkeys(piece.character for piece in army(leader) if piece.kind != Kind.KING)
    named = []
    for field, character in zip(FORCES, characters, strict=True):
        called, description = answers.get(field), answers.get(f"{field}_description")
        if called or description:
            named.append(called or name(table.state, character))
            describe(table, character, Character(name=named[-1], description=description))
    if named:
        table.tell(f"With {name(table.state, KINGS[leader])}: {listed(named)}.")


async def decide_stakes(table: Table[War]) -> None:
    table.record(StakesAgreed(stakes=await _settle_together(table, STAKES)))


async def define_battlefield(table: Table[War]) -> None:
    table.record(BattlefieldDescribed(battlefield=await table.ask(TROOPS, BATTLEFIELD)))


def describe(table: Table[War], character: str, sheet: Character) -> None:
    table.record(
        CharacterDescribed(character=character, name=sheet.name, description=sheet.description)
    )


async def others_agree(table: Table[War], proposer: Seat, proposal: str, if_not: str) -> bool:
    others = [seat for seat in EVERYONE if seat != proposer]
    title = f"Do you agree? {author(proposal, seat=proposer)} proposes: {proposal}"
    return await table.agree(others, YesNo("agree", title, help=if_not))


async def _settle_together(table: Table[War], prompt: Text) -> Words:
    while True:
        proposal = await table.first((EVERYONE, prompt))
        if await others_agree(
            table, proposal.seat, proposal.value, "If not, anyone proposes anew."
        ):
            return proposal.value


def _forces(war: War, leader: Seat) -> Prompt[dict[str, Words | None] | None]:
    fields = []
    for key, (title, help_) in FORCES.items():
        fields.append(Text(key, f"{title}: name", help=help_, max_length=NAME_LENGTH).optional())
        fields.append(Text(f"{key}_description", f"{title}: in a line").optional())
    return Form(
        "forces",
        f"Who fights for {name(war, KINGS[leader])}?",
        dict,
        fields,
        help="Take ideas from the Leaders. Leave blank whom you like: they can be named later.",
    ).optional()

"""Tables laid for tests. Ana and Bo lead; `play.roll` gives the dice, which are manual."""

from itertools import takewhile

from mymf import PIECES, turntale_game
from turntale.testing import Playtest

SEATS = ("leader1", "leader2", "troops")


def before_layout(**settings):
    """Play the Salt Crown's answers, as far as the choice of a layout."""
    play = Playtest("mymf", players=3, dice="manual", **settings)
    answers = turntale_game().setups[0].answers(play.state)
    for seat, key, value in takewhile(lambda answer: answer[1] != "layout", answers):
        play.answer(seat, key, value)
    return play


def battlefield(house_rules=(), options=None, **squares):
    """Begin turn 1 with these pieces on these squares, and the rest packed in from rank 10 down."""
    play = before_layout(house_rules=list(house_rules), options=options or {})
    spare = (f"{file}{rank}" for rank in (10, 9, 8, 7) for file in "abcdefghij")
    play.answer("troops", "layout", "by_hand")
    for piece in PIECES:
        play.answer("troops", "square", squares.get(piece) or next(spare))
    play.answer("troops", "adjust", None)
    play.answer("troops", "moment", "The horns sound.")
    return play


def awaited(play):
    return [(prompt.seat, prompt.key) for prompt in play.prompts if not prompt.aside]


def reply(play, key, value):
    """Answer the one open prompt of this key, whoever holds it."""
    play.answer(play.prompt(key).seat, key, value)


def option_ids(prompt, field=None):
    chosen = next(each for each in prompt.fields if each.key == field) if field else prompt
    return [option.id for option in chosen.options]


def reach(play, start):
    return {step.end for step in play.prompt("move").moves if step.start == start}


def leaders_turn(play, first="leader1"):
    if ("troops", "move") in awaited(play):
        play.answer("troops", "move", None)
    for face in (6, 1) if first == "leader1" else (1, 6):
        play.roll(face)


def open_scene(play, about="king1"):
    """Set up the scene that has been cast, and open it."""
    frame = {"about": about}
    if "framing" in [field.key for field in play.prompt("frame").fields]:
        frame["framing"] = "1"
    reply(play, "frame", frame)
    reply(play, "stipulation", "1")
    reply(play, "tone", "Bitterly")
    reply(play, "scene", "It begins.")


def in_flashback(play, role="stipulator"):
    reply(play, "role", role)
    open_scene(play)
    return play


def in_battle(play, flashback_role="stipulator", battle_role="framer"):
    in_flashback(play, flashback_role)
    reply(play, "end_scene", None)
    reply(play, "role", battle_role)
    open_scene(play, about="1")
    return play


def to_aftermath(play, **roles):
    in_battle(play, **roles)
    reply(play, "end_scene", "It ends.")
    return play


def resolve(play, **fields):
    asked = [field.key for field in play.prompt("aftermath").fields]
    usual = {"removed": "both", "fate": "Taken captive.", "holder": "1", "truth": "Bears a scar."}
    reply(play, "aftermath", {key: usual[key] for key in asked} | fields)


def fight(play, **fields):
    resolve(to_aftermath(play), **fields)


def rook_attacks_bishop(**settings):
    play = battlefield(rook1a="c2", bishop2a="c4", **settings)
    play.answer("troops", "move", "c2 c4")
    return play


def conflict(play, one, other, seat="troops", **fields):
    play.answer(seat, "conflict", {"over": "The last boat", "one": one, "other": other, **fields})


def betray(play, truth):
    if awaited(play)[0][1] == "stand":
        reply(play, "stand", "betray")
    reply(play, "betray", {"truth": truth, "how": "In a panic.", "reversal": "No longer so."})


def accept(play):
    """Have each side that is asked leave the conflict as it stands."""
    while awaited(play)[0][1] == "stand":
        reply(play, "stand", "accept")


def remove(play, *pieces):
    for piece in pieces:
        play.act("troops", "remove_piece", piece, reason="Swept away")


def put(play, piece, square, ruling="move_piece"):
    play.act("troops", ruling, {"piece": piece, "square": square}, reason="A slip")


def block(play, title):
    """Find a block of the public view, at any depth, by how its title begins."""
    blocks = list(play.view(None))
    while not (found := blocks.pop(0)).title.startswith(title):
        blocks += getattr(found, "blocks", [])
    return found

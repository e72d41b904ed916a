"""What lies on the table: the scene, the board, how near the end is, and the sheets."""

from functools import cache

from mymf.board import SIZE
from mymf.cues import STANDING_STIPULATIONS
from mymf.names import listed, name, piece_label
from mymf.pieces import CHARACTERS, KINGS, LEADERS, PIECES, Kind, Piece, army
from mymf.state import Fight, Scene, Truth, War
from mymf.triggers import progress, trigger_title
from turntale import Block, Fields, Grid, Item, Items, Seat, Sheet, Step, Token, Track, player

_SYMBOLS = [dict(zip(Kind, symbols, strict=True)) for symbols in ("♔♕♗♖♘♙", "♚♛♝♜♞♟")]


def view(war: War, viewer: Seat | None) -> list[Block]:
    """Everyone sees the same: this game has no secrets."""
    blocks: list[Block] = []
    if premise := _filled(Genre=war.genre, Stakes=war.stakes, Battlefield=war.battlefield):
        blocks.append(Fields("The war", premise))
    if war.characters or war.truths:
        blocks += [_side(war, leader) for leader in LEADERS]
    if war.squares or war.battlefield:
        blocks.append(_board(war))
    if war.turn:
        blocks.append(_the_end(war))
    if war.final:
        blocks += _futures(war)
    if war.fight:
        blocks.append(_fight(war, war.fight))
    return blocks


def _filled(**values: str) -> list[tuple[str, str]]:
    return [(label, value) for label, value in values.items() if value]


def _side(war: War, leader: Seat) -> Items:
    ids = dict.fromkeys(id_ for piece in army(leader) for id_ in (piece.character, piece.id))
    entries = [_entry(war, id_) for id_ in ids if id_ in CHARACTERS or id_ in war.characters]
    title = f"{name(war, KINGS[leader])}, played by {player(leader)}"
    return Items(title, entries)


def _entry(war: War, id_: str) -> Item:
    """One line of a side's sheet: a character, or a knight that is described singly."""
    pieces = _pieces_of(id_)
    left = sum(piece.id not in war.removed for piece in pieces)
    kind = f"{pieces[0].kind}s, {left} of {len(pieces)} left" if len(pieces) > 1 else pieces[0].kind
    description = war.characters[id_].description if id_ in war.characters else None
    truths = [_truth(truth) for truth in war.truths_of(id_).values()]
    return Item(f"{name(war, id_)}: {kind}", description or "", not left, truths)


@cache
def _pieces_of(id_: str) -> list[Piece]:
    return [piece for piece in PIECES.values() if id_ in (piece.character, piece.id)]


def _truth(truth: Truth) -> Item:
    note = f"reversed from “{truth.was}”" if truth.reversed else ""
    return Item(truth.text, note, crossed_out=truth.negated)


def _board(war: War) -> Grid:
    tokens = []
    for piece in PIECES.values():
        if square := war.squares.get(piece.id):
            side = LEADERS.index(piece.side)
            label = piece_label(war, piece.id)
            tokens.append(Token(square, _SYMBOLS[side][piece.kind], label, side, piece.id))
    sides = [name(war, king) for king in KINGS.values()]
    last_move = Step(*war.last_move) if war.last_move and not war.final else None
    return Grid("The battlefield", SIZE, SIZE, tokens, sides, last_move)


def _the_end(war: War) -> Block:
    if war.trigger:
        title = "The Final Conflict" if war.final else "The Final Conflict follows this scene"
        return Fields(title, [("Triggered by", trigger_title(war))])
    tracks = [Track(each.title, each.have, each.need) for each in progress(war)]
    return Sheet("The Final Conflict comes with any of", tracks)


def _futures(war: War) -> list[Block]:
    visions = [
        Item(vision, name(war, KINGS[seat]), crossed_out=war.future not in (None, seat))
        for seat, vision in war.visions.items()
    ]
    return [Items("Visions of the future", visions)] if visions else []


def _fight(war: War, fight: Fight) -> Block:
    mover, occupant = (piece_label(war, piece) for piece in fight.pieces)
    summary = [("Fight", f"{mover} against {occupant}, on {fight.square}")]
    scene = fight.scene
    if not scene:
        return Fields("A Fight", summary)
    blocks: list[Block] = [Fields("The scene", summary + _scene(war, scene))]
    in_play = [
        Item(name(war, character), children=[_truth(truth) for truth in truths.values()])
        for character in scene.characters
        if (truths := war.truths_of(character))
    ]
    if in_play:
        blocks.append(Items("Truths in play", in_play))
    return Sheet(scene.kind.title(), blocks)


def _scene(war: War, scene: Scene) -> list[tuple[str, str]]:
    cast = [f"{name(war, each)} ({player(scene.controller(each))})" for each in scene.characters]
    return _filled(
        Framer=player(scene.framer),
        Stipulator=player(scene.stipulator),
        Resolver=player(scene.resolver),
        Framing=scene.framing,
        About=name(war, scene.about) if scene.about else "",
        Cast=listed(cast) if cast else "",
        Stipulation=scene.stipulation,
        Always=STANDING_STIPULATIONS,
        Tone=scene.tone,
        Conflict=scene.conflict.over if scene.conflict else "",
    )


def scene_facts(war: War) -> list[tuple[str, str]]:
    """What shapes a scene. Its Truths stay on the sheets: they would fill a phone's screen."""
    scene = war.this_scene
    return _filled(Framing=scene.framing, Restriction=scene.stipulation, Tone=scene.tone)

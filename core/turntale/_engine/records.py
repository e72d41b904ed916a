"""The stored form of a move. These names are the format: add fields, never change them."""

import re
from enum import Flag, auto
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET, Raw, Struct

from turntale._basics import limits
from turntale._basics.pictures import Picture, Pin
from turntale._game.asking import Secrecy
from turntale._game.models import Audience, Seat
from turntale._game.prompts.labels import Labels


class Standing(Flag):
    """What the readers of a log need to know of a kind of move."""

    ASIDE = 0
    """It stands outside undo and changes nothing, as table talk does."""
    INTERRUPTS = auto()
    """It makes a request for consent lapse."""
    UNDOABLE = auto()
    """It is part of the timeline."""
    SCRIPTED = auto()
    """The rules take part in it."""
    CARE = auto()
    """It changes the table itself, or its story. Such moves are rare, and are indexed."""
    BY_THE_RULES = INTERRUPTS | UNDOABLE | SCRIPTED


KINDS: dict[str, Standing] = {}
"""Every kind of move. The verbs declare them, and these sets follow from that."""
PLAY: set[str] = set()
SCRIPTED: set[str] = set()
CARE: set[str] = set()


def add_kind(kind: str, standing: Standing) -> None:
    KINDS[kind] = standing
    sets = {Standing.UNDOABLE: PLAY, Standing.SCRIPTED: SCRIPTED, Standing.CARE: CARE}
    for flag in standing:
        sets.get(flag, set()).add(kind)


LARGEST_SERIAL = 2**31 - 1
"""The largest serial number that fits in a link."""

NOBODY, ANYONE = "", "*"
"""Values of `Move.secrets_of`: there has been no secret, or not only those of one seat."""

UNSEEN = "unseen"
"""What viewers are told is the kind of a move that they may not know of. It is never stored."""

Cast: TypeAlias = dict[Seat, list[str]]
"""The names of each seat's characters. They hold handles."""

PROMPT_ID = re.compile(r"[1-9][0-9]{0,8}\.[1-9][0-9]{0,3}")
WORDS_ID = re.compile(f"w{PROMPT_ID.pattern}")


def _as_plain_string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"Encoding objects of type {type(value).__name__} is unsupported")
    return str.__str__(value)


encode = msgspec.json.Encoder(enc_hook=_as_plain_string).encode


class StoredEvent(Struct, omit_defaults=True, gc=False):
    name: str
    data: Raw
    text: str = ""
    version: int = 1
    to: Audience = None
    mechanic: bool = False
    seen_as: str = ""
    """The id that viewers get for a roll. It counts only rolls with the same audience."""
    picture: Picture | None = None


class Heading(Struct, omit_defaults=True, gc=False):
    """A chapter or a scene that opens within a turn. It is no event, so replay ignores it."""

    after: int
    """How many of its move's events come before it."""
    text: str
    scene: str | None = None
    """None for a chapter. A scene's kind, which may be empty."""


class StoryEdit(Struct, omit_defaults=True):
    """The value of an edit. Its move's key is the id of the passage that it is about."""

    how: Literal["reword", "hide", "insert", "revert", "language"]
    text: str = ""
    """The handle of the new words."""
    move: int = 0
    """The edit that it reverts."""
    language: str = ""
    """A tag such as `pt-BR`."""


TITLE, END = "title", "end"
"""The ids of the places that every story has. What is inserted after the end is the epilogue."""


class Deadline(Struct, array_like=True, gc=False):
    """A time limit, as it is stored with each of its prompts."""

    name: str
    seconds: int
    due: int
    """Seconds since 1970, UTC."""


class Open(Struct, array_like=True, omit_defaults=True, gc=False):
    """A prompt that a move left open."""

    id: str
    seat: Seat
    key: str
    aside: bool = False
    id_before_undo: str = ""
    """Its first id, if an undo has since given it another."""
    id_before_change: str = ""
    """Its id before an action first changed it, if one has."""
    action: int = 0
    """The move that began the action that asks it, if the turn does not."""
    deadline: Deadline | None = None
    unseen: bool = False

    @property
    def first_id(self) -> str:
        """The id that it opened with."""
        return self.id_before_change or self.id_before_undo or self.id


class TextRef(Struct, omit_defaults=True, gc=False):
    """A move's reference to a text: its id, its digest and its limits, but not its words."""

    id: str
    digest: str
    to: Audience = None
    narration: bool = False
    max_length: int = limits.TEXT
    max_words: int | None = None
    signed: bool = False
    """Though it is private, it bears its writer's name once it is revealed."""
    picture: str = ""
    """The digest of the picture that it describes. It has the text's salt."""
    pins: list[Pin] | None = None
    """Those of that picture, if it is a sketch."""


class FileRef(Struct, omit_defaults=True):
    name: str
    digest: str
    reading: str = ""
    """A digest of what the game made of it. Formats 1 and 2 have none."""


class Opening(Struct, omit_defaults=True):
    """How a session was created."""

    game: str
    title: str
    players: dict[Seat, str]
    seats: dict[Seat, str]
    options: dict[str, Any] = {}
    house_rules: list[str] = []
    manual_dice: bool = False
    setup: str = ""
    files: dict[str, FileRef] = {}
    pace: int = 0
    """The seconds that the table waits for a player before it reminds them, if it does."""
    private_dice: bool = False
    """Private rolls have uses of chance of their own. It is false only in formats 1 and 2."""
    pictures: dict[str, str] = {}
    """The digests of the game's pictures, by their names. They are stored as files are."""


class RulesShape(Struct):
    """The phases and fields that some rules had, so that later rules can tell what is new."""

    phases: list[str]
    models: dict[str, list[str]]
    """The fields of each model in the state."""


class Detour(Struct, omit_defaults=True):
    """How a move got round a turn whose script fails before it has asked anything."""

    halt_at: int = 0
    """That turn's serial number. It is started, and its script is not run."""
    why: str = ""
    leave_phase: bool = False
    """A skip met the same fault in the next turn, so it passed over the rest of the phase."""


class Seed(Struct, omit_defaults=True):
    """The source of chance from this move on."""

    bits: str
    predictable: bool = False


class Jump(Struct, omit_defaults=True):
    """An undo or a redo: play now stands as it did after move `to`.

    With `only`, it is a removal: the moves after `to` are made again, without the last of `moves`.
    """

    to: int
    moves: list[int]
    """The moves taken back, or brought back."""
    ahead: int | None = None
    """The undo that a redo would reverse: after this redo, or before this undo."""
    crossed: list[str] = []
    """The rolls and reveals that had to be forced, in words."""
    foreseen: list[str] = []
    """The ids of the rolls and draws that were taken back, and will fall the same way again."""
    only: bool = False


class Move(Struct, omit_defaults=True):
    move: int
    kind: str
    """One of `KINDS`, unless a newer Turntale made it."""
    at: int
    """Seconds since 1970, UTC."""
    seat: Seat | None = None
    key: str = ""
    """The prompt, the action, or the id of the text or the seat that the move is about."""
    action: int = 0
    """For an answer, the move that began the action that asked for it, if the turn did not."""
    value: Any = UNSET
    secret: Secrecy = ""
    seen_by: Audience = None
    """If it is unseen, the only seats that learn what kind of move it is, and whose."""
    ruling: bool = False
    via: Literal["", "stand_in", "setup", "presumed", "bot", "fork"] = ""
    """`stand_in` if it was asked for one move, and `bot` if it moved because it has the seat."""
    program: bool = False
    """A program made it for its seat."""
    voice: str = ""
    """The name of the character who speaks a narration. It holds handles."""
    title: str = ""
    """The prompt's or the action's. With `labels`, it lets the log be worded without the game."""
    labels: Labels = []
    words: list[TextRef] = []
    events: list[StoredEvent] = []
    headings: list[Heading] = []
    jump: Jump | None = None
    opening: Opening | None = None
    seed: Seed | None = None
    link: int = 0
    """The random serial number of the link that a hand-over, or a newcomer's join, gives out."""
    struck: list[str] = []
    """The texts that a strike destroyed, or that a fork never got."""
    rules: str = ""
    rules_shape: RulesShape | None = msgspec.field(default=None, name="outline")
    """Stored only with the first move that these rules make."""
    checksum: str = ""
    """A checksum of the state afterwards, if the move changed it."""
    cast: Cast | None = None
    """Stored only when it changes, so that a listing has the characters without the game."""
    voices: Cast | None = None
    """The minor characters that each seat was first to voice. Stored only when it changes."""
    files: dict[str, FileRef] = {}
    """The file that a `load` brings."""
    detour: Detour | None = None
    request: str = ""
    fingerprint: str = ""

    # Where play stands afterwards, so that it is known without the game. No phase means over.
    phase: str = ""
    turn: int = 0
    restarted: bool = False
    """The turn may have been begun afresh. Formats 1 and 2 did not say."""
    open: list[Open] = []
    due: int = 0
    """When the first of their time limits runs out, unless the table is paused."""
    late: dict[Seat, str] = {}
    """Each seat whose time ran out and that has not answered since, with that prompt's key."""
    attendance: dict[Seat, bool] = {}
    """Whether each seat that has been joined or left is at the table."""
    secrets_of: str | None = None
    """Who has had secrets so far: see `secrets_after`. Formats 1 and 2 did not say."""
    cast_at: int = 0
    """The move that has the present `cast`, if any has."""
    voices_at: int = 0
    """The same, for `voices`."""
    bot_due: int = 0
    """When the stand-in is to move for a seat that it has, if it is."""
    reminders: dict[Seat, int] = {}
    """At a table with a pace, when each awaited player is to be reminded; 0 once they have been."""

    @property
    def next_due(self) -> int:
        """When the table next has to move by itself, or 0."""
        if not (self.bot_due or self.reminders):
            return self.due
        return min(filter(None, (self.due, self.bot_due, *self.reminders.values())), default=0)

    @property
    def awaited(self) -> list[Seat]:
        return list(dict.fromkeys(each.seat for each in self.open if not each.aside))

    @property
    def openly_awaited(self) -> list[Seat]:
        """Those whom everyone knows the table to be waiting for."""
        return list(dict.fromkeys(p.seat for p in self.open if not (p.aside or p.unseen)))

    def has_been_reminded(self, seat: Seat) -> bool:
        """Say whether the table still waits, openly or not, for a seat that has had a reminder."""
        return self.reminders.get(seat) == 0

    def is_overdue(self, seat: Seat) -> bool:
        return self.has_been_reminded(seat) and seat in self.openly_awaited

    @property
    def may_be_restarted(self) -> bool:
        return self.restarted or self.secrets_of is None

    @property
    def starts_turn(self) -> bool:
        return any(event.name == "turn_started" for event in self.events)

    def secrets_after(self, before: str) -> str:
        """Say who has had secrets up to and including this move: `NOBODY`, one seat, or `ANYONE`.

        The answer gives no secret away. Everyone knows who makes a private move that is not
        unseen, and everything that led to the first private event was public. Later private events
        are not looked at.
        """
        if self.seen_by is not None and self.kind in SCRIPTED:
            return ANYONE
        if self.secret == "private" and self.kind in SCRIPTED and self.seat:
            return self.seat if before in (NOBODY, self.seat) else ANYONE
        if before == NOBODY:
            for event in self.events:
                if event.to is not None:
                    return ANYONE
        return before

    @property
    def removes(self) -> int:
        """The one move that it takes out of the middle of play, or 0."""
        return self.jump.moves[-1] if self.jump and self.jump.only else 0

    @property
    def changes(self) -> list[StoredEvent]:
        """The events of a `set` or a `load` that its player chose. A script's may follow them."""
        count = len(self.value) if isinstance(self.value, list) else 1
        return self.events[:count] if self.kind in ("set", "load") else []

    @property
    def file_refs(self) -> dict[str, FileRef]:
        """The files that it gives the rules."""
        return self.opening.files if self.opening else self.files

    @property
    def file_digests(self) -> set[str]:
        """Those of all that is stored with it as a file."""
        pictures = self.opening.pictures.values() if self.opening else ()
        return {*(each.digest for each in self.file_refs.values()), *pictures}

    @property
    def is_stand_ins(self) -> bool:
        return self.via in ("stand_in", "bot")

    @property
    def edit(self) -> StoryEdit:
        return msgspec.convert(self.value, StoryEdit)


decode_move = msgspec.json.Decoder(Move).decode


class ChainEntry(Struct, gc=False):
    """A move's exact bytes, and its place in the hash chain."""

    move: int
    hash: str
    nonce: str
    body: bytes


class StoredText(Struct, gc=False):
    """A player's text, stored apart from its move. A strike leaves `text` and `salt` None."""

    id: str
    text: str | None
    salt: str | None
    to: Audience = None
    amends: str | None = None


class Record(Struct):
    """All that is stored for one move."""

    entry: ChainEntry
    move: Move
    texts: list[StoredText]
    files: dict[str, bytes] = {}
    """The files that its move names, by their digests."""
    pictures: dict[str, bytes] = {}
    """The pictures that its texts describe, by the texts' ids."""


class Snapshot(Struct, frozen=True):
    """The state as it was at one `turn_started` event. `stretches` makes those in mid-turn."""

    move: int
    event: int
    state: bytes


def move_of(id_: str) -> int:
    """Return the move that a prompt or a text dates from: 14 for `14.1` and `w14.1`."""
    return int(id_.lstrip("w").partition(".")[0])


def use_of_chance(event: StoredEvent) -> str:
    """Return the id from which a roll or a draw derives, or for any other event, nothing."""
    return msgspec.json.decode(event.data)["chance"] if event.name in ("rolled", "drew") else ""

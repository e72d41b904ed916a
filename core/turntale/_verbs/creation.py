"""Making the first moves of a session: a new one, or a fork."""

import os
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from hashlib import sha256
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from turntale._basics import limits
from turntale._basics.dice import CHOSEN_SEED
from turntale._basics.durations import seconds_in
from turntale._basics.errors import Fault, Refused, some, unknown
from turntale._basics.matching import find, loose
from turntale._basics.paths import expanded
from turntale._engine.chain import file_digest
from turntale._engine.deadlines import granted_afresh
from turntale._engine.records import NOBODY, FileRef, Move, Opening, Record, Seed, Standing
from turntale._engine.replay import opening_match
from turntale._engine.rulebook import Rulebook, Rules
from turntale._files.document import Document
from turntale._files.picture_sets import (
    PICTURES,
    PictureSet,
    check_size,
    in_folder,
    listing_of,
    named_in,
)
from turntale._game.blame import guarded
from turntale._game.game import Game, Setup
from turntale._game.prompts.base import Verbatim
from turntale._game.validation import checked_player
from turntale._game.words import player
from turntale._history.files import read_file, reading_of, session_rules
from turntale._history.log import History
from turntale._history.settings import TableSettings
from turntale._history.state import SessionState
from turntale._plugins.registry import Registry
from turntale._present.games import about_game
from turntale._present.sentences import MoveAsSeen
from turntale._store.memory import MemoryStorage
from turntale._store.storage import Listed
from turntale._verbs import play
from turntale._verbs.base import declare_kind
from turntale._verbs.draft import Draft
from turntale._verbs.writer import MoveWriter, StoreContext

GivenFiles: TypeAlias = "Mapping[str, str | os.PathLike[str] | Document]"


class NewSession(Struct, omit_defaults=True):
    """A request for a new session, as it was made."""

    game: str
    players: Sequence[str]
    options: Mapping[str, object]
    house_rules: Sequence[str]
    seed: int | None
    manual_dice: bool
    setup: str | None
    files: dict[str, FileRef] = {}
    pace: int = 0

    def add(
        self, registry: Registry, files: GivenFiles, pace: str | int | None
    ) -> dict[str, Document]:
        """Take in a pace and some files as they were given, and return the files, read."""
        game = registry.rules(registry.game_id(self.game), []).book.game if files else None
        if game and takes_pictures(game):
            read = read_with_notes(registry, game.id, files)
        else:
            read = _documents(files)
        self.files, self.pace = refs_of(read), 0 if pace is None else seconds_in(pace)
        return read


def _documents(files: GivenFiles, with_pictures: bool = False) -> dict[str, Document]:
    return {
        key: each
        if isinstance(each, Document)
        else _document_at(os.fspath(each), key, with_pictures)
        for key, each in files.items()
    }


def _document_at(path: str, key: str, with_pictures: bool) -> Document:
    if not (with_pictures and loose(key) == PICTURES):
        return read_file(path, key)
    source = Document(path, b"")  # Only what is wanted of it will be read.
    source.path = expanded(path)
    return source


def read_with_notes(registry: Registry, game: str, given: GivenFiles) -> dict[str, Document]:
    """Read the files that are given for a new session, or refuse one, as starting it would."""
    declared = registry.rules(game, []).book.game
    read = _keyed(declared, _documents(given, takes_pictures(declared)))
    files, pictures = {}, dict[str, bytes]()
    if source := read.get(PICTURES) if takes_pictures(declared) else None:
        listing_of(source)
    for file in (each for each in declared.files if each.key in read):
        files[file.key] = document = copy(read[file.key])
        ref = refs_of(files)[file.key]
        reading = reading_of(registry, game, file, ref, {ref.digest: document.data}.__getitem__)
        document.notes = list(reading.notes)
        pictures |= named_in(document, reading.pictures, source) if reading.pictures else {}
    return files | ({PICTURES: PictureSet(pictures)} if pictures else {})


def takes_pictures(game: Game[Any]) -> bool:
    return any(file.pictures for file in game.files)


def refs_of(files: Mapping[str, Document]) -> dict[str, FileRef]:
    return {key: FileRef(_file_name(f.name), file_digest(f.data)) for key, f in files.items()}


def opening_moves(
    context: StoreContext, wanted: NewSession, given: Mapping[str, Document], request: str | None
) -> list[Record]:
    """Play the first move, and any setup, in memory, to be stored whole or not at all."""
    registry = context.registry
    game = registry.game_id(wanted.game)
    house_rules = list(dict.fromkeys(registry.house_rule_id(game, r) for r in wanted.house_rules))
    book = registry.rules(game, house_rules).book
    setup = None if wanted.setup is None else _setup(book.game, wanted.setup)
    players = _seated(book.game, wanted.players)
    files = _files(book.game, given)
    pictures = in_folder(book.game.pictures) if book.game.pictures else {}
    if takes_pictures(book.game):
        files = read_with_notes(registry, game, files)
        if isinstance(named := files.pop(PICTURES, None), PictureSet):
            pictures |= named.fitted
    check_size(pictures)
    opening = Opening(
        game=game,
        title=book.game.title,
        players=players,
        seats={seat: book.game.seats[seat] for seat in players},
        options=_options(book, list(players), wanted.options),
        house_rules=house_rules,
        manual_dice=wanted.manual_dice,
        setup=setup.id if setup else "",
        files=refs_of(files),
        pace=wanted.pace,
        private_dice=True,
        pictures={name: file_digest(data) for name, data in pictures.items()},
    )
    contents = {opening.files[key].digest: file.data for key, file in files.items()}
    for file in book.game.files:
        if ref := opening.files.get(file.key):
            ref.reading = reading_of(registry, game, file, ref, contents.__getitem__).digest
    storage, rules = MemoryStorage(), session_rules(registry, opening, contents.__getitem__)
    opening.title = about_game(book.game, rules.files).title
    first = _first_move(storage, context, rules, opening, _seed(wanted.seed)).seal(request, wanted)
    first.files = contents | {opening.pictures[name]: data for name, data in pictures.items()}
    if setup is None:
        return [first]
    history = History(storage, storage.create(game, [first]))
    in_memory = replace(context, storage=storage, snapshots_every=None, strict=True)
    writer = MoveWriter(in_memory, history, quiet=True)
    state = rules.opening_state(opening)
    for seat, key, value in guarded(game, lambda: list(setup.answers(state))):
        try:
            writer.make("answer", partial(play.ready_made, seat=seat, key=key, value=value))
        except Refused as refusal:
            message = f"The setup {setup.id} of {game} failed at {key!r}. {refusal.message}"
            raise Fault(message, "rules_failed") from refusal
    return list(history.records(history.head()))


def forked_moves(
    state: SessionState, request: str | None, content: object, now: float
) -> Iterator[Record]:
    """Stream a session's past, and then the move that makes it a fork."""
    draft = Draft(state, "fork", now)
    draft.move.open = granted_afresh(draft.move.open, draft.now)
    struck: set[str] = set()
    for record in state.history.records(state.last.move):
        struck.update(text.amends or text.id for text in record.texts if text.text is None)
        yield record
    draft.move.value = {"session": state.history.name, "move": state.last.move}
    draft.move.seed, draft.move.struck = _seed(None), sorted(struck)
    yield draft.seal(request, content)


def _begun(seen: MoveAsSeen) -> str:
    everyone, seed = ", ".join(map(player, seen.settings.players)), seen.move.seed
    chosen = f" {CHOSEN_SEED}" if seed and seed.predictable else ""
    return f"{seen.settings.opening.title} begins, with {everyone}.{chosen}"


def _forked(seen: MoveAsSeen) -> str:
    return "Forked from {session} at move {move}, with new dice.".format_map(seen.move.value)


declare_kind("new", Standing.BY_THE_RULES, _begun)
declare_kind("fork", Standing.CARE | Standing.INTERRUPTS, _forked)


def _first_move(
    storage: MemoryStorage, context: StoreContext, rules: Rules, opening: Opening, seed: Seed
) -> Draft:
    before = Move(0, "new", 0, opening=opening, seed=seed, secrets_of=NOBODY)
    settings = TableSettings(before)
    state = SessionState(
        History(storage, Listed(0, "", "")), context.registry, before, "", settings
    )
    draft = Draft(state, "new", context.clock())
    draft.move.opening, draft.move.seed = opening, seed
    match = opening_match(rules, opening, settings.seed_at)
    draft.record_result(match, match.begin(1))
    return draft


def _seed(chosen: int | None) -> Seed:
    if chosen is None:
        return Seed(os.urandom(32).hex())
    return Seed(sha256(str(chosen).encode()).hexdigest(), predictable=True)


def _seated(game: Game[Any], names: Sequence[str]) -> dict[str, str]:
    least, most = game._fewest_players, len(game.seats)
    if isinstance(names, str) or not least <= len(names) <= most:
        wanted = str(most) if least == most else f"{least} to {most}"
        given = 1 if isinstance(names, str) else len(names)
        limit = f" No table has more than {limits.SEATS} seats." if given > limits.SEATS else ""
        message = f"{game.title} takes {wanted} players, not {given}. Its seats, in order: "
        raise Refused(f"{message}{some(game.seats.values(), 6)}.{limit}", "player_count")
    players = dict.fromkeys(list(game.seats)[: len(names)], "")
    for seat, name in zip(list(players), names, strict=True):
        players[seat] = checked_player(name, seat, {s: n or s for s, n in players.items()})
    return players


def _keyed(game: Game[Any], given: Mapping[str, Document]) -> dict[str, Document]:
    declared, files = [file.key for file in game.files] + [PICTURES] * takes_pictures(game), {}
    for name, document in given.items():
        if (key := find(name, dict.fromkeys(declared, ()))) is None:
            raise unknown("file", name, declared)
        files[key] = document
    return files


def _files(game: Game[Any], given: Mapping[str, Document]) -> dict[str, Document]:
    """Return the files that a session begins with: those given, and else the plugin's own."""
    files = _keyed(game, given)
    for key, file in ((each.key, each) for each in game.files):
        if key not in files and file.default:
            files[key] = read_file(file.default, key)
        elif key not in files and not file.optional:
            message = f"{game.title} needs a file: {file.title}. Give it with --file {key}=PATH."
            raise Refused(message, "bad_file", field=key)
    return files


def _file_name(name: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in name[-limits.NAME :])


def _setup(game: Game[Any], name: str) -> Setup[Any]:
    setups = {setup.id: setup for setup in game.setups}
    found = find(name, {setup.id: [setup.title] for setup in game.setups})
    if found is None:
        raise unknown("setup", name, setups)
    return setups[found]


def _options(book: Rulebook, seats: list[str], given: Mapping[str, object]) -> dict[str, Any]:
    """Return every option's value: as given, or else as recommended, or else the state's default.

    All of them are stored, so a session keeps its rules when a release changes what is usual.
    """
    prompts = {prompt.key: prompt for prompt in book.game.options}
    options = book.option_defaults(seats)
    for name, value in given.items():
        key = find(name, dict.fromkeys(prompts, ()))
        if key is None:
            raise unknown("option", name, prompts)
        try:
            options[key] = prompts[key]._read(value, Verbatim())
        except Refused as refusal:
            raise Refused(refusal.message, refusal.code, field=key) from None
    return options

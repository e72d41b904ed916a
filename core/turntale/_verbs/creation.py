"""Making the first moves of a session: a new one, or a fork."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turntale._basics import limits
from turntale._basics.dice import CHOSEN_SEED
from turntale._basics.durations import seconds_in
from turntale._basics.errors import Fault, Refused, some
from turntale._basics.matching import find_or_refuse
from turntale._engine.chain import file_digest
from turntale._engine.deadlines import granted_afresh
from turntale._engine.records import NOBODY, FileRef, Move, Opening, Record, Seed, Standing
from turntale._engine.replay import opening_match
from turntale._engine.rulebook import Rulebook, Rules
from turntale._files.document import Document
from turntale._game.blame import guarded
from turntale._game.game import Game, Setup
from turntale._game.prompts.base import Verbatim
from turntale._game.validation import checked_player
from turntale._game.words import player
from turntale._history.files import reading_of, session_rules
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
from turntale._verbs.given_files import GivenFiles, opening_files, read_given, refs_of
from turntale._verbs.writer import MoveWriter, StoreContext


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
        read = read_given(registry, self.game, files)
        self.files, self.pace = refs_of(read), 0 if pace is None else seconds_in(pace)
        return read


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
    files, pictures = opening_files(registry, book.game, given)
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


def _setup(game: Game[Any], name: str) -> Setup[Any]:
    setups = {setup.id: setup for setup in game.setups}
    return setups[find_or_refuse("setup", name, {each.id: [each.title] for each in game.setups})]


def _options(book: Rulebook, seats: list[str], given: Mapping[str, object]) -> dict[str, Any]:
    """Return every option's value: as given, or else as recommended, or else the state's default.

    All of them are stored, so a session keeps its rules when a release changes what is usual.
    """
    prompts = {prompt.key: prompt for prompt in book.game.options}
    options = book.option_defaults(seats)
    for name, value in given.items():
        key = find_or_refuse("option", name, dict.fromkeys(prompts, ()))
        try:
            options[key] = prompts[key]._read(value, Verbatim())
        except Refused as refusal:
            raise Refused(refusal.message, refusal.code, field=key) from None
    return options

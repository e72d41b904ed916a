"""One game played under watch, and written down as it goes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from traceback import walk_tb
from typing import Any, cast

from turntale._basics.errors import Fault, Misuse, Refused, TurntaleError
from turntale._basics.pictures import pictures_in
from turntale._engine.match import Match, TurnFailed
from turntale._engine.records import WORDS_ID, Move
from turntale._engine.rulebook import Rules
from turntale._engine.stand_in import propose_action, propose_answer
from turntale._files.document import picture_key
from turntale._game.blame import describe, guarded
from turntale._game.models import Event, Seat
from turntale._game.words import words_in
from turntale._present.story.arranged import chapters_of
from turntale._verbs.given_files import takes_pictures
from turntale.sessions import Session, requests
from turntale.testing._bench import MOVES_AT_MOST, TIMEOUT_CHANCE, Bench
from turntale.testing._causes import Stuck, cause_of
from turntale.testing._check.findings import Finding, Flaw, Kind
from turntale.testing._check.interruptions import (
    RESTART,
    SET,
    SKIP,
    TIMEOUT,
    Interruption,
    in_every_game,
    request_for,
)
from turntale.testing._check.option_ids import OptionIds
from turntale.testing._check.script import SHOW_ALL, Played, Script, Start, as_json, showing
from turntale.testing._check.state import FoldedState

_WATCHED_MOVES = 2_000
"""Past this, a game is only played on, to see whether it ends."""
_AS = {requests.Tick: TIMEOUT, requests.Set: SET}
_TRIES = 100
_LOOKS = 12
_SETS_EVERY = 7
_WHIM = 0.15
"""How often an answer is a random one, so that play goes where the stand-in would not."""


class Trial:
    """Its methods raise whatever ends it, which `finding` then puts into words."""

    session: Session
    _folded: FoldedState

    def __init__(self, bench: Bench, start: Start, pat: Callable[[], None]) -> None:
        self.start = start
        self.script: Script = []
        self.moves: list[Move] = []
        self.made = 0
        self.openings: defaultdict[Interruption, list[tuple[int, Seat]]] = defaultdict(list)
        """After which moves, and by whom, each interruption could have been made."""
        self.interrupted: Interruption | None = None
        """The newest one. It is blamed for a flaw while `_blamed` holds."""
        self._blamed = False
        self._lines: list[int] = []
        """How long the script was after each move."""
        self._in_turn: dict[int, Interruption] = {}
        """The interruptions of this turn, by their places in the script."""
        self._bench, self._game, self._pat = bench, bench.rules.book.game, pat
        self._random = Random(start.seed)
        self._option_ids = OptionIds()

    def begin(self) -> None:
        self._pat()
        self.session = self.start.session(self._bench)
        self.moves = [r.move for r in self.session._history.records(self.session._history.head())]
        self._lines = [0] * len(self.moves)
        self._folded = self._folded_from([])
        self._folded.follow(self.moves, self._match().state, "a script, before the first move")
        self._look()

    def branch(self, source: "Trial", move: int, salt: int) -> None:
        """Begin as a copy of `source` as it stood after `move`."""
        self._pat()
        self.script = source.script_to(move)
        self.moves, self._lines = source.moves[:move], source._lines[:move]
        self.session = self._bench.store()._create("branch", source.session._history.records(move))
        self._folded = self._folded_from(self.moves)
        self._random = Random(salt)
        self._check_option_ids()

    def script_to(self, move: int) -> Script:
        """The first move and those of a setup are made by `turntale new`, so they have no line."""
        return self.script[: self._lines[move - 1]]

    @property
    def over(self) -> bool:
        return not self.moves[-1].phase

    def play_out(self, seen: Counter[str], unruly: float = 0) -> None:
        """Play to the end, with an interruption in place of that share of the answers.

        `seen` counts, over all trials, how often each kind of prompt has been looked at.
        """
        while not (self.over or self._bench.is_long_enough(len(self.moves))):
            if len(self.moves) >= MOVES_AT_MOST:
                last = self.moves[-1]
                cause = f"The game did not end in {MOVES_AT_MOST:,} moves. It was in turn"
                cause += f" {last.turn:,} of the phase {last.phase!r}. If players end it by choice,"
                cause += " the stand-in has to make that choice. If it has no end, give the game"
                raise Flaw("endless", f"{cause} open_ended=True.", "endless")
            if self._watched and self._random.random() < unruly:
                self.interrupt(*self._random.choice(list(self._interruptions())))
            else:
                self._step()
            if self._watched and self._worth_a_look(seen):
                self._look()
        self._folded.check_files()

    def play_turn(self, moves: int) -> None:
        """Play until the turn that an interruption left open is over, or for so many moves."""
        for _ in range(moves):
            if self.over or not self._blamed:
                break
            self._step()
        self._look()

    def interrupt(self, how: Interruption, seat: Seat) -> None:
        """Try an interruption. The rules are free to refuse it."""
        for _ in range(5):
            if not how.is_action:
                request = request_for(how.what, seat, self._match(), self.moves[-1], self._random)
            elif prompt := self._offer(how.what, seat):
                value = as_json(prompt._sample(self._random))
                request = requests.Act(as_=seat, action=how.what, value=value)
            else:
                return
            with suppress(Refused):
                self._make(request, how)
                self._look()
                return

    def finding(self, error: Flaw | TurntaleError | Stuck) -> tuple[Finding, str]:
        """Word what ended the trial. Also return its origin, by which repeats are known."""
        flaw = error if isinstance(error, Flaw) else _flaw_of(error)
        kind, cause, how = flaw.kind, flaw.cause, self.interrupted
        if isinstance(error, Fault) and self._blamed and len(self._in_turn) > 1:
            how = self._culprit(error) or how
        if kind == "option":  # Menus are looked at only now and then, so no one move is to blame.
            how = None
        if how and self._blamed:
            cause = f"After {how}: {cause}"
            if kind in ("fault", "no_answer", "endless"):
                kind = "restart" if how.what in (RESTART, SKIP) else "action"
        elif how:
            cause = f"{cause} Earlier there was {how}."
        if isinstance(error, TurnFailed):  # A real store keeps that move, and fails on a restart.
            self.script.append(requests.Restart())
        if kind == "mutation":
            self._leave_turn()
        if kind in ("mutation", "snapshot"):
            self.script.append(SHOW_ALL)
        return Finding(kind, cause, self.start.seed, self.start, self.script), flaw.origin

    def _culprit(self, fault: Fault) -> Interruption | None:
        """Of several interruptions in one turn, find one that causes the same fault by itself."""
        for suspect, how in reversed(self._in_turn.items()):
            session = self.start.session(self._bench)
            for place, request in enumerate(self.script):
                if isinstance(request, dict) or (place in self._in_turn and place != suspect):
                    continue
                self._pat()
                try:
                    with suppress(Refused):
                        session.make(request)
                except Fault as again:
                    if again.message == fault.message:
                        return how
                    break
        return None

    @property
    def rules(self) -> Rules:
        """The game's rules, with this session's files."""
        return self.session._writer.state().rules

    @property
    def _watched(self) -> bool:
        return len(self.moves) < _WATCHED_MOVES

    def _match(self) -> Match:
        state = self.session._writer.state(len(self.moves))
        if isinstance(state.match, Fault):
            raise state.match
        if state.match.mismatch:
            cause = f"Played again from its start, the turn went otherwise: {state.match.mismatch}."
            raise Flaw("nondeterminism", cause, "parted")
        return state.match

    def _folded_from(self, past: list[Move]) -> FoldedState:
        opening = self.session._writer.state().settings.opening
        return FoldedState(self.rules, opening, past)

    def _step(self) -> None:
        """Make one move as a player might, trying others for as long as the rules refuse."""
        for tries in range(_TRIES):
            request = self._consult(whim=0 if tries or not self._watched else _WHIM)
            what = request.action if isinstance(request, requests.Act) else _AS.get(type(request))
            how = self._here(what) if what else None
            try:
                return self._make(request, how)
            except Refused as refusal:
                refused = Fault(refusal.message, refusal.code)
        self.script.append(request)
        key = self._here("").prompt
        cause = f"The rules refused {_TRIES} answers in a row at the prompt {key!r}. If it has a"
        cause += f" legal one, the stand-in should give it. The last refusal: {cause_of(refused)}"
        raise Flaw("no_answer", cause, key)

    def _consult(self, whim: float) -> Played:
        match = self._match()
        try:
            request = guarded(self._game.id, self._propose, match, whim)
            if self._watched:
                self._folded.compare(match.state, "the stand-in")
        except (Fault, Flaw):
            for each in self.moves[-1].open:
                self.script.append(requests.Answer(as_=each.seat, prompt=each.key, auto=True))
            raise
        return request

    def _propose(self, match: Match, whim: float = 0) -> Played:
        if self.moves[-1].due and self._random.random() < TIMEOUT_CHANCE:
            return requests.Tick(early=True)
        if whim and len(self.moves) % _SETS_EVERY == 0:
            seats = [seat for what, seat in in_every_game(match, self.moves[-1]) if what == SET]
            if seats:
                seat = self._random.choice(seats)
                return request_for(SET, seat, match, self.moves[-1], self._random)
        if proposed := propose_action(match, match.state.seats, self._random):
            action, seat, value = proposed
            return requests.Act(as_=seat, action=action.id, value=as_json(value))
        question, value = propose_answer(match, [q for q in match.questions if q.id], self._random)
        if self._random.random() < whim:
            value = question.prompt._sample(self._random)
        key = question.prompt.key
        is_plain = sum((q.seat, q.prompt.key) == (question.seat, key) for q in match.questions) == 1
        prompt = key if is_plain and question.seat not in self.moves[-1].late else question.id
        return requests.Answer(as_=question.seat, prompt=prompt, value=as_json(value))

    def _make(self, request: Played, how: Interruption | None = None) -> None:
        self._pat()
        before = self.interrupted, self._blamed
        culprit = f"the phase {self.moves[-1].phase!r}"
        if how:
            self.interrupted, self._blamed = how, True
            self._in_turn[len(self.script)] = how
            culprit = "the action" if how.is_action else "a script"
        self.script.append(request)
        try:
            number = self.session.make(request)
        except Refused:
            self.script.pop()
            self._in_turn.pop(len(self.script), None)
            self.interrupted, self._blamed = before
            raise
        phase, made = self.moves[-1].phase, self._take_in(number)
        if self._watched:
            if not how and made[-1].phase not in ("", phase):
                culprit += " or one that followed it"
            self._folded.follow(made, self._match().state, culprit)
        if not how and any(move.starts_turn for move in made):
            self._blamed, self._in_turn = False, {}

    def _take_in(self, first: int) -> list[Move]:
        """Note the move that the script's last line made, and any consent that it presumed."""
        last = self.session._writer.newest().last
        made = [*map(self.session._history.move, range(first, last.move)), last]
        self.made += len(made)
        self.moves += made
        self._lines += [len(self.script)] * len(made)
        return made

    def _worth_a_look(self, seen: Counter[str]) -> bool:
        """Views cost more than moves, so each kind of prompt is looked at ever more seldom."""
        kind = "" if self.over else str(self._here(""))
        seen[kind] += 1
        return self.over or self._random.random() * seen[kind] < _LOOKS

    def _look(self) -> None:
        """Draw every viewer's table, and note what could interrupt it."""
        match = self._match()
        viewers = [None, *match.state.seats]
        for viewer in viewers:
            self._draw(viewer, match, whole=viewer == viewers[len(self.moves) % len(viewers)])
        for how, seat in self._interruptions():
            self.openings[how].append((len(self.moves), seat))
        self._folded.compare(match.state, "an action's prompt")
        self._check_option_ids()
        self._check_story()

    def _check_story(self) -> None:
        try:
            chapters = chapters_of(self.session._writer.state())
        except TurntaleError as error:
            raise Flaw("view", f"The story cannot be told. {cause_of(error)}", "story") from error
        if chapters:
            self._folded.compare(self._match().state, "the story")
        told = [event.picture for move in self.moves if self.over for event in move.events]
        self._check_pictures([chapters, told])

    def _check_pictures(self, shown: object) -> None:
        """A file's pictures may be missing, and its notes then say so."""
        stored = self.session._writer.state().settings.opening.pictures
        for picture in () if takes_pictures(self._game) else pictures_in(shown):
            is_players = not picture.id or words_in(picture.id) or WORDS_ID.fullmatch(picture.id)
            if not (is_players or picture_key(picture.id) in stored):
                cause = f"The picture {picture.id!r} is no file in the game's `pictures` folder."
                raise Flaw("view", cause)

    def _check_option_ids(self) -> None:
        if not self.over and (
            found := guarded(self._game.id, self._option_ids.changed, self._match())
        ):
            seat, menu, cause = found
            self.script.append(showing(seat))
            gate = self.session._writer.state().gate(None, owner=True)
            raise Flaw("option", gate.let_out(cause, str), menu)

    def _draw(self, viewer: Seat | None, match: Match, whole: bool) -> None:
        """A `whole` status checks types as well, but costs too much to make for everyone."""
        view, game = self._game.view, self._game.id
        try:
            guarded(game, lambda: view and list(view(match.state, viewer)))
            self._check_pictures(status := self.session.status(viewer) if whole else None)
            if status and (problem := status.problem):
                for action in self._game.actions if viewer else ():
                    guarded(game, match.offer, action, viewer or "")
                if viewer:
                    guarded(game, match.rights, viewer)
                    guarded(game, match.channels, viewer)
                raise Fault(problem.message, problem.code)
        except TurntaleError as error:
            raise self._unseen(viewer, error) from error
        self.script.append(showing(viewer))
        self._folded.compare(match.state, "the view or an action's prompt" if whole else "the view")
        self.script.pop()

    def _offer(self, action: str, seat: Seat) -> Any:
        try:
            return guarded(
                self._game.id, self._match().offer, self._bench.rules.book.actions[action], seat
            )
        except TurntaleError as error:
            raise self._unseen(seat, error) from error

    def _unseen(self, viewer: Seat | None, error: TurntaleError) -> Flaw:
        self.script.append(showing(viewer))
        cause = f"The table cannot be shown to {viewer or 'an onlooker'}. {cause_of(error)}"
        return Flaw("view", cause, error.message)

    def _interruptions(self) -> Iterator[tuple[Interruption, Seat]]:
        last = self.moves[-1]
        if self.over:
            return
        seats = self._match().state.seats
        offers = [(a.id, s) for a in self._game.actions for s in seats if self._offer(a.id, s)]
        offers += guarded(self._game.id, list, in_every_game(self._match(), last))
        awaited = [each for each in last.open if not each.aside] or last.open[:1]
        for key in dict.fromkeys(each.key for each in awaited):
            for what, seat in offers:
                yield Interruption(what, last.phase, key), seat

    def _here(self, what: str) -> Interruption:
        last = self.moves[-1]
        return Interruption(what, last.phase, min(last.open, key=lambda each: each.aside).key)

    def _leave_turn(self) -> None:
        """Opening a session runs its last turn again, so a change is lost only after that."""
        with suppress(TurntaleError, Flaw):
            for _ in range(_TRIES):
                if self.over or self.moves[-1].starts_turn:
                    return
                request = self._propose(self._match())
                number = self.session.make(request)
                self.script.append(request)
                self._take_in(number)


def _flaw_of(error: TurntaleError | Stuck) -> Flaw:
    if isinstance(error, Stuck):
        return Flaw("endless", cause_of(error), "endless")
    raised = error.__cause__ or error
    kind = cast(Kind, raised.kind) if isinstance(raised, Misuse) else "fault"
    for frame, _ in walk_tb(raised.__traceback__):
        if frame.f_code.co_name == "tell" and isinstance(frame.f_locals.get("self"), Event):
            kind = "sentence"
    return Flaw("endless" if error.code == "runaway" else kind, cause_of(error), describe(raised))

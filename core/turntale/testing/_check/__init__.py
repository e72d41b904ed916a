"""The conformance checks.

Games are played under watch (`trial`, `state`), some of them by unruly players. Those that end well
are then interrupted at each kind of prompt, and played again: to see what they read (`reading`),
with a secret changed (`secrets`, `replies`), and in fresh processes (`fresh`). Sessions that an
earlier version saved are played on (`saved`).
"""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random

import msgspec

from turntale._basics.errors import TurntaleError
from turntale._engine.records import Move
from turntale._game.changes import PREFIX
from turntale._game.facts import Drew
from turntale.testing._bench import Bench, Files, GameOrId, HouseRules
from turntale.testing._causes import Stuck, watchdog
from turntale.testing._check.awaits import Unawaited
from turntale.testing._check.findings import Finding, Flaw, Report
from turntale.testing._check.fresh import IN_CHILD, Run, replay_afresh
from turntale.testing._check.interruptions import RESTART, SKIP, Interruption
from turntale.testing._check.reading import misreadings
from turntale.testing._check.replies import differing_reply
from turntale.testing._check.saved import check_saved
from turntale.testing._check.script import Start, accepted, enough_starts, showing, starts
from turntale.testing._check.secrets import Secret, leak_of, secrets_in
from turntale.testing._check.trial import Trial

_GAMES = 20
_MOVES = 5_000
_UNRULY = 0.1
_REPEATS_IN_A_GAME = 6
"""Interruptions that have been tried before, since their values and the state matter too."""
_TRIES_AT_ROLLS = 24
"""More of them at manual rolls, where a script that never seems to wait does wait."""
_MOVES_AFTER = 30
_MOVES_READ = 2_000
_TWINS_IN_A_GAME = 3
"""For each kind of secret."""
_USE_A_DECK = (
    "After a restart in the phase {!r}, a draw gives something else, since the first was recorded "
    "and is now gone. Keep the cards in a `Deck` and use `table.deal`, which gives the same again."
)


def check(
    game: GameOrId,
    *,
    games: int | None = None,
    seed: int = 0,
    house_rules: HouseRules = (),
    files: Files | None = None,
    against: "Iterable[str | os.PathLike[str]]" = (),
) -> None:
    """Run the conformance checks, and raise an `AssertionError` that lists what they find.

    By default it plays enough games to cover every size of table, setup and option, and more if
    they are short. The sessions that were exported to the files `against` have to play on.
    """
    __tracebackhide__ = True
    if IN_CHILD in os.environ:  # The fresh process is importing the script that called this.
        return
    bench = Bench(game, house_rules, files=files)
    archives = [against] if isinstance(against, str | os.PathLike) else against
    report = examine(bench, games, seed, lambda done, total: None, list(map(Path, archives)))
    report.save_scripts()
    report.notes = []  # They are for whoever wrote the files.
    if report.findings:
        raise AssertionError("\n".join([f"{report.game} fails its checks.", "", *report.lines()]))
    for line in report.lines():
        warnings.warn(line, stacklevel=2)


def examine(
    bench: Bench,
    games: int | None,
    seed: int,
    progress: Callable[[int, int], None],
    against: Sequence[Path] = (),
) -> Report:
    orderly = enough_starts(bench)
    least = games or orderly + 4
    most = games or max(least, _GAMES)
    unawaited = Unawaited()
    with watchdog() as pat, unawaited.watching():
        exam = _Exam(bench, seed, pat, unawaited)
        for index, start in zip(range(most), starts(bench, seed), strict=False):
            if exam.hopeless or (index >= least and exam.moves >= _MOVES):
                break
            exam.play(start, _UNRULY if index >= orderly and index % 2 else 0)
            progress(index + 1, most)
    report = exam.report()
    with watchdog() as pat:
        check_saved(bench, against, report, pat)
    return report


class _Exam:
    def __init__(
        self, bench: Bench, seed: int, pat: Callable[[], None], unawaited: Unawaited
    ) -> None:
        self.hopeless = False
        """A game did not end. Each further one would take as long to say so."""
        self._bench, self._pat, self._random = bench, pat, Random(seed)
        self._unawaited = unawaited
        self._found: dict[str, tuple[tuple[bool, int], Finding]] = {}
        self._sound: list[Run] = []
        self._tried: set[Interruption] = set()
        self._seen: Counter[str] = Counter()
        self._advice: dict[str, None] = {}
        self._games = self.moves = self._secrets = self._read = 0

    def play(self, start: Start, unruly: float) -> None:
        trial = Trial(self._bench, start, self._pat)
        with self._judging(trial):
            self._games += 1
            trial.start = start = accepted(self._bench, start)
            trial.begin()
            trial.play_out(self._seen, unruly)
            self._check_awaits(trial)
            self._sound.append((start, [r for r in trial.script if not isinstance(r, dict)]))
            self._watch_reading(trial)
            self._interrupt(trial)
            self._change_secrets(trial)

    def report(self) -> Report:
        unchecked: list[str] = []
        if not self._sound:
            unchecked.append("No game ended well, so the checks that replay one did not run.")
        else:
            for finding in replay_afresh(self._bench, self._sound, unchecked):
                self._note(finding, "replay", False)
        findings = [finding for _, finding in self._found.values()]
        if any(finding.check == "nondeterminism" for finding in findings):
            # Two worlds then differ in more than the secret that was changed.
            findings = [finding for finding in findings if finding.check != "secret"]
            unchecked.append("Leaks can be found only once the game is deterministic.")
        return Report(
            game=self._bench.info.id,
            games=self._games,
            moves=self.moves,
            interruptions=len(self._tried),
            secrets=self._secrets,
            findings=findings,
            unchecked=unchecked,
            advice=list(self._advice),
            notes=list(self._bench.notes_on_files()),
        )

    @contextmanager
    def _judging(self, trial: Trial) -> Iterator[None]:
        self._unawaited.take()  # What an earlier fault left behind is no flaw of this trial.
        try:
            yield
        except (Flaw, TurntaleError, Stuck) as error:
            finding, origin = trial.finding(error)
            self._note(finding, origin, trial.interrupted is not None)
            self.hopeless = self.hopeless or origin == "endless"
        finally:
            self.moves += trial.made

    def _note(self, finding: Finding, origin: str, interrupted: bool) -> None:
        """Of the ways to meet one flaw, keep the plainest."""
        rank = interrupted, len(finding.script)
        if origin not in self._found or rank < self._found[origin][0]:
            self._found[origin] = rank, finding

    def _interrupt(self, source: Trial) -> None:
        new = [how for how in source.openings if how not in self._tried]
        old = [how for how in source.openings if how in self._tried]
        at_rolls = [how for how in source.openings if how.prompt == "roll" and how.is_action]
        again = self._random.choices(old, k=_REPEATS_IN_A_GAME if old else 0)
        again += self._random.choices(at_rolls, k=_TRIES_AT_ROLLS if at_rolls else 0)
        for how in new + again:
            if self.hopeless:
                return
            # What a skipped turn leaves undone may not be missed until the very end.
            to_the_end = how.what == SKIP and not any(how[:2] == each[:2] for each in self._tried)
            self._tried.add(how)
            move, seat = self._random.choice(source.openings[how])
            trial = Trial(self._bench, source.start, self._pat)
            with self._judging(trial):
                trial.branch(source, move, self._random.getrandbits(32))
                trial.interrupt(how, seat)
                trial.play_turn(_MOVES_AFTER)
                if how.what == RESTART and _draws_another(trial.moves):
                    self._advice[_USE_A_DECK.format(how.phase)] = None
                if to_the_end:
                    trial.play_out(self._seen)
                self._check_awaits(trial)

    def _watch_reading(self, trial: Trial) -> None:
        if self._read < _MOVES_READ:
            moves = trial.moves[:_MOVES_READ]
            self._read += len(moves)
            for kind, cause, move in misreadings(trial.rules, moves, self._pat):
                script = trial.script_to(move)
                self._note(
                    Finding(kind, cause, trial.start.seed, trial.start, script), cause, False
                )

    def _check_awaits(self, trial: Trial) -> None:
        for cause in self._unawaited.take():
            finding = Finding("fault", cause, trial.start.seed, trial.start, trial.script)
            self._note(finding, cause, False)

    def _change_secrets(self, trial: Trial) -> None:
        kinds: defaultdict[str, list[Secret]] = defaultdict(list)
        for secret in secrets_in(trial.moves):
            kinds[secret.name].append(secret)
        for secrets in kinds.values():
            for count, secret in enumerate(self._random.choices(secrets, k=_TWINS_IN_A_GAME)):
                self._pat()
                self._secrets += 1
                ask_both = None if count else partial(differing_reply, self._bench, trial.session)
                if leak := leak_of(secret, trial.rules, trial.moves, self._random, ask_both):
                    script = [*trial.script_to(leak.move), showing(leak.viewer)]
                    finding = Finding("secret", leak.cause, trial.start.seed, trial.start, script)
                    self._note(finding, leak.origin, False)


def _draws_another(moves: list[Move]) -> bool:
    """Say whether one use of chance drew twice, the second time from fewer things."""
    sizes: dict[str, int] = {}
    for move in moves:
        for event, then in pairwise([*move.events, None]):
            if event and event.name == "drew" and not (then and then.name.startswith(PREFIX)):
                drew = msgspec.json.decode(event.data, type=Drew)
                if "/turn/" in drew.chance and drew.size < sizes.setdefault(drew.chance, drew.size):
                    return True
    return False

"""Playing the same scripts in fresh processes, under other hash seeds."""

import importlib
import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from importlib.metadata import EntryPoint
from pathlib import Path
from tempfile import TemporaryFile
from types import FunctionType, ModuleType
from typing import Any
from zlib import crc32

import msgspec
from msgspec import Struct

from turntale._basics.errors import TurntaleError
from turntale._basics.threads import printing_to_stderr
from turntale._engine.match import Match
from turntale._engine.records import Move, encode
from turntale._game.blame import guarded
from turntale._game.editables import with_ids
from turntale._game.game import Game
from turntale._game.hooks import HouseRule
from turntale._plugins.local import LocalPlugin
from turntale.sessions import Catalog
from turntale.testing._bench import Bench
from turntale.testing._causes import cause_of, quoted
from turntale.testing._check.findings import Finding
from turntale.testing._check.script import SHOW_ALL, Played, Start

IN_CHILD = "TURNTALE_REPLAYING"

_HASH_SEEDS = ("1", "2")
_VIEWS_EVERY = 5
# The path is set before anything is imported, since Turntale itself may be found only through it.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from {} import serve; serve()"

Run = tuple[Start, list[Played]]
Trace = list[dict[str, str]]
"""What could be observed after the start and after each request, by name."""


class Address(Struct):
    """Where a plugin that is not installed can be found: a module, a name in one, or a path."""

    module: str
    file: str
    name: str = ""


class _Job(Struct):
    plugins: list[Address]
    runs: list[Run]


def trace_of(bench: Bench, run: Run) -> Trace:
    trace: Trace = []
    try:
        session = run[0].session(bench)
        moves = [record.move for record in session._history.records(session._history.head())]
        trace.append(_observed(moves, session._writer.state().match))
        for request in run[1]:
            session.make(request)
            state = session._writer.newest()
            trace.append(_observed([state.last], state.match))
    except TurntaleError as error:
        trace.append({"the outcome": cause_of(error)})
    return trace


def _observed(moves: list[Move], match: object) -> dict[str, str]:
    events = [event for move in moves for event in move.events]
    seen = {"the outcome": "accepted", "the events": " ".join(event.name for event in events)}
    for place, event in enumerate(events, 1):
        seen[f"event {place}, {event.name!r},"] = f"{bytes(event.data).decode()} to {event.to}"
    seen["the open prompts"] = " ".join(sorted(f"{p.seat}:{p.key}" for p in moves[-1].open))
    if isinstance(match, Match):
        for name, value in msgspec.structs.asdict(match.state).items():
            seen[f"the checksum of state.{name}"] = f"{crc32(encode(value)):08x}"
        seen["the sentences"] = " ".join(event.text for event in events)
        seen |= guarded(match.rules.book.game.id, _shown, match, moves[-1])
    return seen


def _shown(match: Match, last: Move) -> dict[str, str]:
    """Sum up the open prompts. Views cost more, so they are drawn only now and then."""
    game, shown = match.rules.book.game, {}
    for each in match.questions:
        shown[f"the prompt {each.prompt.key!r} of {each.seat}"] = encode(each.prompt._info())
    if not last.phase or last.move % _VIEWS_EVERY == 1:
        for seat in (None, *match.state.seats):
            shown[f"the view of {seat or 'an onlooker'}"] = encode(with_ids(match.view(seat)))
            for action in game.actions:
                if prompt := match.offer(action, seat or ""):
                    shown[f"{seat}'s prompt of the action {action.id!r}"] = encode(prompt._info())
    return {f"the checksum of {what}": f"{crc32(data):08x}" for what, data in shown.items()}


def replay_afresh(bench: Bench, runs: list[Run], unchecked: list[str]) -> list[Finding]:
    """Return the runs that go otherwise elsewhere. Say in `unchecked` what could not be tried."""
    traces: dict[str, list[Trace]] = {}
    try:
        with ExitStack() as stack:
            job = encode(_Job(list(_addresses(bench)), runs))
            children = {seed: _spawn(stack, seed, job) for seed in _HASH_SEEDS}
            traces["in this process"] = [trace_of(bench, run) for run in runs]
            traces |= {f"with PYTHONHASHSEED={s}": _result(c) for s, c in children.items()}
    except LookupError as error:
        unchecked.append(f"The games were replayed in this process only. {error}")
        traces = {when: [trace_of(bench, run) for run in runs] for when in ("once", "again")}
    found = (_parting(run, {k: v[n] for k, v in traces.items()}) for n, run in enumerate(runs))
    return [finding for finding in found if finding]


def _parting(run: Run, traces: dict[str, Trace]) -> Finding | None:
    # The fresh processes come first, so that a finding names hash seeds that bring it back.
    (one, ours), *others = reversed(traces.items())
    for other, theirs in others:
        for length, (here, there) in enumerate(zip(ours, theirs, strict=False)):
            if what := next((key for key in here if here[key] != there.get(key)), None):
                cause = (
                    f"The same seed and answers made {what} {quoted(here[what])} {one}, and "
                    f"{quoted(there.get(what))} {other}. Look for a set, `random`, `hash`, the "
                    "clock or a global variable."
                )
                script = [*run[1][:length], SHOW_ALL]
                return Finding("nondeterminism", cause, run[0].seed, run[0], script)
    return None


def _spawn(stack: ExitStack, hash_seed: str, job: bytes) -> "subprocess.Popen[bytes]":
    with TemporaryFile() as given:
        given.write(job)
        given.seek(0)
        child = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM.format(__name__), *sys.path],
            env=os.environ | {"PYTHONHASHSEED": hash_seed, IN_CHILD: "1"},
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    stack.enter_context(child)
    stack.callback(child.kill)
    return child


def _result(child: "subprocess.Popen[bytes]") -> list[Trace]:
    out, err = child.communicate()
    if child.returncode:
        last_words = err.decode(errors="replace").strip().rpartition("\n")[2]
        raise LookupError(f"A fresh one could not load the game: {last_words}")
    return msgspec.json.decode(out, type=list[Trace])


def serve() -> None:
    """Be the fresh process: read a job, and write its traces."""
    job = msgspec.json.decode(sys.stdin.buffer.read(), type=_Job)
    with printing_to_stderr():
        start = job.runs[0][0]
        bench = Bench(start.game, start.house_rules, Catalog(map(_load, job.plugins)))
        # Backwards, so that what one game leaves in a global variable makes a difference.
        traces = [trace_of(bench, run) for run in reversed(job.runs)]
    sys.stdout.buffer.write(encode(traces[::-1]))


def _load(address: Address) -> object:
    if not address.module:
        return Path(address.file)
    name = address.module.replace("__main__", "__checked__")
    try:
        module = importlib.import_module(name)
    except ImportError:
        spec = importlib.util.spec_from_file_location(name, address.file)
        if not (spec and spec.loader):
            raise
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return getattr(module, address.name) if address.name else module


def _addresses(bench: Bench) -> Iterator[Address]:
    plugins = [bench.registry.games[bench.info.id][1]]
    plugins += [bench.registry.house_rules[id_][1] for id_ in bench.house_rules]
    for given in (plugin._entry for plugin in plugins):
        if isinstance(given, EntryPoint):
            continue
        if isinstance(given, LocalPlugin):
            yield Address("", str(given.path))
            continue
        for module, name in _homes(given):
            if file := vars(module).get("__file__"):
                yield Address(module.__name__, file, name)
                break
        else:
            raise LookupError(
                "A fresh one can find a game or a house rule only if a module in a file gives it "
                "a name, or returns it from its hook."
            )


def _homes(given: object) -> Iterator[tuple[ModuleType, str]]:
    """Yield each module that is `given`, that supplies its like, or that has a name for it."""
    if isinstance(given, ModuleType):
        yield given, ""
    modules = [each for each in list(sys.modules.values()) if type(each) is ModuleType]
    if isinstance(given, Game | HouseRule):
        code = given.state if isinstance(given, Game) else type(given.hooks)
        hook = "turntale_game" if isinstance(given, Game) else "turntale_house_rule"
        for module in modules:
            related = f"{code.__module__}.".startswith(module.__name__.partition(".")[0] + ".")
            if related and hook in vars(module) and _shape(vars(module)[hook]()) == _shape(given):
                yield module, ""
    for module in modules:
        yield from ((module, name) for name, value in list(vars(module).items()) if value is given)


def _shape(value: Any) -> object:
    """Reduce a declaration to what is equal each time that its hook is called."""
    if isinstance(value, HouseRule):
        return value.id, type(value.hooks)
    if isinstance(value, Struct):
        return _shape(msgspec.structs.astuple(value))
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_shape(each) for each in value]
    return value.__code__ if isinstance(value, FunctionType) else value

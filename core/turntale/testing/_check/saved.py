"""Checking that sessions which an earlier version saved still open, and play on."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from turntale._basics.errors import Refused, TurntaleError, some
from turntale._engine.match import Match
from turntale._engine.rules_shape import fields_now
from turntale._engine.stand_in import propose_answer
from turntale._files.text import encoding_of
from turntale._game.blame import guarded
from turntale.sessions import Session, requests
from turntale.testing._bench import OPEN_ENDED_MOVES, Bench
from turntale.testing._causes import Stuck, cause_of
from turntale.testing._check.findings import Finding, Report
from turntale.testing._check.script import SHOW_ALL, Script, as_json


def check_saved(
    bench: Bench, archives: Sequence[Path], report: Report, pat: Callable[[], None]
) -> None:
    """Add to the report what is wrong with each session, and which events none of them has."""
    held: set[str] = set()
    for archive in archives:
        session = _imported(bench, archive)
        records = session._history.records(session.move)
        held.update(event.name for each in records for event in each.move.events)
        _check(session, archive, report, pat)
    if archives and (missing := sorted(set(bench.own_events()) - held)):
        report.advice.append(f"No saved session has {some(missing)}. Save one that does.")


def _check(session: Session, archive: Path, report: Report, pat: Callable[[], None]) -> None:
    script = Script()
    report.saved += 1
    try:
        why = _problem(session) or _changed_state(session, archive, report)
        why = why or _play_on(session, script, pat)
    except (TurntaleError, Stuck) as error:
        why = cause_of(error)
    if why:
        cause = f"In {archive.name}{', once stand-ins had played on' * bool(script)}: {why}"
        finding = Finding("saved", cause, 0, None, [*script, SHOW_ALL], archive=str(archive))
        report.findings.append(finding)


def _imported(bench: Bench, archive: Path) -> Session:
    try:
        data = archive.read_bytes()
        lines = io.TextIOWrapper(io.BytesIO(data), encoding_of(data))
        session = bench.store().import_archive(lines, name="saved")
    except OSError as error:
        raise Refused(f"Cannot read {archive}: {error.strerror}.", "bad_file") from None
    except Refused as refusal:
        raise Refused(f"{archive.name}: {refusal.message}", refusal.code) from None
    if (game := session._writer.state().settings.opening.game) != bench.info.id:
        raise Refused(f"{archive.name} is a session of {game}, not of {bench.info.id}.", "bad_file")
    return session


def _problem(session: Session) -> str:
    for seat in (None, *session._writer.state().attendance):
        if problem := session.status(seat, owner=True, detail="outline").problem:
            return problem.message
    return ""


def _changed_state(session: Session, archive: Path, report: Report) -> str:
    """A state that has lost fields cannot be compared with the old one."""
    if (rules := session.verify().rules).code != "state_changed":
        return ""
    now = session._writer.state().rules.book.shape.models
    shapes = (each.move.rules_shape for each in session._history.records(session.move))
    then = (model for shape in shapes if shape for model in shape.models.items())
    if all(set(fields) <= set(fields_now(fields, now.get(name, ()))) for name, fields in then):
        return rules.message
    report.unchecked.append(
        f"The state of {archive.name} has lost some fields, so was not compared."
    )
    return ""


def _play_on(session: Session, script: Script, pat: Callable[[], None]) -> str:
    """Play as long as an open-ended game is, or until some seat cannot be shown the table."""
    random = Random(0)
    if session._writer.state().settings.paused:
        script.append({"do": "resume"})
        session.make(requests.Resume())
    for _ in range(OPEN_ENDED_MOVES):
        pat()
        if not (isinstance(match := session._writer.state().match, Match) and match.questions):
            break
        asked, game = [each for each in match.questions if each.id], match.rules.book.game.id
        question, value = guarded(game, propose_answer, match, asked, random)
        answer = requests.Answer(as_=question.seat, prompt=question.id, value=as_json(value))
        script.append(answer)
        try:
            session.make(answer)
        except Refused:
            script.pop()
        if why := _problem(session):
            return why
    return ""

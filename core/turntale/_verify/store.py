"""Checking a whole store: its database, its files, and every session."""

from collections.abc import Callable
from contextlib import suppress

from turntale._basics.errors import Fault, Refused
from turntale._history.log import History, Progress
from turntale._history.state import SessionState
from turntale._plugins.registry import Registry
from turntale._present.replies import Checkup, Diagnosis, Problem
from turntale._present.status import problem_of, status_of
from turntale._store.storage import Listed, Storage, every_session
from turntale._verify import verdict_on

_MEND = {
    "read_only": "Install the release of the game that it was played with. Its story still works.",
    "state_changed": "Install the release of the game that it was played with.",
    "file_changed": "It can be played on. To have it as it was, install the earlier release.",
    "view_failed": "It can be played without its sheets. Tell the game's author.",
}


def checkup_of(storage: Storage, registry: Registry, progress: Progress | None) -> Checkup:
    checkup = Checkup(_problem(storage.check), None, [])
    if checkup.database is None and (blocked := _problem(lambda: storage.scrub(1))):
        message = f"A deleted or struck text may still be in the store's files. {blocked.message}"
        checkup.scrub = Problem("scrub_owed", f"{message} Run doctor again once that has ended.")
    listing: dict[Listed, None] = {}
    unlisted = _problem(lambda: listing.update(dict.fromkeys(every_session(storage))))
    checkup.database = checkup.database or unlisted
    for done, listed in enumerate(listing):
        if progress:
            progress(done, len(listing))
        try:
            with suppress(Refused):  # It was deleted meanwhile.
                checkup.sessions.append(_diagnosis(History(storage, listed), registry))
        except KeyboardInterrupt as stop:
            stop.add_note(f"Stopped while checking the session {listed.name}.")
            raise
    return checkup


def _problem(work: Callable[[], object]) -> Problem | None:
    try:
        work()
    except Fault as fault:
        return Problem(fault.code, fault.message)
    return None


def _diagnosis(history: History, registry: Registry) -> Diagnosis:
    if not history.family:
        return _damaged(history.name, "Its name cannot be read.", 0)
    try:
        verdict = verdict_on(history, registry, None, None)
        checks = verdict.chain, verdict.dice, verdict.rules
        if failed := [check for check in checks if check.result == "failed"]:
            first = min(failed, key=lambda check: check.move or 0)
            return _damaged(history.name, first.message, (first.move or 1) - 1)
        history.storage.link_serial(history.id)
        state = SessionState.at(history, registry, verdict.move)
        problem = problem_of(state, owner=True) or status_of(state, state.gate(None)).problem
        if verdict.rules.code and not (problem and problem.code == "read_only"):
            problem = Problem(verdict.rules.code, verdict.rules.message)
    except Fault as fault:
        if fault.code != "store_damaged":
            raise
        return _damaged(history.name, "It cannot be read.", 0)
    if problem and problem.code in _MEND:
        problem.message += f" {_MEND[problem.code]}"
    return Diagnosis(history.name, problem)


def _damaged(name: str, why: str, last_good: int) -> Diagnosis:
    mend = "Restore it from a backup."
    if last_good:
        mend = f"Fork it at move {last_good}, its last good one, or restore it from a backup."
        mend += " A fork lacks later hand-overs, and any line or veil that is damaged."
    return Diagnosis(name, Problem("store_damaged", f"{why} {mend}"), last_good or None)

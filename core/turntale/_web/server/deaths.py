"""Saying why a worker died, from the stacks that `faulthandler` wrote as it did."""

import os
import re
import sysconfig
from pathlib import Path

from turntale._client.basics import CORE_FOLDER, call_game, place_in_code
from turntale._web.failures import LoggedFault

_FRAME = re.compile(r'File "(.+)", line (\d+) in (\S+)')
_FRAMES_WRITTEN = 100
"""Of a deeper stack, only the innermost are. Only a game goes so deep."""


class WorkerDied(LoggedFault):
    """The job was cut short. Its message says why, and not whether anything was stored."""

    @property
    def was_interrupted(self) -> bool:
        """Whether it died through no known fault of its job's."""
        return self.code == "interrupted"


def death_from(stacks: str, passed_limit: str, patience: float) -> WorkerDied:
    """`passed_limit` says what the job did, if the server ended it for that."""
    place = _place_in_game(stacks)
    what = f"The game's code, in {place}," if place else "The work"
    if passed_limit:
        return WorkerDied(f"{what} {passed_limit}.", "runaway")
    if place and stacks.startswith("Timeout"):
        limit = f"{patience:g} seconds, which is this server's --patience"
        return WorkerDied(f"{what} did not finish in {limit}.", "runaway")
    if place:
        return WorkerDied(f"{what} crashed.", "rules_failed")
    return WorkerDied("The server's worker was interrupted.", "interrupted")


def _place_in_game(stacks: str) -> str:
    """Name the game's own line that was running, if one was."""
    threads = filter(None, map(_FRAME.findall, stacks.split("most recent call first")))
    frames = [[], *threads][-1]  # The main thread comes last.
    calls = [depth for depth, (_, _, name) in enumerate(frames) if name == call_game.__name__]
    if not (calls or len(frames) >= _FRAMES_WRITTEN):
        return ""
    frames = frames[: max(calls, default=None) or None]
    foreign = [frame for frame in frames if not _is_ours_or_pythons(frame[0])] or frames
    # The outermost is the game's. Those within it may be of libraries that it has called.
    folder = Path(foreign[-1][0]).parent
    file, line, name = next(frame for frame in foreign if Path(frame[0]).parent == folder)
    return place_in_code(name, file, line)


def _is_ours_or_pythons(file: str) -> bool:
    def is_in(folder: str) -> bool:
        return file.startswith(folder.encode("ascii", "backslashreplace").decode() + os.sep)

    is_pythons = is_in(sysconfig.get_path("stdlib")) and "site-packages" not in file
    return is_pythons or is_in(CORE_FOLDER) or Path(file).parent.name in ("pluggy", "")

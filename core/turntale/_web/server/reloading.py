"""Taking up changes to plugins, for `serve --reload`. Fresh workers load the new code."""

import asyncio
import os
from asyncio import to_thread
from collections.abc import Callable
from contextlib import suppress

from turntale._web.server.pool import Pool
from turntale._web.server.rooms import Rooms

_LOOK_SECONDS = 0.15


async def follow_saves(watched: Callable[[], set[str]], pool: Pool, rooms: Rooms) -> None:
    def stamps() -> dict[str, tuple[int, int]]:
        found = {}
        for path in watched():
            with suppress(OSError):
                found[path] = (stat := os.stat(path)).st_mtime_ns, stat.st_size  # noqa: PTH116
        return found

    seen = await to_thread(stamps)
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        if (now := await to_thread(stamps)) != seen:
            seen = now
            pool.replace_workers()
            for room in rooms.all():
                room.redraw()

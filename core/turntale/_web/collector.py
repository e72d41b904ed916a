"""Collecting a server's garbage in short steps, since each collection stalls every table.

Python collects when enough more objects have been made than freed. A move frees about as many as it
makes, so new objects would pile up unchecked, and then take a large part of a second to go through.
"""

import gc
import sys
import threading
import time
from itertools import count

_STEP_SECONDS, _STEPS_BETWEEN_WEIGHINGS = 0.1, 20
_NEVER = 2**31 - 1


def start() -> None:
    """Take over for the rest of the process."""
    gc.freeze()  # The libraries never become garbage.
    gc.set_threshold(50_000, 1, _NEVER)
    threading.Thread(target=_keep_collecting, daemon=True).start()


def _keep_collecting() -> None:
    """Go through new objects often, and through all only when memory has doubled."""
    kept = sys.getallocatedblocks()
    for step in count(1):
        time.sleep(_STEP_SECONDS)
        gc.collect(1)
        if step % _STEPS_BETWEEN_WEIGHINGS == 0 and sys.getallocatedblocks() > 2 * kept:
            gc.collect()
            kept = sys.getallocatedblocks()

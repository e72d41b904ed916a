"""Posts "your turn" to the chat webhook whose address is in TURNTALE_CHAT_URL."""

import json
import os
from urllib.request import Request, urlopen

from turntale import Notice, hookimpl

MOVES_OF_PLAY = {"new", "answer", "restart", "undo", "redo"}


@hookimpl
def turntale_move_stored(notice: Notice) -> None:
    url = os.environ.get("TURNTALE_CHAT_URL")
    if not url or notice.kind not in MOVES_OF_PLAY:
        return
    news = "the game is over" if notice.over else f"your turn, {', '.join(notice.awaited.values())}"
    body = json.dumps({"text": f"{notice.session}: {news}."}).encode()
    # The player's command waits for this call, so it is not given long.
    urlopen(Request(url, body, {"Content-Type": "application/json"}), timeout=2).close()

"""Create, open and play sessions. This is the one door for every front end.

Importing it loads no SQL code; opening a `Store` on a database does.
"""

from turntale._basics.errors import Fault, Refused, TurntaleError
from turntale._game.prompts.base import ALOUD, PromptInfo
from turntale._history.links import Link
from turntale._present.replies import (
    ActionInfo,
    Change,
    Checkup,
    ConsentInfo,
    EventInfo,
    FileInfo,
    GameFile,
    GameInfo,
    LogEntry,
    Nudge,
    Passage,
    Problem,
    Roll,
    SeatInfo,
    Status,
    Summary,
    Verdict,
    WordsInfo,
)
from turntale._present.story.book import Book
from turntale.sessions import requests
from turntale.sessions._catalog import Catalog
from turntale.sessions._invitation import Invitation
from turntale.sessions._session import Session
from turntale.sessions._store import Store

__all__ = [
    "ALOUD",
    "ActionInfo",
    "Book",
    "Catalog",
    "Change",
    "Checkup",
    "ConsentInfo",
    "EventInfo",
    "Fault",
    "FileInfo",
    "GameFile",
    "GameInfo",
    "Invitation",
    "Link",
    "LogEntry",
    "Nudge",
    "Passage",
    "Problem",
    "PromptInfo",
    "Refused",
    "Roll",
    "SeatInfo",
    "Session",
    "Status",
    "Store",
    "Summary",
    "TurntaleError",
    "Verdict",
    "WordsInfo",
    "requests",
]

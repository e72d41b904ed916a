"""Create, open and play sessions. This is the one door for every front end.

Importing it loads no SQL code; opening a `Store` on a database does.
"""

from turntale._rules.errors import Fault, Refused, TurntaleError
from turntale._rules.prompts.base import ALOUD, PromptInfo
from turntale.sessions._catalog import Catalog
from turntale.sessions._replies import (
    ActionInfo,
    Check,
    EventInfo,
    GameInfo,
    LogEntry,
    OptionInfo,
    PluginFailure,
    Problem,
    SeatInfo,
    Status,
    Summary,
    Verdict,
    WordsInfo,
)
from turntale.sessions._session import Session
from turntale.sessions._stores import Store

__all__ = [
    "ALOUD",
    "ActionInfo",
    "Catalog",
    "Check",
    "EventInfo",
    "Fault",
    "GameInfo",
    "LogEntry",
    "OptionInfo",
    "PluginFailure",
    "Problem",
    "PromptInfo",
    "Refused",
    "SeatInfo",
    "Session",
    "Status",
    "Store",
    "Summary",
    "TurntaleError",
    "Verdict",
    "WordsInfo",
]

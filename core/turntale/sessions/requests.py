"""What can be asked of a session: one class for each verb.

A request's fields are the keys that `turntale run` reads, and its JSON is a line for `run`. `as_`
is a seat's id, or the name of its player or its character. `request` is an id that makes a retry
safe.
"""

from turntale._verbs.adjourning import Adjourn
from turntale._verbs.answering import Act, Answer
from turntale._verbs.automatic import Tick
from turntale._verbs.base import Request
from turntale._verbs.care import Line, Pause, Resume, Veil
from turntale._verbs.consent import Consent
from turntale._verbs.correcting import Amend, Strike
from turntale._verbs.editing import Edit
from turntale._verbs.loading import Load
from turntale._verbs.rewinding import Redo, Restart, Undo
from turntale._verbs.seating import Bot, Handover, Join, Leave
from turntale._verbs.sheets import Set
from turntale._verbs.speaking import Portrait, Say, Whispers

__all__ = [
    "Act", "Adjourn", "Amend", "Answer", "Bot", "Consent", "Edit", "Handover", "Join", "Leave",
    "Line", "Load", "Pause", "Portrait", "Redo", "Request", "Restart", "Resume", "Say", "Set",
    "Strike", "Tick", "Undo", "Veil", "Whispers",
]  # fmt: skip

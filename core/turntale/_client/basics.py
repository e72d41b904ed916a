"""The helpers of lower layers that front ends may use. None of them touches a session.

Front ends import nothing below `sessions`, so this list is all that they depend on there.
"""

from turntale._basics import limits
from turntale._basics.diagnostics import stderr_logger
from turntale._basics.dice import CHOSEN_SEED, spelt_face
from turntale._basics.durations import clock_face, local_time
from turntale._basics.errors import brief, error_json, ids_to_type, only_watching, some, unknown
from turntale._basics.extras import install_line, needing
from turntale._basics.limits import LONG_LIST
from turntale._basics.matching import bounded, find, is_blank, loose, normalised, pairs, role_of
from turntale._basics.names import made_up_names
from turntale._basics.paths import expanded
from turntale._basics.printable import bracketed, isolated, printable
from turntale._basics.prose import Mark, html_of, inline_marks, lines_of, marks_of
from turntale._basics.shell import shell_line
from turntale._basics.splitting import at_colon, first_word
from turntale._basics.threads import lazy
from turntale._engine.records import PROMPT_ID, move_of
from turntale._files.images import fitted, media_type, read_picture
from turntale._files.text import doubts_about
from turntale._game.blame import CORE_FOLDER, call_game, game_calls, place_in_code, what_it_said
from turntale._game.roles import barred_in_words
from turntale._game.validation import checked_player
from turntale._plugins.local import plugin_files, plugins_at
from turntale._present.replies import WAITING_UNSEEN

__all__ = [
    "CHOSEN_SEED",
    "CORE_FOLDER",
    "LONG_LIST",
    "PROMPT_ID",
    "WAITING_UNSEEN",
    "Mark",
    "at_colon",
    "barred_in_words",
    "bounded",
    "bracketed",
    "brief",
    "call_game",
    "checked_player",
    "clock_face",
    "doubts_about",
    "error_json",
    "expanded",
    "find",
    "first_word",
    "fitted",
    "game_calls",
    "html_of",
    "ids_to_type",
    "inline_marks",
    "install_line",
    "is_blank",
    "isolated",
    "lazy",
    "limits",
    "lines_of",
    "local_time",
    "loose",
    "made_up_names",
    "marks_of",
    "media_type",
    "move_of",
    "needing",
    "normalised",
    "only_watching",
    "pairs",
    "place_in_code",
    "plugin_files",
    "plugins_at",
    "printable",
    "read_picture",
    "role_of",
    "shell_line",
    "some",
    "spelt_face",
    "stderr_logger",
    "unknown",
    "what_it_said",
]  # fmt: skip

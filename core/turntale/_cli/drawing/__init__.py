"""All that the terminal shows a person: statuses, sheets, prompts and the log.

Importing it loads rich, so a command imports it only once it knows that it will draw.
"""

from turntale._cli.drawing.log import draw_entry
from turntale._cli.drawing.page import console
from turntale._cli.drawing.status import draw_status

__all__ = ["console", "draw_entry", "draw_status"]

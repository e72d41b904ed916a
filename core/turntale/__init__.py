"""All that a game is written with.

To play sessions from Python, see `turntale.sessions`; to test a game, `turntale.testing`.
"""

from turntale._basics.dice import Throw
from turntale._basics.errors import Refused
from turntale._files.document import Document
from turntale._files.markup import plain_text
from turntale._files.random_table import RandomTable
from turntale._files.rows import Row
from turntale._rules.actions import Action, Ruling
from turntale._rules.asking import Reply
from turntale._rules.decks import Deck
from turntale._rules.file import About, File
from turntale._rules.game import SKIP, WAIT, DropIn, Game, Setup
from turntale._rules.hooks import HouseRule, Notice, hookimpl, resolution
from turntale._rules.models import Event, Model, Seat, State
from turntale._rules.parts.playing_cards import PlayingCards
from turntale._rules.parts.records import Counter, Entries
from turntale._rules.parts.rolling import dice_actions
from turntale._rules.phases import Phase, Rounds
from turntale._rules.prompts.base import Option, Prompt, Step
from turntale._rules.prompts.choices import Choice, Confirm, Several, YesNo
from turntale._rules.prompts.form import Form
from turntale._rules.prompts.grid import GridMove
from turntale._rules.prompts.numbers import Number
from turntale._rules.prompts.text import Narration, Text
from turntale._rules.table import Table
from turntale._rules.views import (
    Block,
    Editable,
    Fields,
    Grid,
    Item,
    Items,
    Sheet,
    Token,
    Track,
    Web,
)
from turntale._rules.words import Words, author, player

__all__ = [
    "SKIP",
    "WAIT",
    "About",
    "Action",
    "Block",
    "Choice",
    "Confirm",
    "Counter",
    "Deck",
    "Document",
    "DropIn",
    "Editable",
    "Entries",
    "Event",
    "Fields",
    "File",
    "Form",
    "Game",
    "Grid",
    "GridMove",
    "HouseRule",
    "Item",
    "Items",
    "Model",
    "Narration",
    "Notice",
    "Number",
    "Option",
    "Phase",
    "PlayingCards",
    "Prompt",
    "RandomTable",
    "Refused",
    "Reply",
    "Rounds",
    "Row",
    "Ruling",
    "Seat",
    "Setup",
    "Several",
    "Sheet",
    "State",
    "Step",
    "Table",
    "Text",
    "Throw",
    "Token",
    "Track",
    "Web",
    "Words",
    "YesNo",
    "author",
    "dice_actions",
    "hookimpl",
    "plain_text",
    "player",
    "resolution",
]

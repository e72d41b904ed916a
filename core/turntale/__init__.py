"""All that a game is written with.

To play sessions from Python, see `turntale.sessions`; to test a game, `turntale.testing`.
"""

from turntale._basics.dice import Notation, Throw
from turntale._basics.errors import Refused
from turntale._basics.notation import read_dice
from turntale._basics.pictures import Picture
from turntale._files.document import Document
from turntale._files.markup import plain_text
from turntale._files.random_table import RandomTable
from turntale._files.ranges import read_range
from turntale._files.rows import Row
from turntale._game.actions import Action, Ruling
from turntale._game.asking import Reply
from turntale._game.chapters import Chapter
from turntale._game.decks import Deck
from turntale._game.file import About, File
from turntale._game.game import SKIP, WAIT, DropIn, Game, Setup
from turntale._game.hooks import HouseRule, Notice, hookimpl, resolution
from turntale._game.models import Event, Model, Seat, State
from turntale._game.parts.playing_cards import PlayingCards
from turntale._game.parts.records import Counter, Entries
from turntale._game.parts.rolling import dice_actions
from turntale._game.parts.timeline import Moment, Place, Timeline
from turntale._game.phases import Phase, Rounds
from turntale._game.prompts.base import Option, Prompt, Step
from turntale._game.prompts.choices import Choice, Confirm, Several, YesNo
from turntale._game.prompts.form import Form
from turntale._game.prompts.grid import GridMove
from turntale._game.prompts.numbers import Number
from turntale._game.prompts.parts import Parts
from turntale._game.prompts.pictures import Photo, Sketch
from turntale._game.prompts.rolls import DiceText, RollForm, RollRequest
from turntale._game.prompts.text import Narration, Text
from turntale._game.roles import Channel, Rights
from turntale._game.table import Table
from turntale._game.views import (
    Block,
    Editable,
    Fields,
    Grid,
    Item,
    Items,
    Map,
    Sheet,
    Tap,
    Token,
    Track,
    Web,
)
from turntale._game.words import Words, author, player, text_id

__all__ = [
    "SKIP",
    "WAIT",
    "About",
    "Action",
    "Block",
    "Channel",
    "Chapter",
    "Choice",
    "Confirm",
    "Counter",
    "Deck",
    "DiceText",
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
    "Map",
    "Model",
    "Moment",
    "Narration",
    "Notation",
    "Notice",
    "Number",
    "Option",
    "Parts",
    "Phase",
    "Photo",
    "Picture",
    "Place",
    "PlayingCards",
    "Prompt",
    "RandomTable",
    "Refused",
    "Reply",
    "Rights",
    "RollForm",
    "RollRequest",
    "Rounds",
    "Row",
    "Ruling",
    "Seat",
    "Setup",
    "Several",
    "Sheet",
    "Sketch",
    "State",
    "Step",
    "Table",
    "Tap",
    "Text",
    "Throw",
    "Timeline",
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
    "read_dice",
    "read_range",
    "resolution",
    "text_id",
]

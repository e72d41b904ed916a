"""The games that a test's server has. Its workers import this, so it imports little."""

from tests.kit.examples import example
from tests.web import parlour
from turntale.sessions import Catalog


def web_games():
    examples = map(example, ("campfire", "photo_finish", "night_ferry", "pilgrim"))
    return Catalog([parlour.GAME, *examples])


def no_games():
    return Catalog(installed=False)

"""The options that shape the order of play."""

import re

from turntale import Model, plain_text
from turntale_cards.plan import Layout
from turntale_cards.reading.cells import line, truth, word
from turntale_cards.reading.settings import Settings

_HINTS = {
    Layout.SHUFFLED: "cardsdrawnperdeck|setlastcardlocation|reversablecards|treatlastcard.*",
    Layout.PHASES: "numberofrounds|phasehelptext|showpastprompts",
    Layout.GENERATOR: "uppertext|lowertext|generatorrowlayout",
}
_HEX = {Layout.HEXMAP: "map(rows|columns)", Layout.HEXFLOWER: "fogofwar|(?!.*flower).*hex.*"}


class Options(Model):
    layout: Layout | None
    hinted: list[Layout]
    """The layouts whose own options it has."""
    drawn: list[int]
    last_card_at: float
    last_card_label: str
    next_deck_label: str
    last_deck_is_ending: bool
    has_backs: bool
    rounds: int | None
    phase_help: list[str]
    around: tuple[str, str]
    chapters: dict[int, str]


def options_of(settings: Settings) -> Options:
    next_deck = line(settings.text("showNextDeckButton"))
    if (rounds := settings.whole("numberOfRounds")) is not None and rounds < 1:
        settings.wrong("numberOfRounds", "a number from 1")
    return Options(
        layout=_layout(settings),
        hinted=[layout for layout, names in _HINTS.items() if settings.names(names)],
        drawn=_drawn(settings),
        last_card_at=_last_card_at(settings),
        last_card_label=line(settings.text("lastCardLabel")),
        next_deck_label=next_deck if truth(next_deck) is None else "",
        last_deck_is_ending=truth(settings.text("treatLastCardAsLastDeck")) is not False,
        has_backs=truth(settings.text("reversableCards")) is not False,
        rounds=rounds,
        phase_help=[*map(plain_text, settings.text("phaseHelpText").split("|"))],
        around=(plain_text(settings.text("upperText")), plain_text(settings.text("lowerText"))),
        chapters=_chapters(settings),
    )


def _chapters(settings: Settings) -> dict[int, str]:
    """N is only a place in the menu. It stands for the deck where no deck is given."""
    chapters: dict[int, str] = {}
    for found in settings.names(r"chapter(\d{1,6})label"):
        label, deck = (
            line(settings.text(found[0])),
            settings.whole(f"chapter-{found[1]}-deckNumber"),
        )
        if deck is None:
            chapters.setdefault(int(found[1]), label)
        else:
            chapters[deck] = label
    return chapters


def _layout(settings: Settings) -> Layout | None:
    by_name = {word(layout): layout for layout in Layout if layout != Layout.AUTO}
    if (named := word(settings.text("layout"))) and named not in by_name:
        settings.wrong("layout", f"one of {', '.join(by_name.values())}")
    return by_name.get(named) or next(
        (k for k, names in _HEX.items() if settings.names(names)), None
    )


def _drawn(settings: Settings) -> list[int]:
    """A spreadsheet may have made the decimal 3.5 of "3,5"."""
    counts = [
        each for each in re.split(r"[\s,;.']+", settings.numbers("cardsDrawnPerDeck")) if each
    ]
    if all(re.fullmatch("[0-9]{1,6}", each) for each in counts):
        return [*map(int, counts)]
    settings.wrong("cardsDrawnPerDeck", "a number for each deck, such as 3,5,2,1")
    return []


def _last_card_at(settings: Settings) -> float:
    typed = re.sub("[\u2212–]", "-", settings.text("setLastCardLocation")).replace(",", ".")
    if found := re.fullmatch(r"'?(-?\d{0,6}\.?\d{1,9}) ?(%?)", typed):
        return float(found[1]) / (100 if found[2] else 1)
    if typed:
        settings.wrong("setLastCardLocation", "a number such as 12, -3 or 0.3")
    return 0

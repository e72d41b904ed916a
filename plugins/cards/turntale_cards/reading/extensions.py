"""What a sheet puts on the table beside its cards."""

import re
from collections.abc import Iterator
from typing import Any

from turntale import Model, PlayingCards, plain_text
from turntale_cards.reading.cells import line, number, truth
from turntale_cards.reading.settings import Settings

_ORDINALS = ("One", "Two", "Three", "Four", "Five")
_COUNTER = re.compile(r"(.*?)[\s:=]*(-?\d{1,9})?")
_MOST = 100


class Extra(Model):
    title: str
    first: int = 0
    """The number of the card with which it appears, from 0."""
    value: int = 0
    texts: list[str] = []


class Extras(Model):
    counters: list[Extra]
    counters_title: str
    lists: list[Extra]
    has_cast: bool
    """The first list is of characters, and is shown beside each card."""
    references: list[Extra]
    interrupts: list[Extra]
    dice: Extra | None
    coin: Extra | None
    playing_cards: Extra | None


def extras_of(settings: Settings) -> Extras:
    cast = _switched_on(settings, "playerTurnOrder", "Characters")
    if cast:
        cast.title = line(settings.text("playerTurnOrderHeader")) or cast.title
        named = settings.json("playerTurnOrder", "{}")
        cast.texts = _texts(named.get("players") if isinstance(named, dict) else named)
    return Extras(
        counters=list(_counters(settings))[:_MOST],
        counters_title=line(settings.text("plusMinusTitle")),
        lists=[*filter(None, [cast]), *_lists(settings)][:_MOST],
        has_cast=bool(cast),
        references=[each for each in _references(settings) if each.texts[0]],
        interrupts=[each for each in _interrupts(settings) if each.texts[0]],
        dice=_switched_on(settings, "diceRoller", ""),
        coin=_coin(settings),
        playing_cards=_playing_cards(settings),
    )


def _extra(settings: Settings, name: str, title: str, short: str = "") -> Extra:
    """Some extensions go by a `short` name in their own settings."""
    given = settings.text(f"{name}Title", f"{short or name}Title")
    first = settings.whole(f"{name}FirstVisible", f"{short or name}FirstVisible")
    return Extra(title=line(given) or title, first=first or 0)


def _switched_on(settings: Settings, name: str, title: str, short: str = "") -> Extra | None:
    extra = _extra(settings, name, title, short)
    is_off = settings.text(name).casefold() in ("no", "false")
    return extra if settings.has(name) and not is_off else None


def _texts(given: object) -> list[str]:
    """Read a list of texts, which may be objects that have one, or a text with commas."""
    if isinstance(given, str):
        given = [] if given.strip() == "EMPTY" else given.split(",")
    entries = given if isinstance(given, list) else []
    texts = (e.get("text") or e.get("name") or "" if isinstance(e, dict) else e for e in entries)
    return [text for each in texts if (text := plain_text(str(each)))]


def _named(settings: Settings, name: str, example: str) -> list[tuple[str, Any]] | None:
    """Read a JSON list of names and values, or give None if it is no JSON."""
    if (given := settings.json(name, example)) is None:
        return None
    if isinstance(given, list) and all(isinstance(e, dict) and e.get("name") for e in given):
        return [(line(str(each["name"])), each.get("value")) for each in given]
    settings.wrong(name, f"a list such as {example}")
    return []


def _counters(settings: Settings) -> Iterator[Extra]:
    example, first = '[{"name": "Food", "value": 3}]', _extra(settings, "plusMinus", "").first
    if (named := _named(settings, "plusMinus", example)) is None:
        typed = map(
            _COUNTER.fullmatch, map(line, _texts(settings.text("plusMinus").replace(";", ",")))
        )
        named = [(each[1] or "Counter", each[2]) for each in typed if each]
    for title, given in named:
        if (value := number(str(given or 0))) is None:
            settings.wrong("plusMinus", f"whole numbers, as in {example}")
        yield Extra(title=title, first=first, value=value or 0)


def _lists(settings: Settings) -> Iterator[Extra]:
    single = _extra(settings, "editableList", "A list")
    if settings.has("editableList") or settings.has("editableListTitle"):
        single.texts = _texts(settings.text("editableList"))
        yield single
    name, example = "multiEditableLists", '[{"name": "Allies", "value": ["Ira"]}]'
    first = _extra(settings, name, "").first
    if (named := _named(settings, name, example)) is None:
        named = [(title, []) for title in _texts(settings.text(name))]
    yield from (Extra(title=title, first=first, texts=_texts(value)) for title, value in named)
    heading = line(settings.text("journalUpperText")) or "Journal"
    if journal := _switched_on(settings, "journalEntries", heading, "journal"):
        journal.texts = _texts(settings.json("journalEntries", '["Day one."]'))
        yield journal


def _references(settings: Settings) -> Iterator[Extra]:
    box = _extra(settings, "staticBoxContent", "To keep in mind", "staticBox")
    box.texts = [plain_text(settings.text("staticBoxContent"))]
    yield box
    for nth in _ORDINALS:
        title = line(settings.text(f"modal{nth}Label")) or "For reference"
        yield Extra(title=title, texts=[plain_text(settings.text(f"modal{nth}Text"))])


def _interrupts(settings: Settings) -> Iterator[Extra]:
    first = _extra(settings, "interrupts", "", "interrupt").first
    for nth in sorted({int(each[1]) for each in settings.names(r"interrupt(\d{1,6})(label|text)")}):
        title = line(settings.text(f"interrupt-{nth}-label"))
        text = plain_text(settings.text(f"interrupt-{nth}-text"))
        yield Extra(title=title or f"Card {nth}", first=first, texts=[text or title])


def _coin(settings: Settings) -> Extra | None:
    label = line(settings.text("coinflipButtonLabel"))
    if coin := _switched_on(settings, "coinflip", label):
        sides = _texts(settings.text("coinflip"))
        coin.texts = sides if len(sides) > 1 else ["heads", "tails"]
    return coin


def _playing_cards(settings: Settings) -> Extra | None:
    name, example = "standardDeck", '{"fullDeck": ["Sun", "Moon"]}'
    if deck := _switched_on(settings, name, ""):
        given = settings.json(name, example)
        own = given.get("fullDeck") if isinstance(given, dict) else given
        if given is None and truth(settings.text(name)) is None and "," in settings.text(name):
            own = settings.text(name)
        deck.texts = [*map(line, _texts(own))] or list(PlayingCards.STANDARD)
    return deck

"""A small sheet in each layout, and ways to play them."""

import csv
from itertools import count

from turntale.testing import Playtest

_numbers = count()

SHUFFLED = [
    ["Deck", "Heading", "Words"],
    ["option", "gameTitle", "The Toll Road"],
    ["option", "byline", "By Nobody"],
    ["option", "style", "<style>p { color: red }</style>"],
    [10, "The gate", "Do you pay?"],
    [0, "Welcome", "Read these in turn."],
    [0, "Ready?", "Then go on."],
    [2, "Evening", "Where do you sleep?"],
    [2, "Evening", "Who keeps watch?"],
    *([1, "Morning", f"What is at milestone {n}?"] for n in range(1, 5)),
]
COLUMNS = [
    ["-", "-", "-", "Place", "Trouble"],
    [0, "Welcome", "Read these in turn.", "-", "-"],
    [1, "-", "-", "A mill", "a flood"],
    [1, "-", "-", "A ford", "a thief"],
    [1, "-", "-", "An inn", "a fever"],
    [2, "Home", "What has changed?"],
    [2, "Credits", "Thanks for playing."],
]
SECRETS = [
    ["Order", "Public text", "Fox", "Owl"],
    [2, "The lamp goes out.", "You blew it out.", "-"],
    [1, "Dinner is served.", "You took the spoon.", "You saw a hand."],
]
TIMED = [
    ["Seconds", "Text", "Pilot", "Medic"],
    [0, "The engines start.", 1, 1],
    [90, "A light blinks.", 1, 0],
    ["2:30", "Someone coughs.", "", "x"],
]
MONSTER = [
    ["Round", "Name", "Subtitle", "Question", "Details", "Question", "Details"],
    [0, "Welcome", "", "", "Choose a part."],
    [1, "The Diver", "who saw it first", "Who are you?", "A name will do.", "What is down there?"],
    [1, "The Mayor", "who denies it", "What do you stand to lose?", "", "What do you sign?", "Why"],
    [2, "The Child", "who feeds it", "What do you call it?", "", "Does it know you?", "Say how."],
]
PLAIN = [
    ["Private", "Text", "Who answers", "Deck", "Title", "How many"],
    ["", "Take turns.", "nobody", "Dusk"],
    ["", "The gate shuts.", "narrator"],
    ["yes", "What did you steal?", "", "Night", "The theft", "1 each"],
    ["yes", "Whom did you follow?", "", "", "The shadow"],
    ["yes", "What did you burn?", "", "", "The fire"],
    ["", "Where are you?", "anyone", "Dawn"],
    ["x", "Do you run?", "Everyone"],
]


def option(name, value):
    return [["option", name, value]]


def extension(name, value):
    return [["extension", name, value]]


def saved(folder, rows, name=None):
    path = folder / (name or f"sheet-{next(_numbers)}.csv")
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def table(folder, rows, players=2, *, seed=0, **options):
    files = {"game": saved(folder, rows)}
    return Playtest("cards", players, options=options, seed=seed, files=files)


def asked(play):
    return next(each for each in play.prompts if not each.aside)


def go_on(play, text="So it was."):
    """Answer whatever is asked, and return its title."""
    prompt = asked(play)
    play.answer(prompt.seat, prompt.key, {"narration": text, "choice": 1}.get(prompt.kind, True))
    return prompt.title


def to_the_end(play):
    titles = []
    while not play.over:
        titles.append(go_on(play))
    return titles


def past_instructions(play):
    while tap := next((each for each in play.prompts if each.key == "next"), None):
        play.answer(tap.seat, "next")
    return play


def story(play, seat=None):
    return "".join(play.session.story(seat))


def offered(play, seat):
    return {each.id: each.title for each in play.session.status(seat).actions}

"""Short ways to reach a point in the game, with dice rolled by hand."""

from turntale.testing import Playtest

S1, S2, B = "suitor1", "suitor2", "beloved"
RIVAL = {S1: S2, S2: S1}
HURDLE = {"element": "beloved.obstacle", "narration": "The Board arrives.", "stake": "disgraced"}


def begin(players=3, **more):
    """Begin at the first turn. The Suitors are Tobias and Isaude, and the Beloved is Maren."""
    return Playtest("shooting_moon", players=players, setup="lighthouse", dice="manual", **more)


def waiting(play):
    return [(prompt.seat, prompt.key) for prompt in play.prompts if not prompt.aside]


def offered(play, key, field=None, seat=None):
    """Map the id of each option of a prompt, or of one of its fields, to its group and help."""
    prompt = play.prompt(key, seat)
    if field:
        prompt = next(each for each in prompt.fields if each.key == field)
    return {
        option.id: ": ".join(filter(None, (option.group, option.help))) for option in prompt.options
    }


def points(play):
    return [play.state.characters[seat].points for seat in play.state.seats]


def gained(play):
    """List the traits gained in play, as (character, text, author)."""
    added = [each for each in play.events("trait_added") if each["kind"] == "gained"]
    return [(each["character"], each["text"], each["author"]) for each in added]


def last(play, event):
    return play.events(event)[-1]


def sentence(play, name):
    """Return what the log says of the latest event of this name."""
    events = [event for entry in play.session.log() for event in entry.events]
    return next(event.text for event in reversed(events) if event.name == name)


def roll(play, *pools):
    """Answer the next dice prompts. Each pool gives its top faces, and the rest are ones."""
    for faces in pools:
        count = play.prompt("roll").schema["minItems"]
        play.roll(*faces, *[1] * (count - len(faces)))


def dice_asked(play):
    prompt = play.prompt("roll")
    return prompt.seat, prompt.schema["minItems"]


def reach_responses(play, suitor=S1):
    play.answer(suitor, "location", "world.1")
    play.answer(RIVAL[suitor], "hurdle", HURDLE)


def respond(play, seat, element="flirtation", **more):
    play.answer(seat, "response", {"element": element, "narration": f"With {element}.", **more})


def reach_first_pool(play, suitor=S1):
    reach_responses(play, suitor)
    for _ in range(3):
        respond(play, suitor)


def first_pool(play, outcome, suitor=S1):
    """Play a Suitor's turn up to the result of its First Pool, against a single five."""
    reach_first_pool(play, suitor)
    roll(play, [5], {"win": [6], "tie": [5], "loss": [4]}[outcome])


def skip_turns(play, count):
    for _ in range(count):
        play.session.restart(skip=True)


def reach_beloveds_turn(level=1, **more):
    play = begin(**more)
    skip_turns(play, 2)
    play.answer(B, "situation", {"level": level, "element": "world.3", "narration": "A gale."})
    return play


def approach(play, suitor, kind):
    play.answer(B, "impact", "A wave breaks over them.")
    play.answer(suitor, "approach", kind)


def reach_three_way_roll(level=1, **more):
    """Both Suitors flirt three times, for nine dice each."""
    play = reach_beloveds_turn(level, **more)
    for suitor in [S1, S2] * 3:
        approach(play, suitor, "flirtation")
        play.answer(suitor, "flirt", "A long look.")
    return play


def reach_climax(*scores, **more):
    play = begin(len(scores), **more)
    for seat, score in zip(play.state.seats, scores, strict=True):
        play.act(S1, "set_points", {"seat": seat, "points": score}, reason="To test the ending.")
    skip_turns(play, 3 * len(scores))
    return play

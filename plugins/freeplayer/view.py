"""What lies on the table: the Status Quo, the Challenge, the Season and the Journeys."""

from freeplayer import opposition, season
from freeplayer.story import HOST, JOURNEY, Challenge, Character, Story, Tone
from turntale import Block, Fields, Item, Items, Seat, Sheet, Track, player

_CHANGE = {Tone.ADD: "added", Tone.REMOVE: "removed"}


def view(story: Story, viewer: Seat | None) -> list[Block]:
    blocks: list[Block] = []
    if story.status_quo or story.momentum:
        blocks.append(_status_quo(story))
    elif story.lists:
        lists = [(f"{kind.title()}s", "; ".join(entries)) for kind, entries in story.lists.items()]
        blocks.append(Fields("The Host's lists", lists))
    if story.challenge:
        blocks.append(_challenge(story, story.challenge, viewer))
    if story.season:
        blocks.append(_season(story))
    blocks += [_sheet(story, seat, character) for seat, character in story.characters.items()]
    return blocks


def _status_quo(story: Story) -> Items:
    changes = [
        Item(momentum.text, f"{_CHANGE[momentum.tone]} by {story.name(momentum.holder)}")
        for momentum in story.summed_up + story.momentum
    ]
    items = [Item(story.status_quo, children=changes)] if story.status_quo else changes
    return Items("Status Quo", items)


def _challenge(story: Story, challenge: Challenge, viewer: Seat | None) -> Sheet:
    values = [
        ("Challengers", ", ".join(map(story.name, challenge.challengers)) or "none left"),
        ("Goal", challenge.goal),
        ("Plan", challenge.plan),
    ]
    if challenge.tone:
        values.append(("Tone", f"{challenge.tone} something"))
    if challenge.outcome:
        values.append(("Outcome", challenge.outcome.value))
    if challenge.pattern and viewer == HOST:
        values.append(("Your secret pattern", opposition.describe(challenge.pattern)))
    blocks: list[Block] = [Fields("", values)]
    if (scope := challenge.scope) is not None:
        note = f"above the Scope of {scope} succeeds; exactly {scope} fails"
        blocks.append(Track("Total", challenge.total, scope, note))
    return Sheet("Challenge", blocks)


def _season(story: Story) -> Track:
    marks = [(n * story.season_steps, marker) for n, marker in enumerate(season.markers(story))]
    size, mood = season.ring_size(story), season.mood(story)
    return Track("Season", season.position(story), size, mood, ring=True, marks=marks)


def _sheet(story: Story, seat: Seat, character: Character) -> Sheet:
    values = [("Origin", str(character.origin)), ("Purpose", str(character.purpose))]
    values += [
        ("Power, spent" if power.spent else "Power", str(power.trait))
        for power in story.held_powers.values()
        if power.owner == seat
    ]
    values += [("Benefit", benefit) for benefit in character.benefits]
    values += [
        (f"Step {step}", str(condition))
        for step, condition in sorted(character.conditions.items())
        if step > character.step
    ]
    journey = Track("Journey", character.step, JOURNEY, f"Chapter {character.chapter}")
    role = "a faction played by" if character.faction else "played by"
    return Sheet(f"{character.name}, {role} {player(seat)}", [Fields("", values), journey])

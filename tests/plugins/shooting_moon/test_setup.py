import pytest

from tests.plugins.shooting_moon.playing import S1, S2, B, begin, offered, waiting
from turntale import Refused
from turntale.testing import Playtest


def fresh(players):
    return Playtest("shooting_moon", players=players)


def asked_in_order(play, key):
    """Let stand-ins answer one step of the setup, and list who was asked."""
    play.auto(until=key)
    seats = []
    while waiting(play)[0][1] == key:
        [(seat, _)] = waiting(play)
        seats.append(seat)
        play.session.auto(seat)
    return seats


@pytest.mark.parametrize(
    ("players", "order"),
    [
        (
            2,
            {
                "attribute": [S1, S2] * 3,
                "pair": [S1, S2] * 2,
                "assign": [S1, S2] * 2,
                "but": [S1, S2] * 4,
                "opportunity": [S1],
                "obstacle": [S2],
                "belonging": [S1, S2, S1, S2, S1, S2],
                "conflict": [S1, S2],
                "world": [S1, S2],
            },
        ),
        (
            3,
            {
                "attribute": [S1, S2, B] * 2,
                "pair": [S1, S2, B],
                "assign": [S1, S2, B],
                "but": [S1, S2, S1, S2, B, B],
                "opportunity": [S1],
                "obstacle": [S2],
                "dream": [B],
                "belonging": [S1, S2, B, S2, S1, B],
                "conflict": [S1, S2],
                "name": [S1, S2, B],
                "place": [B],
                "world": [S1, S2, B],
            },
        ),
    ],
)
def test_creation_weaves_between_the_players_in_order(players, order):
    play = fresh(players)
    assert {key: asked_in_order(play, key) for key in order} == order


@pytest.mark.parametrize(
    ("players", "authors"),
    [(2, {S1: [S1, S2, S1, S2], S2: [S2, S1, S2, S1]}), (3, {S1: [S1, S2, B], S2: [S2, S1, B]})],
)
def test_buts_are_written_on_ones_own_sheet_and_then_the_rivals(players, authors):
    play = fresh(players)
    play.auto(until="opportunity")
    written = {S1: [], S2: []}
    for event in play.events("trait_modified"):
        written[play.state.traits[event["trait"]].character].append(event["author"])
    assert written == authors


def test_the_setting_needs_everyone_and_a_refusal_reopens_it():
    play = fresh(3)
    play.answer(S2, "setting", "A moon base")
    assert waiting(play) == [(S1, "agree"), (B, "agree")]
    play.answer(S1, "agree", "yes")
    play.answer(B, "agree", "no")
    assert waiting(play) == [(S1, "setting"), (S2, "setting"), (B, "setting")]
    play.answer(B, "setting", "A chess club")
    play.answer(S1, "agree", "yes")
    play.answer(S2, "agree", "yes")
    assert play.events("setting_agreed") == [{"setting": "A chess club"}]


@pytest.mark.parametrize(("proposer", "asked"), [(S1, [S2]), (B, [S1, S2])])
def test_anyone_may_propose_the_prize_but_only_the_suitors_agree_on_it(proposer, asked):
    play = fresh(3)
    play.auto(until="prize")
    play.answer(proposer, "prize", "one dance")
    assert waiting(play) == [(seat, "agree") for seat in asked]


def test_two_players_agree_on_the_beloveds_name():
    play = fresh(2)
    play.auto(until="name")
    for seat, name in [(S1, "Ash"), (S2, "Bel"), (S2, "Cato")]:
        play.answer(seat, "name", {"name": name, "description": "Tall."})
    assert waiting(play) == [(S1, "agree")]
    play.answer(S1, "agree", "yes")
    assert play.read(play.state.name(B)) == "Cato"


def test_an_attribute_makes_only_one_pair():
    play = fresh(3)
    play.auto(until="pair")
    pair = {"attribute": "beloved.2", "synonym": "warm", "antonym": "cold"}
    play.answer(S1, "pair", pair)
    with pytest.raises(Refused, match="Attribute") as refusal:
        play.answer(S2, "pair", pair)
    assert refusal.value.field == "attribute"


def test_assigning_half_of_a_pair_gives_the_other_suitor_the_rest():
    play = fresh(2)
    play.auto(until="pair")
    for number, seat in enumerate([S1, S2] * 2, 1):
        pair = {"attribute": 1, "synonym": f"like {number}", "antonym": f"unlike {number}"}
        play.answer(seat, "pair", pair)
    assert offered(play, "assign")["antonym.4"] == "Suitor 2 gets “like 4”"
    for seat, half in [(S1, "unlike 4"), (S2, "like 1"), (S1, "like 2"), (S2, "like 3")]:
        play.answer(seat, "assign", half)
    sheets = [[play.read(trait.text) for trait in play.state.traits_of(s)] for s in (S1, S2)]
    assert sheets == [
        ["unlike 4", "unlike 1", "unlike 2", "like 3"],
        ["like 4", "like 1", "like 2", "unlike 3"],
    ]


def test_each_chooser_takes_a_belonging_that_is_still_free():
    play = fresh(3)
    play.auto(until="belonging")
    play.answer(S1, "belonging", {"kind": "thing", "text": "a kite"})
    assert list(offered(play, "belonging", "kind")) == ["person", "place"]


def test_the_world_begins_from_the_places_and_the_third_is_optional():
    play = fresh(3)
    play.auto(until="place")
    play.answer(B, "place", None)
    places = [play.state.traits[f"{suitor}.place"].text for suitor in (S1, S2)]
    assert [word.text for word in play.state.world.values()][-2:] == places


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("setup", ["lighthouse", "night_market"])
def test_a_ready_made_setup_fills_the_sheet_and_opens_the_first_turn(setup, players):
    play = Playtest("shooting_moon", players=players, setup=setup)
    assert waiting(play) == [(S1, "location")]
    for suitor in (S1, S2):
        traits = play.state.traits_of(suitor)
        assert sum(trait.but is not None for trait in traits) == {2: 4, 3: 3}[players]
        assert [trait.kind for trait in traits[-3:]] == ["person", "place", "thing"]
    assert ("beloved.dream" in play.state.traits) == (players == 3)


def test_a_ready_made_setup_puts_each_but_on_the_trait_it_was_written_for():
    play = begin(2)
    assert [play.read(trait.label) for trait in play.state.traits_of(S2)[:4]] == [
        "restless but tired of leaving",
        "blunt but quick to apologise",
        "timid but curious past all sense",
        "bookish but good with engines",
    ]

import pytest

from tests.plugins.shooting_moon.playing import (
    HURDLE,
    S1,
    S2,
    B,
    begin,
    dice_asked,
    first_pool,
    gained,
    last,
    offered,
    points,
    reach_first_pool,
    reach_responses,
    respond,
    roll,
    sentence,
    waiting,
)

TWIST = {"narration": "The debt is called in.", "trait": "boatless"}
STAKE = (S1, "disgraced", S2)


def earned(play):
    return [each["dice"] for each in play.events("response_given")]


def settle_tie(play):
    play.answer(B, "traits", {S1: "sulky", S2: "smug"})


def reach_second_pool(first="loss", invoke="conflict", players=3, **options):
    play = begin(players, options=options)
    first_pool(play, first)
    if first == "tie":
        settle_tie(play)
    play.answer(S1, "second_pool", invoke)
    if players == 3 and "agreement" not in options:
        play.answer(B, "agree", "yes")
    play.answer(S2, "twist", TWIST)
    return play


def accept(play):
    for seat in play.state.side(S1):
        play.answer(seat, "agree", "yes")


# Free play and the Hurdle


def test_free_play_passes_from_the_suitor_to_the_beloved_and_then_awaits_the_hurdle():
    play = begin()
    play.answer(S1, "location", "the lamp room")
    play.answer(S1, "free_play", "He climbs the stairs.")
    assert waiting(play) == [(B, "free_play")]
    play.answer(B, "free_play", "She hands him a rag.")
    assert waiting(play) == [(S2, "hurdle")]


def test_with_two_players_the_suitor_voices_the_beloved():
    play = begin(2)
    play.answer(S1, "location", "world.1")
    assert "Speak for Maren too" in play.prompt("free_play").title
    play.answer(S1, "free_play", "They talk.")
    assert waiting(play) == [(S2, "hurdle")]


def test_the_opponent_can_cut_free_play_short():
    play = begin()
    play.answer(S1, "location", "world.1")
    play.answer(S1, "free_play", "He climbs the stairs.")
    play.answer(S2, "hurdle", HURDLE)
    assert waiting(play) == [(S1, "response"), (B, "response")]


def test_a_location_and_a_hurdle_can_each_add_a_word_to_the_world():
    play = begin()
    play.answer(S1, "location", "new")
    play.answer(S1, "new_word", "the boathouse")
    play.answer(S2, "hurdle", HURDLE | {"element": "new"})
    play.answer(S2, "new_word", {"word": "dry rot", "links": ["the boathouse"]})
    scene = play.state.scene
    assert play.read(play.state.label(scene.location)) == "the boathouse"
    assert play.read(play.state.label(scene.hurdle)) == "dry rot"
    assert play.state.world[scene.hurdle].links == [scene.location]


def test_a_hurdle_draws_on_anything_but_the_dream_and_flirtation():
    play = begin()
    play.answer(S1, "location", "world.1")
    elements = offered(play, "hurdle", "element")
    assert play.state.traits.keys() - elements.keys() == {"beloved.dream"}
    assert list(elements)[-3:] == ["new", "suitor2", "suitor2.conflict"]
    assert "flirtation" not in elements
    assert elements["world.4"] == "The World: 5 dice for you"


# Responses


def test_a_response_draws_on_the_sides_traits_the_world_or_flirtation_and_shows_its_price():
    play = begin(players=3)
    reach_responses(play)
    respond(play, S1)
    elements = offered(play, "response", "element", S1)
    assert not {"suitor2.1", "suitor1.conflict", "beloved.obstacle", "new"} & elements.keys()
    assert elements["suitor1.thing"] == "Tobias's traits: 1 die"
    assert elements["beloved.1"].startswith("Maren's traits: 2 dice if ")
    assert elements["world.2"] == "The World: 1 die"
    assert offered(play, "response", "element", B)["flirtation"] == "2 dice"


@pytest.mark.parametrize(
    ("players", "givers", "prices"),
    [(2, [S1, S1, S1], [2, 2, 2]), (3, [S1, S1, S1], [2, 1, 1]), (3, [B, S1, B], [2, 2, 1])],
)
def test_three_responses_make_the_first_pool(players, givers, prices):
    play = begin(players)
    reach_responses(play)
    for seat in givers:
        respond(play, seat)
    assert earned(play) == prices
    assert dice_asked(play) == (S2, 5)
    roll(play, [1])
    assert dice_asked(play) == (S1, sum(prices))


@pytest.mark.parametrize("answer", [("beloved.1", {}), ("world.3", {"for_partner": True})])
def test_a_suggestion_for_the_partner_earns_two_dice_once_they_accept(answer):
    element, more = answer
    play = begin()
    reach_responses(play)
    respond(play, S1)
    respond(play, S1, element, **more)
    assert waiting(play) == [(B, "agree")]
    play.answer(B, "agree", "yes")
    respond(play, B)
    assert earned(play) == [2, 2, 2]


def test_a_refused_suggestion_costs_nothing():
    play = begin()
    reach_responses(play)
    respond(play, B, "suitor1.thing")
    play.answer(S1, "agree", "no")
    assert play.prompt("response", B).title.startswith("Response 1 of 3")
    respond(play, B)
    assert earned(play) == [2]


def test_with_two_players_the_beloveds_traits_need_no_consent():
    play = begin(2)
    reach_responses(play)
    respond(play, S1, "beloved.1")
    assert earned(play) == [2]


# The First Pool


def test_a_win_gives_each_teammate_a_point_and_the_choice_of_a_trait():
    play = begin()
    reach_first_pool(play)
    roll(play, [6, 5, 5, 5, 5], [6, 6])
    assert last(play, "pools_compared") == {
        "stage": "first",
        "pools": {S1: [6, 6, 1, 1], S2: [6, 5, 5, 5, 5]},
        "winner": S1,
    }
    assert sentence(play, "pools_compared").endswith("Tobias wins: two sixes beat one.")
    play.answer(S1, "telling", "The clerk goes home.")
    play.answer(S1, "traits", None)
    play.answer(B, "traits", "smitten")
    assert play.events("points_gained") == [{"seat": S1, "points": 1}, {"seat": B, "points": 1}]
    assert gained(play) == [(B, "smitten", B)]
    assert waiting(play) == [(S2, "location")]


def test_with_two_players_the_turns_are_worth_more_as_they_go():
    play = begin(2)
    for suitor in [S1, S2] * 3:
        first_pool(play, "win", suitor)
        play.answer(suitor, "telling", None)
        play.answer(suitor, "traits", None)
    assert [each["points"] for each in play.events("points_gained")] == [1, 1, 2, 2, 3, 3]
    assert waiting(play) == [(S1, "climax")]


def test_a_loss_lands_the_declared_trait_and_may_be_left_to_stand():
    play = begin()
    first_pool(play, "loss")
    play.answer(S1, "second_pool", "pass")
    play.answer(S2, "telling", None)
    assert (gained(play), points(play)) == ([STAKE], [0, 0, 0])
    assert waiting(play) == [(S2, "location")]


def test_a_table_can_do_without_the_telling_of_a_roll():
    play = begin(options={"telling": False})
    first_pool(play, "loss")
    play.answer(S1, "second_pool", "pass")
    assert waiting(play) == [(S2, "location")]


def test_on_a_tie_the_beloveds_player_gives_both_suitors_a_trait():
    play = begin()
    first_pool(play, "tie")
    assert sentence(play, "pools_compared").endswith("tie: a single five each.")
    settle_tie(play)
    assert (gained(play), points(play)) == ([(S1, "sulky", B), (S2, "smug", B)], [0, 0, 0])
    assert waiting(play) == [(S1, "second_pool")]


def test_on_a_tie_two_players_give_each_other_a_trait():
    play = begin(2)
    first_pool(play, "tie")
    play.answer(S1, "traits", "smug")
    play.answer(S2, "traits", "sulky")
    assert gained(play) == [(S2, "smug", S1), (S1, "sulky", S2)]


@pytest.mark.parametrize(("rule", "winner"), [("count", None), ("highest", None), ("sorted", S1)])
def test_the_compare_option_decides_the_roll(rule, winner):
    play = begin(options={"compare": rule})
    reach_first_pool(play)
    roll(play, [6, 4, 4, 4, 4], [6, 5])
    assert last(play, "pools_compared")["winner"] == winner


# The Second Pool


@pytest.mark.parametrize(("invoke", "character"), [("conflict", S1), ("obstacle", B)])
def test_the_opponents_suggestion_earns_four_dice_and_marks_whoever_was_invoked(invoke, character):
    play = reach_second_pool(invoke=invoke)
    accept(play)
    assert gained(play) == [STAKE, (character, "boatless", S2)]
    assert dice_asked(play) == (S1, 4)


@pytest.mark.parametrize(
    ("agreement", "answers", "taken"),
    [
        ("friendly", {S1: "yes", B: "yes"}, True),
        ("friendly", {S1: "yes", B: "no"}, False),
        ("friendly", {S1: "no"}, False),
        ("hardcore", {B: "yes"}, True),
        ("hardcore", {B: "no", S1: "yes"}, True),
        ("hardcore", {B: "no", S1: "no"}, False),
    ],
)
def test_the_agreement_option_says_who_must_accept(agreement, answers, taken):
    play = reach_second_pool(agreement=agreement)
    assert waiting(play) == [(S1, "agree"), (B, "agree")]
    for seat, answer in answers.items():
        play.answer(seat, "agree", answer)
    assert waiting(play) == [(S1, "roll" if taken else "alternative")]


def test_an_alternative_earns_three_dice_and_its_own_trait():
    play = reach_second_pool(players=2)
    play.answer(S1, "agree", "no")
    play.answer(S1, "alternative", {"narration": "He sells the accordion.", "trait": "silent"})
    assert gained(play) == [STAKE, (S1, "silent", S1)]
    assert dice_asked(play) == (S1, 3)


@pytest.mark.parametrize(
    ("first", "top", "winner", "traits"),
    [
        ("loss", 6, S1, ["disgraced", "boatless"]),
        ("loss", 5, None, ["disgraced", "boatless", "sulky", "smug"]),
        ("loss", 4, S2, ["disgraced", "boatless"]),
        ("tie", 6, S1, ["sulky", "smug", "boatless"]),
        ("tie", 5, None, ["sulky", "smug", "boatless"]),
        ("tie", 4, S2, ["sulky", "smug", "boatless", "disgraced"]),
    ],
)
def test_the_second_pool_meets_the_original_roll_and_nothing_lands_twice(
    first, top, winner, traits
):
    play = reach_second_pool(first)
    accept(play)
    roll(play, [top])
    assert last(play, "pools_compared") == {
        "stage": "second",
        "pools": {S1: [top, 1, 1, 1], S2: [5, 1, 1, 1, 1]},
        "winner": winner,
    }
    if (first, winner) == ("loss", None):
        settle_tie(play)
    play.answer(winner or S1, "telling", None)
    if winner == S1:
        play.answer(S1, "traits", None)
        play.answer(B, "traits", None)
    assert [text for _, text, _ in gained(play)] == traits
    assert points(play) == ([1, 0, 1] if winner == S1 else [0, 0, 0])
    assert waiting(play) == [(S2, "location")]


def test_an_added_second_pool_joins_the_first():
    play = reach_second_pool("tie", second_pool="added")
    accept(play)
    roll(play, [5])
    assert last(play, "pools_compared")["pools"][S1] == [5, 1, 1, 1] * 2
    assert sentence(play, "pools_compared").endswith("Tobias wins: two fives beat one.")


# The story


def test_the_story_holds_each_response_once_and_no_refused_suggestion():
    play = begin()
    reach_responses(play)
    respond(play, S1, "suitor1.person")
    for element, answer in [("beloved.1", "no"), ("beloved.2", "yes")]:
        respond(play, S1, element)
        play.answer(B, "agree", answer)
    story = "".join(play.session.story())
    told = [story.count(f"With {each}.") for each in ("suitor1.person", "beloved.1", "beloved.2")]
    assert told == [1, 0, 1]

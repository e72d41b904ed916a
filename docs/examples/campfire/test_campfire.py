from campfire import DECK, turntale_game

from turntale.testing import Playtest, check

GAME = turntale_game()


def test_a_passed_card_changes_hands() -> None:
    play = Playtest(GAME, players=3)
    played, kept = play.state.hands["traveller1"]
    play.answer("traveller1", "play", played)
    play.answer("traveller1", "tale", "I would rather not say.")
    play.answer("traveller1", "pass", kept)
    assert kept in play.state.hands["traveller3"]


def test_a_hand_is_seen_only_by_its_holder() -> None:
    play = Playtest(GAME)
    question = DECK[play.state.hands["traveller1"][0]]
    assert question in str(play.view("traveller1"))
    assert question not in str(play.view("traveller2"))


def test_every_card_dealt_is_played() -> None:
    play = Playtest(GAME, players=4)
    play.auto()
    assert len(play.events("played")) == 8


def test_the_game_passes_the_conformance_checks() -> None:
    check(GAME)

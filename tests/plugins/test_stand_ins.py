import pytest

from turntale.testing import Playtest


@pytest.mark.slow
@pytest.mark.parametrize("place", [0, -1])
@pytest.mark.parametrize(
    ("game", "players"),
    [("freeplayer", 3), ("shooting_moon", 2), ("shooting_moon", 3), ("mymf", 3)],
)
def test_a_game_ends_when_stand_ins_always_answer_the_first_prompt_or_the_last(
    game, players, place
):
    play = Playtest(game, players, seed=1)
    for _ in range(1000):
        if play.over:
            break
        prompt = play.prompts[place]
        play.session.auto(prompt.seat, prompt=prompt.id)
    assert play.over

"""Random requests of every kind, in every game, agree with a simple model.

Set `TURNTALE_SEEDS` to try more seeds than the one that the suite has time for.
"""

import os
from random import Random

import pytest

from tests.kit.examples import example
from tests.record import parlour
from tests.record.model import Run, seed_everything
from tests.record.twins import Twins
from turntale.sessions import Catalog, Store, requests

pytestmark = pytest.mark.slow

CATALOG = Catalog([parlour, example("night_ferry"), example("pilgrim")])
ALSO_MADE = {"night_ferry": {"join", "leave", "timeout"}, "pilgrim": {"act", "set"}}
ALSO_MADE |= {"cards": {"act", "join"}, "freeform": {"act", "join"}}


@pytest.mark.parametrize("seed", range(int(os.environ.get("TURNTALE_SEEDS", "1"))))
@pytest.mark.parametrize("snapshots_every", [None, 3], ids=["no snapshots", "snapshots"])
@pytest.mark.parametrize("game", ["freeplayer", "mymf", "shooting_moon", "parlour", *ALSO_MADE])
def test_a_session_follows_the_model(game, snapshots_every, seed, monkeypatch):
    random = seed_everything(monkeypatch, f"{game} {snapshots_every} {seed}")
    clock = [2_000_000_000]
    store = Store(
        ":memory:", catalog=CATALOG, snapshots_every=snapshots_every, clock=lambda: clock[0]
    )
    setup = random.choice([None, *CATALOG.game(game).setups])
    manual_dice = random.random() < 0.25
    session = store.new(game, ["Ana", "Bo", "Cy"], setup=setup, manual_dice=manual_dice)
    run = Run(store, session, random, clock)
    for _ in range(400 if game in ALSO_MADE else 150):
        run.step()
    run.finish()
    assert run.made.keys() >= {"answer", "undo", "redo", "undo_only", "depended_on"}
    assert seed or run.made["reversal"]
    assert seed or run.made.keys() >= ALSO_MADE.get(game, set())


@pytest.mark.parametrize("seed", range(2 * int(os.environ.get("TURNTALE_SEEDS", "1"))))
@pytest.mark.parametrize(
    "secret", ["answer", "sealed_draft", "private_draft", "whisper", "undone_join"]
)
def test_whoever_does_not_know_a_secret_is_told_the_same_whatever_it_is(secret, seed, monkeypatch):
    monkeypatch.setattr("turntale._engine.chance.faces", lambda seed, use, count, _: [1] * count)
    twins = Twins(secret, Random(f"{secret} {seed}"))
    for step in range(350):
        twins.step()
        if step % 25 == 24:
            twins.compare()
    verbs = {getattr(requests, name) for name in requests.__all__} - {requests.Request}
    assert seed > 1 or (twins.differs and {*twins.made, *twins.refused} == verbs)

"""Two real servers that share one PostgreSQL database."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from tests.record.playing import played
from tests.web.serving import NAMES, Guest, links_of, rehearse, serving, until
from turntale.sessions import Store

pytestmark = pytest.mark.slow

WISH = {"game": "shooting_moon", "players": NAMES, "setup": "lighthouse", "seed": 3}


def guests_of(server, store, session, client):
    links = links_of(session, server.base)
    return {name: Guest(client, link) for name, link in links.items()}


def test_a_session_played_through_two_servers_loses_nothing_when_one_is_killed(
    postgres_url, client
):
    twin, script = Store(":memory:").new(**WISH), []
    while not twin.status().over:
        script.append(rehearse(twin))
    half = len(script) // 2

    with Store(postgres_url) as store, serving(postgres_url) as one, serving(postgres_url) as two:
        session = store.new(**WISH)
        doomed, spared = (guests_of(each, store, session, client) for each in (one, two))
        with spared["spectator"].live() as updates:
            for turn, (name, form) in enumerate(script[:half]):
                move = (doomed, spared)[turn % 2][name].do(**form)
                assert next(each for each in updates if each["move"] >= move)["move"] == move

            # It dies with a move on its way, which may or may not have been stored.
            name, form = script[half]
            with ThreadPoolExecutor() as pool:
                in_flight = pool.submit(doomed[name].post, **form)
                one.kill()
                one.wait()
                with suppress(httpx.TransportError):
                    in_flight.result()

            for name, form in script[half - 2 :]:
                spared[name].do(**form)
            until(updates, "The end")

        assert played(session) == played(twin)
        verdict = session.verify()
        assert {verdict.chain.result, verdict.dice.result, verdict.rules.result} == {"passed"}


def test_a_request_made_at_one_server_is_granted_at_the_other(postgres_url, client):
    with Store(postgres_url) as store, serving(postgres_url) as one, serving(postgres_url) as two:
        session = store.new(**WISH)
        here, there = (guests_of(each, store, session, client) for each in (one, two))
        with here["Ana"].live() as anas, there["Bo"].live() as bos:
            here["Ana"].do("restart", after=next(anas)["move"], skip="")
            asked = "".join(until(bos, "Ana asks to skip this turn")["parts"].values())
            there["Bo"].do("consent", id=re.search(r'"id" value="([^"]+)"', asked)[1])
            until(anas, "Ana skips the turn.")

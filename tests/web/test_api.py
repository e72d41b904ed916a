"""The HTTP API."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest

from tests.web import parlour
from tests.web.serving import eventually, running
from turntale._web.limits import Limits


@pytest.fixture
def ask(server, client):
    """Send a request by a guest's link. Every reply has to be as the description says."""
    described = client.get(f"{server.base}/api/v1/openapi.json").json()
    responses = described["paths"]["/api/v1/requests"]["post"]["responses"]

    def ask(guest, do, **fields):
        response = guest.ask(do, **fields)
        schema = responses[str(response.status_code)]["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator(described | schema).validate(response.json())
        return response

    return ask


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_token_plays_its_seat_and_the_log_says_that_a_program_did(table, ask):
    first, again = (ask(table.ana, "answer", value="Rain.", request="r").json() for _ in range(2))
    assert first == again
    assert (first["you"], first["prompts"][0]["key"]) == ("first", "reply")
    assert (table.last.seat, table.last.via) == ("first", "program")
    ask(table.ana, "line", text="Spiders")
    assert not table.last.via
    table.bo.do("say", text="By hand.")
    assert not table.last.via


@pytest.mark.parametrize(
    ("do", "fields"),
    [
        ("show", {"as": "Ana"}),
        ("log", {"as": "Ana"}),
        ("story", {"as": "Ana"}),
        ("wait", {"as": "Ana"}),
        ("show", {"all": True}),
        ("answer", {"as": "Ana", "value": "Rain."}),
        ("handover", {"seat": "Ana", "player": "Di"}),
        ("bot", {"seat": "Ana"}),
        ("tick", {"early": True}),
    ],
)
def test_a_token_speaks_for_no_other_seat(table, ask, do, fields):
    for guest in table.bo, table.spectator:
        assert refusal(ask(guest, do, **fields)) == (403, "not_allowed")
    assert table.head == 1


def test_a_missing_replaced_or_owners_token_is_refused(table, ask, server, client):
    assert refusal(client.post(f"{server.base}/api/v1/requests", json={})) == (401, "unknown_link")
    assert refusal(ask(table.owner, "show")) == (403, "not_allowed")
    assert ask(table.ana, "show").status_code == 200
    table.session.handover("Ana", "Di")
    for do in "show", "log", "rules", "pause", "wait":
        assert refusal(ask(table.ana, do)) == (401, "link_revoked")


def test_a_secret_of_one_seat_is_in_no_reply_to_another(table, ask):
    table.play_until("diary")
    ask(table.ana, "answer", value="MARKER diary")
    ask(table.ana, "answer", value="MARKER guess")
    ask(table.ana, "act", action="whisper", value="MARKER ruling", reason="Why not")
    ask(table.ana, "say", text="MARKER whisper", to="Cy")
    queries = [("show", {"at": at, "since": 0}) for at in range(1, table.head + 1)]
    queries += [("log", {}), ("story", {"mechanics": True}), ("wait", {"timeout": 0})]
    queries += [("amend", {"words": "MARK", "text": "x"}), ("say", {"text": "Hm."}), ("undo", {})]
    assert "MARKER" in ask(table.ana, "show").text
    for guest in table.bo, table.spectator:
        assert not any("MARKER" in ask(guest, do, **fields).text for do, fields in queries)


def test_an_undo_waits_for_consent_which_ends_anothers_wait(table, ask, server):
    table.play_until("diary")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ask, table.cy, "wait")
        eventually(lambda: server.host.streams._open)
        assert ask(table.ana, "undo").json()["consent"]["text"] == "You ask to take back a move."
        told = waiting.result().json()
    assert told["timed_out"] is False
    assert ask(table.cy, "consent", id=told["consent"]["id"]).json()["undoes"] == [3]
    assert (table.last.seat, table.last.via) == ("first", "program")
    assert ask(table.cy, "wait", timeout=0.1).json()["timed_out"] is True


def test_every_kind_of_prompt_fits_the_description(table, ask):
    guests = dict(zip(parlour.SEATS, (table.ana, table.bo, table.cy), strict=True))
    replies = [ask(guests[seat], "answer", value=value) for seat, _, value in parlour.ANSWERS]
    assert replies[-1].json()["over"] is True
    assert ask(table.spectator, "rules").json()["title"] == "The Parlour"


@pytest.mark.parametrize("depth", [50, 600])
def test_a_deeply_nested_value_is_refused_and_the_table_plays_on(table, server, client, depth):
    body = f'{{"do": "answer", "value": {"[" * depth}{"]" * depth}}}'
    headers = {"authorization": f"Bearer {table.session.links()[0].token}"}
    response = client.post(f"{server.base}/api/v1/requests", content=body, headers=headers)
    assert response.status_code in (400, 409)
    assert table.ana.ask("answer", value="Rain.").json()["move"] == 2


def test_the_browsers_limits_apply(store, new_table, ask):
    with running(store, limits=Limits(burst=2, per_second=0.01, request_bytes=100)) as server:
        ana = new_table(server=server).ana
        assert refusal(ask(ana, "say", text="x" * 100)) == (413, "too_large")
        assert refusal(ask(ana, "dance")) == (400, "malformed")
        assert refusal(ask(ana, "show")) == (429, "too_fast")


@pytest.mark.slow
def test_schemathesis_finds_the_api_as_it_is_described(store, new_table, tmp_path, monkeypatch):
    monkeypatch.setattr("turntale._client.seat.LONGEST_WAIT", 0.01)
    with running(store) as server:
        table = new_table(server=server)
        command = [
            Path(sys.executable).with_name("schemathesis"), "run",
            f"{server.base}/api/v1/openapi.json", "--checks=all", "--seed=1", "--max-examples=200",
            f"--header=Authorization: Bearer {table.session.links()[0].token}",
        ]  # fmt: skip
        result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 0, result.stdout
    assert table.head > 5

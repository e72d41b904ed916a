"""A verb that is defined in one class can be used from every front end."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.cli.runner import PROGRAM
from tests.web.browser.conftest import browser, sit  # noqa: F401 (They are fixtures.)
from tests.web.browser.seat import PHONE
from tests.web.serving import links_of, serving
from tests.web.test_assistants import seated
from turntale.sessions import Store

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


@pytest.fixture
def db(tmp_path, monkeypatch):
    """Every process that a test starts has the verbs. This one never does."""
    (tmp_path / "sitecustomize.py").write_text("import tests.verbs.toasting")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(ROOT)]))
    with Store(tmp_path / "inn.db") as store:
        store.new("freeform", ["Ana", "Bo"], name="inn")
    return tmp_path / "inn.db"


def turntale(db, *words, stdin=""):
    command = [*PROGRAM, "--db", str(db), *words]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, env=os.environ)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def toasts(db):
    log = map(json.loads, turntale(db, "log", "inn", "--json").splitlines())
    return [each["text"] for each in log if each["kind"] == "toast" and each["live"]]


def links(db, server):
    with Store(db) as store:
        return links_of(store.open("inn"), server.base)


def test_it_is_a_command_with_help_that_can_be_retried_undone_and_verified(db):
    assert "How many glasses." in turntale(db, "toast", "--help")
    for _ in range(2):
        words = "toast", "inn", "the dead", "--as", "Ana", "--glasses", "2", "--request", "t1"
        assert "Ana raises 2 to the dead." in turntale(db, *words)
    assert turntale(db, "toasts", "inn") == "Toasts so far: 1.\n"
    turntale(db, "undo", "inn")
    assert json.loads(turntale(db, "toasts", "inn", "--json")) == {"ok": True, "count": 0}
    turntale(db, "verify", "inn", "--strict")


def test_it_is_a_line_of_a_script_and_a_request_of_run(db):
    script = [
        "Ana: /toast the road",
        "Bo: /toast",
        "  absent",
        "  friends",
        '{"do": "toast", "as": "Bo", "to": "rain", "glasses": 3}',
        "/toasts since 2",
    ]
    assert "Toasts so far: 2." in turntale(db, "run", "inn", stdin="\n".join(script))
    assert toasts(db) == [
        "Ana raises 1 to the road.",
        "Bo raises 1 to absent friends.",
        "Bo raises 3 to rain.",
    ]


def test_play_lists_it_and_asks_for_what_is_left_out(db):
    lines = "/help", "Bo: /toast the road", "/toast", "Ana", "the rain", "/toasts"
    out = turntale(db, "play", "inn", stdin="\n".join(lines))
    for shown in "Raise a glass", "What do you drink to?", "Toasts so far: 2.":
        assert shown in out
    assert toasts(db) == ["Bo raises 1 to the road.", "Ana raises 1 to the rain."]


def test_it_is_a_request_of_the_http_api_and_is_in_its_schema(db):
    with serving(db) as server, httpx.Client(base_url=server.base + "/api/v1") as api:
        api.headers["authorization"] = "Bearer " + links(db, server)["Bo"].rpartition("/")[2]
        schema = api.get("/openapi.json").json()["components"]["schemas"]["Toast"]
        assert schema["properties"]["glasses"]["description"] == "How many glasses."
        assert api.post("/requests", json={"do": "toast", "to": "the road"}).json()["move"] == 2
        assert api.post("/requests", json={"do": "toasts"}).json() == {"ok": True, "count": 1}
    assert toasts(db) == ["Bo raises 1 to the road."]


def test_it_is_an_assistants_tool(db):
    async def play():
        async with seated(db, "inn", "--as", "Bo") as bo:
            await bo("toast", to="the road", glasses=2)
            assert "Toasts so far: 1." in (await bo("toasts"))["text"]
            return {each.name for each in (await bo.client.list_tools()).tools}

    assert asyncio.run(play()).isdisjoint({"strike", "amend", "edit", "handover", "bot", "resume"})
    assert toasts(db) == ["Bo raises 2 to the road."]


def test_the_page_has_a_form_for_it_and_a_command_and_asks_for_consent(db, sit):  # noqa: F811
    """It comes last, since Playwright keeps an event loop running until the module ends."""
    with serving(db) as server:
        ana, bo = (sit(links(db, server)[name], PHONE) for name in ("Ana", "Bo"))
        ana.page.get_by_label("Say something").fill("/toast the road")
        ana.button("Talk").click()
        bo.sees("Ana raises 1 to the road.")

        bo.page.get_by_label("Menu").click()
        bo.page.get_by_role("link", name="Toast", exact=True).click()
        bo.page.get_by_label("What do you drink to?").fill("<b>dawn</b>")
        bo.page.get_by_label("How many glasses.").fill("4")
        bo.page.get_by_label("It is the last of the night.").check()
        bo.check_accessible()
        bo.button("Do it").click()
        ana.sees("asks to call the last toast")
        ana.sees("4 to <b>dawn</b>")
        ana.button("Allow it").click()
        bo.sees("Bo raises 4 to <b>dawn</b>.")

        bo.page.get_by_label("Menu").click()
        bo.follow("Toasts")
        bo.page.get_by_label("Only those after this move.").fill("2")
        bo.button("Show it").click()
        bo.sees("Toasts so far: 1.", "#panel")

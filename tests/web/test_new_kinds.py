"""A block and a kind of prompt, each one class that no front end has heard of, work in them all."""

import asyncio
import json
import re
import shlex
from collections.abc import Sequence

import jsonschema
import pytest

import turntale as tt
from tests.cli.runner import Cli
from tests.web.test_assistants import seated
from turntale._game.prompts.base import Prompt
from turntale._game.views import OutlineBlock, Section, Value
from turntale.sessions import Catalog


class Timetable(OutlineBlock):
    sailings: Sequence[tuple[str, int, str]]

    def _outline(self):
        ships = [
            Section(ship, [Value("Sails at", f"{hour}:00", "if fair")], [tt.Item(cargo)])
            for ship, hour, cargo in self.sailings
        ]
        return Section(self.title, parts=ships)


class Hour(Prompt[int]):
    _kind = "hour"
    _widget = "text"

    def _parse(self, raw, sink):
        if not (typed := re.fullmatch(r"(\d|1[01]) ?([ap])m", str(raw))):
            raise self._misfit(raw, self._hint())
        return int(typed[1]) + 12 * (typed[2] == "p")

    def _value(self, stored):
        return stored

    def _hint(self):
        return "an hour with am or pm"

    def _example(self):
        return "9 am"

    def _describe(self, info):
        info.schema = {"type": "string"}


class Tide(Prompt[bool]):
    """It reads nothing but its ids, so a place in the list has to be read for it."""

    _kind = "tide"
    _widget = "choice"

    def _parse(self, raw, sink):
        if raw not in ("ebb", "flood"):
            raise self._misfit(raw, self._hint())
        return raw == "flood"

    def _value(self, stored):
        return stored

    def _hint(self):
        return "a tide"

    def _example(self):
        return "ebb"

    def _describe(self, info):
        info.options = [tt.Option("ebb", "Going out"), tt.Option("flood", "Coming in")]
        info.schema = {"type": "string", "enum": ["ebb", "flood"]}


class Harbour(tt.State):
    sailings: list[tuple[str, int, str]] = []


class Posted(tt.Event[Harbour], name="posted"):
    sailing: tuple[str, int, str]

    def apply(self, harbour):
        harbour.sailings.append(self.sailing)


async def day(table):
    hour = await table.ask("master", Hour("hour", "When does she sail?"))
    fields = [tt.Text("ship", "Her name"), Tide("tide", "Which tide?"), Hour("back", "Back at?")]
    voyage = await table.ask("master", tt.Form("voyage", "The voyage", dict, fields))
    cargo = await table.ask("mate", tt.Text("cargo", "What is aboard?"), private=True)
    table.record(Posted(sailing=(voyage["ship"], hour, cargo)))


def view(harbour, viewer):
    return [tt.Sheet("The quay", [Timetable("Sailings", harbour.sailings)])]


GAME = tt.Game(
    id="harbour",
    title="Harbour",
    state=Harbour,
    seats={"master": "Master", "mate": "Mate", "cook": "Cook"},
    phases=[tt.Phase(day, rounds=2)],
    view=view,
)
SHIP, CARGO = "Gull & <Tern>", "Smuggled brandy"
ANSWERS = [15, {"ship": "Gull", "tide": True, "back": 21}]


def with_the_harbour():
    return Catalog([GAME])


@pytest.fixture(scope="module")
def games():
    return with_the_harbour


@pytest.fixture
def table(new_table):
    return new_table("harbour")


@pytest.fixture
def cli(db, web_catalog):
    return Cli(db, web_catalog)


@pytest.fixture
def posted(table):
    """Ana has named the ship in the open, and Bo its cargo in private."""
    table.session.answer("Ana", "3pm")
    table.session.answer("Ana", {"ship": SHIP, "tide": "ebb", "back": "9pm"})
    table.session.answer("Bo", CARGO)
    return table


def answers(table):
    return [entry.value for entry in table.session.log() if entry.kind == "answer"]


def by_link(guest, tmp_path, play):
    """The assistant's process has neither the game nor its classes, only the server's JSON."""

    async def sit():
        async with seated(tmp_path / "unused.db", guest.link) as assistant:
            return await play(assistant)

    return asyncio.run(sit())


VIEWERS = pytest.mark.parametrize(("who", "cargo"), [("Bo", CARGO), ("Cy", "[hidden]")])


def test_a_new_block_is_a_block():
    assert isinstance(Timetable("Sailings", []), tt.Block)


@VIEWERS
def test_a_new_block_is_drawn_at_the_terminal(posted, cli, who, cargo):
    drawn = f"The quay\n  Sailings\n    {SHIP}\n      Sails at  15:00 (if fair)\n      • {cargo}\n"
    assert drawn in cli("show", posted.session.name, "--as", who).out
    assert drawn in cli("play", posted.session.name, "--as", who, stdin="/sheet sail\n").out


@VIEWERS
def test_a_new_block_is_in_json_as_its_outline(posted, cli, who, cargo):
    (quay,) = cli.ok("show", posted.session.name, "--as", who)["view"]
    ship = {
        "title": SHIP,
        "values": [{"title": "Sails at", "text": "15:00", "note": "if fair"}],
        "items": [{"text": cargo, "note": "", "crossed_out": False, "children": []}],
    }
    outline = {"title": "Sailings", "parts": [ship]}
    assert quay["blocks"] == [{"kind": "outline", "title": "Sailings", "outline": outline}]


def test_the_apis_description_admits_a_new_block_and_prompt(posted, client, server):
    described = client.get(f"{server.base}/api/v1/openapi.json").json()
    headers = {"authorization": "Bearer " + posted.ana.link.rpartition("/")[2]}
    reply = client.post(f"{server.base}/api/v1/requests", json={"do": "show"}, headers=headers)
    assert reply.json()["view"][0]["blocks"][0]["kind"] == "outline"
    jsonschema.validate(reply.json(), described | {"$ref": "#/components/schemas/TableReply"})


def test_a_new_block_is_on_the_page(posted):
    bo, cy = (guest.sees("sheets") for guest in (posted.bo, posted.cy))
    for page in bo, cy:
        assert '<h4 dir="auto">Gull &amp; &lt;Tern&gt;</h4>' in page
        assert re.search(r"Sails at</dt><dd [^>]*><a [^>]*>15:00</a> <small>if fair</small>", page)
    assert (CARGO in bo, CARGO in cy, "[hidden]" in cy) == (True, False, True)


@pytest.mark.parametrize(("who", "cargo"), [("bo", CARGO), ("cy", "[hidden]")])
def test_a_new_block_reaches_an_assistant(posted, tmp_path, who, cargo):
    (quay,) = by_link(getattr(posted, who), tmp_path, lambda seat: seat("sheets", part="sail"))
    ship = {"title": f"⟦{SHIP}⟧", "values": [["Sails at", "15:00 (if fair)"]], "items": [cargo]}
    assert quay["parts"] == [{"title": "Sailings", "parts": [ship]}]


@VIEWERS
def test_a_new_block_ends_the_story(posted, who, cargo):
    book = posted.session.book(who)
    markdown, html = (
        "".join(each).partition("The sheets")[2] for each in (book.markdown(), book.html())
    )
    listed = f"##### Gull & <Tern>\n\n- **Sails at:** 15:00 (if fair)\n- {cargo}\n"
    assert listed in markdown.replace("\\", "")
    assert '<h5 dir="auto">Gull &amp; &lt;Tern&gt;</h5>' in html
    assert f'15:00 (if fair)</dd></dl><ul><li dir="auto">{cargo}</li>' in html


def test_a_new_prompt_is_answered_in_play(table, cli):
    lines = "noon", "3 pm", "Gull", "3", "2", "9pm"
    out = cli("play", table.session.name, "--as", "Ana", stdin="\n".join(lines)).out
    assert "When does she sail?\n  Type an hour with am or pm.\n" in out
    assert "takes an hour with am or pm. 'noon' will not do." in out
    assert "'3' will not do. Type a tide." in out
    assert answers(table) == ANSWERS


def test_a_new_prompt_is_answered_by_the_command_that_is_suggested(table, cli):
    for hint in "an hour with am or pm", "(a tide)":
        out = cli("show", table.session.name).out
        assert hint in out
        command = shlex.split(out.splitlines()[-1])
        cli.ok(*command[command.index("answer") :])
    assert answers(table) == [9, {"ship": "TEXT", "tide": False, "back": 9}]


def test_a_new_prompt_is_answered_in_a_form(table):
    page = table.ana.sees("now")
    assert re.search(r'<input id="[\w-]+" name="value"', page)
    assert "Type an hour with am or pm. For example: 9 am" in page
    assert table.ana.refusal("answer", prompt=table.prompt("hour"), value="noon") == "invalid_value"
    table.ana.do("answer", prompt=table.prompt("hour"), value="3pm")
    assert 'type="radio" name="field.tide" value="flood"' in table.ana.sees("now")
    fields = {"field.ship": "Gull", "field.tide": "flood", "field.back": "9pm"}
    table.ana.do("answer", prompt=table.prompt("voyage"), **fields)
    assert answers(table) == ANSWERS


def test_a_new_prompt_is_answered_by_an_assistant(table, tmp_path):
    async def play(ana):
        (hour,) = (await ana("look"))["your_prompts"]
        assert hour["schema"] == {"type": "string", "description": "an hour with am or pm"}
        (voyage,) = (await ana("answer", prompt=hour["id"], value="3pm"))["your_prompts"]
        assert '"flood": "Coming in"' in json.dumps(voyage["schema"])
        value = {"ship": "Gull", "tide": "flood", "back": "9pm"}
        await ana("answer", prompt=voyage["id"], value=value)

    by_link(table.ana, tmp_path, play)
    assert answers(table) == ANSWERS

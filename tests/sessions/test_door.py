"""What a front end of someone else's can do with `turntale.sessions` alone."""

import ast
import json
import os
import subprocess
import sys
from collections import Counter
from functools import partial

import pytest

import turntale.sessions
from tests.kit.examples import EXAMPLES, ROOT, example
from tests.rules.tiny import tiny
from tests.web import parlour
from turntale import Item, Items, Text
from turntale.sessions import Catalog, Refused, Store, requests

CHAT_TABLE = EXAMPLES / "chat_table" / "chat_table.py"


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.db", catalog=Catalog([parlour.GAME])) as store:
        yield store


@pytest.fixture
def session(store):
    session = store.new("parlour", ["Ana", "Bo", "Cy"])
    session.answer("Ana", "Rain on the glass.")
    return session


def code_of(call, *args):
    with pytest.raises(Refused) as refusal:
        call(*args)
    return refusal.value.code


def test_ones_own_last_move_needs_no_consent_and_anothers_does(session):
    assert session.submit(requests.Undo(), "Bo") is None
    asked = session.consent_request("Cy")
    assert asked.text == "Bo asks to take back a move."
    assert asked.details == ["2. Ana answers “Set the scene”: Rain on the glass."]
    assert code_of(session.submit, requests.Consent(id=asked.id), "Bo") == "needs_consent"
    assert session.submit(requests.Consent(id=asked.id), "Cy") == 3
    session.answer("Ana", "Snow.")
    assert session.submit(requests.Undo(), "Ana") == 5


def test_a_seat_cannot_speak_for_another_or_do_the_owners_work(session):
    for request in requests.Say(as_="Ana", text="Hi"), requests.Handover(seat="Ana", player="Zed"):
        assert code_of(session.submit, request, "Bo") == "not_allowed"
    assert session.move == 2


@pytest.mark.parametrize(
    "request_",
    [requests.Restart(skip=1), requests.Say(text=None), requests.Consent(id="x", answer="Allow")],
)
def test_a_request_with_a_value_of_the_wrong_type_is_refused_and_leaves_nothing(session, request_):
    assert code_of(session.submit, request_, "Bo") == "malformed"
    assert (session.move, session.consent_request()) == (2, None)


def test_a_request_id_that_made_another_move_is_refused(session):
    session.submit(requests.Say(text="Hush.", request="r1"), "Bo")
    for request in requests.Undo(request="r1"), requests.Consent(id="r1"):
        assert code_of(session.submit, request, "Bo") == "request_reused"


def test_a_link_makes_requests_in_its_role_until_its_seat_is_handed_over(store, session):
    _, bo, _, spectators = session.links()
    admitted, link = store.admit(bo.token)
    assert (admitted.id, link.player) == (session.id, "Bo")
    assert admitted.submit(requests.Answer(value="A clock stops."), link) == 3
    assert code_of(session.submit, requests.Pause(), spectators) == "not_allowed"
    session.handover("Bo", "Dee")
    assert code_of(admitted.submit, requests.Pause(), link) == "link_revoked"
    assert code_of(store.admit, bo.token) == "link_revoked"
    assert code_of(store.admit, bo.token[::-1]) == "unknown_link"


def test_a_request_for_consent_is_news_as_a_move_and_a_deletion_are(store, session):
    seen, elsewhere = {session: session.stamp}, store.open(session.name)
    assert store.watch(seen, 0) == {}
    for change in requests.Undo(), requests.Pause():
        elsewhere.submit(change, "Bo")
        seen = store.watch(seen, 0)
        assert seen == {session: session.stamp}
    store.delete(session.name)
    assert store.watch(seen, 0) == {session: ""}


def test_a_refusal_names_its_field_or_its_candidates_as_data(store):
    session = store.new("freeplayer", ["Ana", "Bo"], setup="salt_road")
    with pytest.raises(Refused) as empty:
        session.answer("Bo", {"goal": "Win", "plan": " "}, prompt="challenge")
    assert empty.value.field == "plan"
    session = store.new("shooting_moon", ["Ana", "Bo"], setup="lighthouse")
    with pytest.raises(Refused) as vague:
        session.act("Ana", "set_points", {"seat": "suit", "points": 1}, reason="Why not")
    assert (vague.value.field, vague.value.candidates) == ("seat", ["suitor1", "suitor2"])


def test_an_outline_says_the_same_as_a_full_status_with_less_detail(session):
    for _ in parlour.ANSWERS[1:]:
        for seat in None, *parlour.SEATS:
            with session.hold():
                full, outline = session.status(seat), session.status(seat, detail="outline")
            assert outline.view == full.view
            assert [p for p in outline.prompts if p.seat == seat] == [
                p for p in full.prompts if p.seat == seat
            ]
            assert [(p.id, p.title) for p in outline.prompts] == [
                (p.id, p.title) for p in full.prompts
            ]
        session.play_on()


def test_viewers_who_read_together_are_each_told_what_they_would_be_alone(store, session):
    viewers = [{"owner": True}, *({"seat": seat} for seat in parlour.SEATS), {}]
    while not session.status().over:
        since = session.play_on() - 1
        alone = [list(store.open(session.name).passages(since=since, **v)) for v in viewers]
        with session.hold():
            assert [list(session.passages(since=since, **v)) for v in viewers] == alone


def seen_by(viewer):
    return [Items("Seen by", [Item(str(viewer))])]


@pytest.mark.parametrize(
    "view",
    [
        lambda state, viewer: seen_by(viewer),
        lambda state, viewer: [block for _ in "x" for block in seen_by(viewer)],
        lambda state, viewer: seen_by(locals()["viewer"]),
        lambda *given: seen_by(given[1]),
        partial(lambda first, state, viewer: seen_by(viewer), 1),
    ],
)
def test_a_view_that_looks_at_its_viewer_is_never_shared_with_another(view):
    async def idle(table):
        await table.ask("a", Text("word", "A word?"))

    with Store(":memory:", catalog=Catalog([tiny(idle, view=view)])) as store:
        session = store.new("tiny", ["Ana", "Bo", "Cy"])
        with session.hold():
            for seat in "a", None, "b":
                (block,) = session.status(seat, detail="outline").view
                assert block.items[0].text == str(seat)


def test_the_chat_table_is_short_and_uses_public_names_alone():
    source = CHAT_TABLE.read_text("utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    imports = [n for n in nodes if isinstance(n, ast.ImportFrom) and "turntale" in n.module]
    assert [node.module for node in imports] == ["turntale.sessions"]
    assert {name.name for name in imports[0].names} <= set(turntale.sessions.__all__)
    assert [n.attr for n in nodes if isinstance(n, ast.Attribute) and n.attr[0] == "_"] == []
    assert len(source.splitlines()) < 100


def test_the_chat_table_plays_a_whole_game_with_a_sealed_bid_and_an_undo_by_consent(store):
    session = store.new("freeplayer", ["Ana", "Bo"], setup="salt_road", seed=1)
    posts = []
    table = example("chat_table").ChatTable(session, lambda *post: posts.append(post))

    def says(player, message):
        """Return what the room is told."""
        posts.clear()
        table.hear(player, message)
        table.catch_up()
        return [text for to, text in posts if to == "everyone"]

    goal = json.dumps({"goal": "Unchain the well", "plan": "By night"})
    assert any("Unchain the well" in text for text in says("Bo", f"challenge = {goal}"))
    says("Ana", "scope = 10")
    assert says("Bo", "/undo") == ["Bo asks to take back a move. /allow or /decline?"]
    assert says("Ana", "/allow") == [f"Bo takes back move {session.move - 1}."]
    says("Ana", "scope = 12")
    says("Bo", "tone = add")
    (sealed,) = says("Bo", "bid = 4")
    assert sealed.endswith("(sealed).")
    assert "4" not in "".join(text for _, text in posts)
    assert any("4" in text for text in says("Ana", "bid = 1"))
    while awaited := [each.seat for each in session.status().prompts if not each.aside]:
        last = says(awaited[0], "/auto")
    assert last[-1] == "The end."


@pytest.mark.slow
def test_the_chat_table_runs_as_a_program(store):
    session = store.new("freeplayer", ["Ana", "Bo"], setup="salt_road")
    done = subprocess.run(
        [sys.executable, CHAT_TABLE, session.name],
        input="Bo: /say The dogs wake.\nZed: 4\n",
        env=os.environ | {"TURNTALE_DB": str(store.path)},
        capture_output=True,
        text=True,
    )
    assert "[everyone] Bo: The dogs wake.\n[Zed] 'Zed' is not at this table." in done.stdout


def test_no_two_classes_of_the_core_share_a_name():
    names = Counter(
        node.name
        for path in (ROOT / "core").rglob("*.py")
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef) and node.name[0] != "_"
    )
    assert [name for name, count in names.items() if count > 1] == []

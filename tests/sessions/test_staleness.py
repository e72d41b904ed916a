"""With `expect`, a request is refused after a change that touches it, and after no other."""

import json

import pytest

import turntale as tt
from turntale.sessions import Catalog, Refused, Store, requests

SEATS = {"first": "First", "second": "Second", "third": "Third"}


class Beast(tt.Model):
    name: str
    harm: int = 0
    mood: tt.Words = tt.Words("")
    loot: list[tt.Words] = []


class Hunt(tt.State):
    beasts: list[Beast] = []
    quarry: str = "Goblin"
    hour: int = 0
    helpers: int = 0


async def hunt(table):
    if not table.state.beasts:
        table.set(table.state, "beasts", [Beast(name=n) for n in ("Goblin", "Troll", "Wyrm")])
    while True:
        help = f"{table.state.helpers} have joined."
        depth = "first", tt.Number("depth", "How deep?", 1, 20, help=help)
        if (await table.first(depth, ("second", tt.Confirm("help", "Join in")))).key == "depth":
            return
        table.set(table.state, "helpers", table.state.helpers + 1)


def by_place(hunt, seat):
    """These ids are places, as a careless game's might be."""
    options = [tt.Option(f"b{n}", each.name) for n, each in enumerate(hunt.beasts)]
    return tt.Choice("beast", "Which?", options)


def slay(table, seat, id_):
    table.set(
        table.state, "beasts", [b for n, b in enumerate(table.state.beasts) if f"b{n}" != id_]
    )


def track(hunt, seat):
    help = f"There are {len(hunt.beasts)}."
    return tt.Text("how", "How do you track it?", help=help, facts=[("Quarry", hunt.quarry)])


def view(hunt, viewer):
    def sheet(beast):
        mood = tt.Fields("", [("Mood", beast.mood)], {"Mood": tt.Editable(beast, "mood")})
        harm = tt.Track("Harm", beast.harm, 9, edit=tt.Editable(beast, "harm"))
        loot = tt.Items("Loot", [*map(tt.Item, beast.loot)], tt.Editable(beast, "loot"))
        return tt.Sheet(beast.name, [mood, harm, loot])

    hour = tt.Track("Hour", hunt.hour, 4, ring=True, edit=tt.Editable(hunt, "hour"))
    return [*map(sheet, hunt.beasts), hour]


def choose_quarry(table, seat, name):
    table.set(table.state, "quarry", name)


def breed(table, seat, _):
    table.set(table.state, "beasts", [*table.state.beasts, Beast(name="Goblin")])


def tell(table, seat, said):
    table.tell(f"So it goes: {said}")


GAME = tt.Game(
    id="hunt",
    title="The Hunt",
    state=Hunt,
    seats=SEATS,
    phases=[tt.Phase(hunt, rounds=9, title="Day {turn}")],
    actions=[
        tt.Action("slay", "Slay", by_place, slay),
        tt.Action("quarry", "Quarry", tt.Choice("q", "Hunt what?", ["Troll"]), choose_quarry),
        tt.Action("track", "Track", track, tell),
        tt.Action("rest", "Rest", tt.Confirm("rest", "Rest"), tell),
        tt.Action("breed", "Breed", tt.Confirm("breed", "Breed"), breed),
        tt.Ruling("cull", "Cull", by_place, slay),
    ],
    view=view,
)


@pytest.fixture
def session():
    return Store(":memory:", catalog=Catalog([GAME])).new("hunt", ["Ana", "Bo", "Cy"])


def stale(session, request, code="log_moved"):
    """Return why a request is refused, having checked that it stored nothing."""
    head = session.move
    with pytest.raises(Refused) as refusal:
        session.submit(request, "Cy" if request.as_ is None else request.as_)
    assert (refusal.value.code, session.move) == (code, head)
    return refusal.value.message


def beasts(session):
    state = json.loads(json.dumps(session.status(owner=True).state))
    return {each.pop("name"): each for each in state["beasts"]}


def change(session, name, seat="Bo", **fields):
    return session.make(requests.Set(as_=seat, name=name, **fields))


def test_an_action_is_refused_when_its_subject_changes_and_says_to_what(session):
    session.act("Bo", "quarry", "Troll")
    message = stale(session, requests.Act(action="track", value="By smell.", expect=1))
    assert "Quarry: “Troll”" in message


@pytest.mark.parametrize("typed", ["b0", "Goblin", "1"])
def test_a_choice_never_lands_on_what_took_its_place(session, typed):
    session.act("Bo", "slay", "Goblin")
    assert "“Goblin”" in stale(session, requests.Act(action="slay", value=typed, expect=1))


def test_a_change_that_does_not_touch_an_action_lets_it_through(session):
    session.act("Bo", "slay", "Wyrm")
    session.answer("Ana", 3)
    session.submit(requests.Act(action="track", value="By smell.", expect=1), "Cy")
    session.submit(requests.Act(action="slay", value="b0", expect=1), "Cy")
    assert [*beasts(session)] == ["Troll"]


def test_a_bare_confirmation_is_about_the_turn(session):
    session.say("Bo", "Wind.")
    seen = session.submit(requests.Act(action="rest", expect=1), "Cy")
    session.answer("Ana", 3)
    assert "another turn" in stale(session, requests.Act(action="rest", expect=seen))


def test_a_ruling_is_asked_for_unless_what_it_is_about_has_changed(session):
    session.act("Bo", "slay", "Wyrm")
    ruling = requests.Act(action="cull", value="b0", reason="Too many", expect=1)
    assert session.submit(ruling, "Cy") is None
    session.submit(requests.Consent(id=session.consent_request().id), "Ana")
    assert [*beasts(session)] == ["Troll"]
    assert "“Goblin”" in stale(session, ruling)


def test_a_request_that_expects_nothing_is_taken_as_it_is(session):
    session.act("Bo", "slay", "b0")
    session.act("Cy", "slay", "b0")
    assert [*beasts(session)] == ["Wyrm"]


@pytest.mark.parametrize("expect", [0, -1, 99])
def test_a_move_that_was_never_made_cannot_be_expected(session, expect):
    assert "cannot have seen" in stale(session, requests.Answer(as_="Ana", value=3, expect=expect))
    assert "cannot have seen" in stale(session, requests.Act(action="rest", expect=expect))


def test_a_question_that_is_asked_again_with_other_help_is_the_same_question(session):
    (before, _) = session.status("Ana").prompts
    session.answer("Bo", True)
    (after, _) = session.status("Ana").prompts
    assert (after.help, after.first_id) == ("1 have joined.", before.id)
    session.submit(requests.Answer(value=12, prompt=before.id, expect=1), "Ana")
    assert session.status().turn == 2


def test_an_answer_to_a_closed_question_is_told_what_closed_it(session):
    (_, joining) = session.status().prompts
    session.answer("Ana", 12)
    late = requests.Answer(as_="Bo", value=True, prompt=joining.id, expect=1)
    assert "Ana answers “How deep?”: 12" in stale(session, late, "stale_prompt")


@pytest.mark.parametrize("how", [{"value": 5}, {"auto": True}])
def test_an_answer_that_names_no_prompt_does_not_land_on_a_new_one(session, how):
    session.answer("Ana", 12)
    assert "new one" in stale(session, requests.Answer(as_="Ana", expect=1, **how))


def test_steps_from_one_page_all_count(session):
    for seat in "Ana", "Bo", "Bo":
        change(session, "Troll: Harm", seat, add=1, expect=1)
    for _ in range(5):
        change(session, "Hour", remove=1, expect=1)
    assert (beasts(session)["Troll"]["harm"], session.status().view[-1].value) == (3, 3)
    assert session.verify().rules.result == "passed"


def test_steps_and_entries_are_stored_as_that_and_name_their_thing(session):
    change(session, "Troll: Harm", add=2)
    change(session, "Troll: Loot", add="a boot")
    change(session, "Troll: Loot", add="a bell")
    change(session, "Troll: Loot", remove="a boot")
    events = [each.events[0] for each in session.log(owner=True, since=1)]
    assert [(each.name, each.data["value"]) for each in events] == [
        ("turntale.stepped", 2),
        ("turntale.entry_added", "a boot"),
        ("turntale.entry_added", "a bell"),
        ("turntale.entry_removed", "a boot"),
    ]
    assert all(each.data["path"] == ["beasts", {"name": "Troll"}] for each in events)
    assert not any("path" in each.events[0].data for each in session.log("Bo", since=1))


def test_a_set_follows_its_thing_down_a_list_and_is_refused_once_that_is_gone(session):
    session.act("Ana", "slay", "Goblin")
    change(session, "Troll: Harm", value=4, expect=1)
    assert {name: each["harm"] for name, each in beasts(session).items()} == {"Troll": 4, "Wyrm": 0}
    assert "removed" in stale(session, requests.Set(name="Goblin: Harm", add=1, expect=1))


def test_a_whole_value_replaces_only_the_one_that_was_seen(session):
    seen = change(session, "Troll: Mood", value="sullen")
    assert "“sullen”" in stale(session, requests.Set(name="Troll: Mood", value="gay", expect=1))
    session.amend("Bo", f"w{seen}.1", "grim")
    assert "“grim”" in stale(session, requests.Set(name="Troll: Mood", value="gay", expect=seen))
    change(session, "Wyrm: Mood", value="asleep", expect=1)


@pytest.mark.parametrize(
    "meanwhile",
    [
        requests.Set(name="Troll: Loot", remove="rope"),
        requests.Amend(words="w2.1", text="cord"),
        requests.Strike(words="w2.1", yes=True),
    ],
)
def test_removing_an_entry_that_has_changed_takes_no_other_off(session, meanwhile):
    change(session, "Troll: Loot", add="rope")
    seen = change(session, "Troll: Loot", add="rope ladder")
    session.submit(meanwhile, "Ana")
    assert "has no" in stale(session, requests.Set(name="Troll: Loot", remove="rope", expect=seen))


def test_a_set_lands_on_neither_of_two_things_with_one_name(session):
    seen = session.act("Ana", "breed")
    assert "moved" in stale(session, requests.Set(name="Goblin: Harm", add=1, expect=1))
    session.act("Ana", "slay", "b0")
    assert "moved" in stale(session, requests.Set(name="Goblin: Harm 1", add=1, expect=seen))


def test_an_edit_replaces_or_reverses_only_the_wording_that_was_seen(session):
    seen = session.act("Ana", "rest")
    first = session.make(requests.Edit(as_="Ana", reword="So it goes", text="One.", expect=seen))
    line = f"e{seen}.1"
    assert "“One.”" in stale(session, requests.Edit(reword=line, text="Two.", expect=seen))
    second = session.make(requests.Edit(as_="Bo", reword=line, text="Two.", expect=first))
    assert "Bo has meanwhile" in stale(session, requests.Edit(revert=first, expect=first))
    session.make(requests.Edit(as_="Bo", revert=second, expect=second))
    assert "reversed" in stale(session, requests.Edit(revert=second, expect=second))
    session.make(requests.Edit(as_="Cy", title="The Hunt", expect=1))
    assert "“The Hunt”" in stale(session, requests.Edit(title="The Chase", expect=1))


def test_the_log_names_an_edited_passage_by_its_move(session):
    said = session.act("Ana", "track", "by smell")
    (entry,) = session.log(since=session.make(requests.Edit(as_="Bo", hide="So it goes")) - 1)
    assert entry.text == f"Bo hides a passage of move {said} from the story."


def test_a_lapsed_ruling_outlasts_other_players_requests(session):
    session.submit(requests.Act(action="cull", value={"beast": "b0", "reason": "Too many"}), "Cy")
    session.answer("Ana", 3)
    session.submit(requests.Restart(), "Bo")
    session.submit(requests.Consent(id=session.consent_request().id), "Ana")
    assert session.consent_request("Cy").lapsed
    assert session.consent_request("Bo") is None
    (cull,) = (each for each in session.status("Cy").actions if each.id == "cull")
    assert cull.prompt.fields[0].prefill == "b0"


def test_a_bookmark_only_goes_forward_and_stays_with_its_player(session):
    session.say("Bo", "Wind.")
    assert [session.bookmark("Ana", read) for read in (None, 2, 1, 99)] == [0, 2, 2, 2]
    session.handover("Ana", "Ana")
    assert session.bookmark("Ana") == 2
    session.handover("Ana", "Di")
    assert session.bookmark("Di") == 0

"""An arbiter's questions. `tests/record/twins.py` checks that no answer gives a secret away."""

from fractions import Fraction
from itertools import product

import pytest

from tests.record import manor
from tests.record.playing import refused
from tests.record.wreck import change, wreck
from turntale.sessions import Catalog, Store, requests


@pytest.fixture
def store():
    return Store(":memory:", catalog=Catalog([manor.GAME]), snapshots_every=3)


@pytest.fixture
def session(store):
    return wreck(store)


def told(changes):
    return [(": ".join(each.path), each.before, each.after) for each in changes]


def test_a_diff_has_what_one_move_or_a_span_changed(session):
    session.act("Ana", "list", "Cargo")
    rope = change(session, "Cargo", add="rope")
    change(session, "Vex: Harm", add=2)
    change(session, "Cargo", remove="rope")
    assert told(session.diff().changes) == [("Cargo", "rope", None)]
    assert told(session.diff(until=rope).changes) == [("Cargo", None, "rope")]
    assert told(session.diff(since=5).changes) == [("Vex: Harm", "0", "2"), ("Cargo", None, "")]
    assert {each.before for each in session.diff(since=0).changes} == {None}
    session.undo(to=5)
    assert told(session.diff().changes) == [("Cargo", "", None), ("Vex: Harm", "2", "0")]
    with refused("invalid_value"):
        session.diff(since=5, until=4)
    with refused("unknown_move"):
        session.diff(until=99)


def test_the_owners_diff_says_who_saw_what_and_how_the_dice_follow(store):
    session = store.new("manor", ["Ana", "Bo", "Cy"], seed=1)
    session.act("Bo", "hoard", 3)
    assert session.diff("Ana").changes == session.diff().changes == []
    assert told(session.diff("Bo").changes) == [("You: Purse", "None", "3")]
    diff = session.diff(owner=True)
    assert [(each.after, each.seen_by) for each in diff.changes] == [("3", ["b"])]
    assert told(diff.state) == [("purses: b", None, "3")]
    (roll,), rolled = diff.chance, diff.entry.events[0].data
    assert [1 + int(each, 16) % 6 for each in roll.digests] == roll.values == rolled["faces"]


def test_a_fork_says_what_it_is_and_where_it_parts(store, session):
    change(session, "Vex: Harm", add=1)
    fork = store.fork("wreck", "calm", at=5)
    change(fork, "Okoro: Harm", add=3)
    diff = fork.compare("wreck")
    assert diff.since == 5
    assert told(diff.changes) == [("Vex: Harm", "0", "1"), ("Okoro: Harm", "3", "0")]
    listed = {each.session: each.forked_from for each in store.sessions()}
    assert listed["calm"] == fork.status().forked_from
    assert (listed["calm"].session, listed["calm"].move, bool(listed["wreck"])) == (
        "wreck",
        5,
        False,
    )
    with refused("invalid_value", "share no past"):
        fork.compare(wreck(store, "other").name)


def test_blame_follows_a_value_through_a_new_name_an_undo_and_a_removal(session):
    slip = change(session, "Vex: Harm", "Bo", add=1)
    change(session, "Vex: Name", value="Vexa Low")
    change(session, "Vexa Low: Harm", add=5)
    session.undo()
    more = change(session, "Vexa Low: Harm", add=2)
    undo = session.undo("Bo", only=slip, reason="Not hers.")
    changes = session.blame("vexa harm").changes
    assert [(each.move, each.player, each.before, each.after, each.live) for each in changes] == [
        (4, "Ana", None, "0", True),
        (slip, "Bo", "0", "1", False),
        (more, "Ana", "1", "3", True),
        (undo, "Bo", "3", "2", True),
    ]
    assert changes[-1].text.endswith("Why: Not hers.")


def test_blame_finds_a_seats_own_first_and_what_has_gone(session):
    assert session.blame("Harm", "Bo").path == ["Okoro", "Harm"]
    with refused("ambiguous", "Vex: Harm, Okoro: Harm"):
        session.blame("Harm")
    with refused("unknown_entry"):
        session.blame("Luck")
    session.act("Bo", "remove", "Harm (Okoro)")
    assert session.blame("Harm").path == ["Vex", "Harm"]
    assert told(session.blame("Okoro: Harm").changes)[-1] == ("Okoro: Harm", "0", None)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["shooting_moon", "freeplayer", "mymf", "cards"])
def test_in_every_game_blame_agrees_with_diff(store, game):
    setup = next(iter(store.catalog.game(game).setups), None)
    session = store.new(game, ["Ana", "Bo", "Cy"], setup=setup, seed=1)
    while session.move < 70 and not session.status().over:
        session.play_on()
    diffs = {n: session.diff("Ana", until=n).changes for n in range(1, session.move + 1)}
    assert session.diff("Ana", since=0).changes
    for sheet in {each.path[0] for each in session.diff("Ana", since=0).changes}:
        blamed = session.blame(sheet, "Ana").changes
        assert all(told([each])[0] in told(diffs[each.move]) for each in blamed)
        under = {n for n, changes in diffs.items() for each in changes if each.path[0] == sheet}
        assert under <= {each.move for each in blamed}


def test_a_search_goes_by_words_whatever_their_case_and_accents(session):
    texts = "Łucja's CAFÉ is shut.", "The cafe\u0301s dwell on it.", "酒場で待つ 🔔", "The well."
    for text in texts:
        session.say("Ana", text)
    session.make(requests.Edit(as_="Bo", epilogue="They never found the well."))

    def found(words):
        return [each.text for each in session.search(words)]

    assert found("café") == [*texts[:2]]
    assert found("shut, LUCJA") == [texts[0]]
    assert found("待つ") == found("🔔") == [texts[2]]
    assert found("well") == [texts[3], "They never found the well."]
    for words in "", "?!":
        with refused("invalid_value"):
            found(words)


def test_undone_prose_is_found_after_others_have_played_on_unless_it_is_struck(session):
    lost, _ = (session.say("Ana", each, voice="A gull") for each in ("Kyaa!", "Rude."))
    session.undo(to=lost - 1)
    session.say("Bo", "Kyaa, he mocks.")
    session.strike(next(session.search("rude", undone=True)).id)
    (found,) = session.search("", undone=True)
    assert (found.move, found.text, found.author, found.voice) == (lost, "Kyaa!", "Ana", "A gull")
    assert [each.author for each in session.search("kyaa")] == ["Bo"]


def test_rolls_go_to_whoever_rolled_and_count_only_what_the_viewer_saw(session):
    session.act("Ana", "roll", "2d6")
    session.act("Ana", "secret_roll", "4dF")
    session.act("Bo", "roll", "d20")
    session.undo(force=True)
    session.handover("Ana", "Cy")
    session.act("Cy", "roll", "d6")

    def counts(**viewer):
        return [(each.player, each.rolls, each.undone) for each in session.rolls(**viewer).players]

    assert counts() == [("Ana", 1, 0), ("Cy", 1, 0), ("Bo", 0, 1)]
    assert counts(owner=True, by="Cy") == [("Ana", 2, 0), ("Cy", 1, 0)]
    fate = session.rolls(owner=True).players[0].dice[0]
    assert (fate.count, fate.fair_mean, fate.odds) == (4, 0, None)
    assert fate.faces.keys() <= {-1, 0, 1}


@pytest.mark.parametrize("total", [20, 22, 25, 27])
def test_the_odds_of_a_players_luck_are_near_the_exact_ones(store, total):
    session = wreck(store, manual_dice=True)
    session.act("Ana", "roll", "10d3")
    session.answer("Ana", [3] * (total - 20) + [2] * (30 - total), prompt="roll")
    as_far = sum(abs(sum(faces) - 20) >= total - 20 for faces in product((1, 2, 3), repeat=10))
    (dice,) = session.rolls().players[0].dice
    assert dice.odds == pytest.approx(Fraction(as_far, 3**10), abs=0.006)


def test_a_returning_player_is_told_what_has_changed_on_the_sheets(session):
    for _ in range(3):
        change(session, "Vex: Harm", "Bo", add=1)
    assert told(session.status("Ana", news=True).changes) == [("Vex: Harm", "0", "3")]
    assert not session.status("Bo", news=True).changes


def test_the_changes_in_the_news_do_not_depend_on_the_detail(session):
    for name in ("Vex: Harm", "Okoro: Harm"):
        change(session, name, "Ana", add=1)
    for detail in ("full", "outline"):
        changes = session.status("Bo", detail=detail, news=True, since=5).changes
        assert told(changes) == [("Vex: Harm", "0", "1"), ("Okoro: Harm", "0", "1")]


def test_the_log_and_the_story_stop_at_a_move_with_what_was_known_then(store):
    session = store.new("manor", ["Ana", "Bo", "Cy"])
    while not any(each.key == "letter" for each in session.status().prompts):
        session.play_on()
    written = session.answer("Cy", "Meet me at the folly.")
    while "folly" not in "".join(session.story()):
        session.play_on()
    assert "folly" not in "".join(session.book(at=written).markdown())
    assert ["folly" in each.text for each in session.log(since=written - 1, until=written)] == [
        False
    ]


def test_a_sheet_in_anothers_place_is_not_taken_for_it(session):
    change(session, "Okoro: Harm", add=1)
    gone = session.act("Bo", "remove", "Okoro")
    session.act("Bo", "character", "Pell")
    assert all(None in (each.before, each.after) for each in session.diff(since=gone - 1).changes)


def test_of_two_entries_alike_the_one_that_went_is_the_only_change(session):
    session.act("Ana", "list", "Cargo")
    for each in "rope", "axe", "rope":
        change(session, "Cargo", add=each)
    change(session, "Cargo", remove="rope")
    assert told(session.diff().changes) == [("Cargo", "rope", None)]


def test_blame_has_the_players_of_the_time_and_for_the_owner_their_hands(session):
    drawn = session.act("Ana", "draw", 2)
    handed = session.handover("Ana", "Cy")
    played = session.blame("Vex: Played by").changes
    assert [(each.move, each.after) for each in played] == [(2, "Ana"), (handed, "Cy")]
    hand = session.blame("Cy: Your hand", owner=True).changes
    assert [each.move for each in hand] == [drawn] * 2
    with refused("unknown_entry"):
        session.blame("Your hand")

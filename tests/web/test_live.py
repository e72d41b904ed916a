import random
import re
from contextlib import ExitStack, suppress

import pytest

from tests.cli.runner import Cli
from tests.web.games import no_games
from tests.web.serving import NAMES, Guest, Screen, links_of, new_client, running, serving, until
from turntale._web.feed import WINDOW
from turntale.sessions import Refused, Store

WATCHING = "Ana", "Bo", "spectator"


def test_a_move_reaches_the_other_screens_as_only_what_changed(table):
    with table.bo.live() as updates:
        first = next(updates)
        table.ana.do("answer", prompt=table.prompt("scene"), value="Rain on the glass.")
        update = until(updates, "Rain on the glass.")
    assert (first["call"], update["call"], update["move"]) == ("", "And then?", 2)
    assert update["parts"].keys().isdisjoint(first["parts"])
    assert first["regions"].keys() - update["regions"].keys() >= {"sheets", "voices", "struck"}


def test_a_screen_that_is_up_to_date_is_sent_nothing_again(table):
    edition = table.bo.get("/scene").json()["edition"]
    with table.bo.live(have=edition) as updates:
        assert next(updates)["parts"] == {}
    table.play_until("reply")
    with table.bo.live(have=edition) as updates:
        assert "Rain on the glass." in "".join(next(updates)["parts"].values())


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_move_at_the_command_line_shows_live(database, request, tmp_path, client):
    db = tmp_path / "own.db" if database == "sqlite" else request.getfixturevalue("postgres_url")
    with Store(db) as store, running(db) as server:
        links = links_of(store.new("freeplayer", NAMES, name="camp"), server.base)
        with Guest(client, links["Bo"]).live() as updates:
            next(updates)
            assert Cli(db).process("say", "camp", "Smoke rises.", "--as", "Ana").status == 0
            assert until(updates, "Smoke rises.")["move"] == 2


def test_a_text_that_is_amended_while_a_session_is_held_reads_as_it_did(table, store):
    table.session.say("Ana", "First.")
    table.session.amend("Ana", "w2.1", "Second.")
    with (held := store.open(table.session.name)).hold():
        table.session.amend("Ana", "w2.1", "Third.")
        assert held.text("w2.1").text == "Second."
    assert held.text("w2.1").text == "Third."


def test_a_refused_strike_tells_no_screen_that_a_text_is_gone(table):
    assert table.spectator.refusal("strike", words="w1.1", yes="yes") == "not_allowed"
    assert "struck" not in table.bo.sees("now")


def test_a_sealed_answer_shows_in_the_story_once_it_is_revealed(table):
    table.play_until("guess")
    table.session.answer("Ana", "the bishop")
    with table.cy.live() as updates:
        until(updates, "(sealed)")
        table.session.answer("Bo", "the parrot")
        assert until(updates, "the bishop")["move"] == table.head


def test_a_long_session_makes_neither_the_page_nor_an_update_longer(table):
    def sizes_after(moves):
        with session.batch() as batch:
            for _ in range(moves):
                batch.say("Ana", "The rain goes on.")
        with bo.live() as updates:
            next(updates)
            session.say("Ana", "It eases.")
            return len(bo.get().text), len(str(until(updates, "It eases.")))

    session, bo = table.session, table.bo
    short, long = sizes_after(WINDOW), sizes_after(30 * WINDOW)
    assert long == pytest.approx(short, rel=0.02)
    assert bo.get(open="story").text.count("The rain goes on.") == 31 * WINDOW
    assert bo.get(open="log", upto=150).text.count("<li value=") == 100


def stir(session, chance):
    """Make a move of any kind, as often one that changes the past as one that adds to it."""
    who = chance.choice(["first", "second", "third"]) if session.name == "parlour" else "Ana"
    texts = [words.id for entry in session.log(owner=True) for words in entry.words] or ["w1.1"]
    moves = [
        lambda: session.undo(force=True),
        session.redo,
        session.restart,
        lambda: session.amend(who, chance.choice(texts), f"mended {chance.random():.3f}"),
        lambda: session.strike(chance.choice(texts)),
        lambda: session.say(who, "Hm.", ooc=True),
        lambda: session.veil("surgery"),
        lambda: session.handover(session.status().seats[2].id, f"Guest {chance.random():.3f}"),
    ]
    with suppress(Refused):
        (chance.choice(moves) if chance.random() < 0.35 else session.play_on)()


@pytest.mark.slow
@pytest.mark.parametrize("game", ["parlour", "campfire", "freeplayer"])
def test_a_page_kept_live_is_the_page_that_would_be_drawn_afresh(game, store, server, client):
    chance, session = random.Random(game), store.new(game, NAMES, name=game, seed=1)
    guests = [Guest(client, links_of(session, server.base)[who]) for who in WATCHING]
    with ExitStack() as streams:
        screens = [Screen(streams.enter_context(guest.live())) for guest in guests]
        for _ in range(WINDOW + 50):
            stir(session, chance)
            for guest, screen in zip(guests, screens, strict=True):
                assert screen.at(session.move) == guest.get("/scene").json()["regions"]


def test_a_table_whose_game_is_gone_still_shows_its_story(table, db, client):
    table.play_until("diary")
    with running(db, catalog=no_games) as server:
        ana = Guest(client, links_of(table.session, server.base)["Ana"])
        assert all(text in ana.get().text for text in ("Rain on the glass.", "read-only"))
        assert all(text not in ana.get().text for text in ('value="answer"', "Waiting for"))
        assert ana.get(open="about").status_code == 200
        assert ana.refusal("answer", prompt=table.prompt("diary"), value="x") == "read_only"


@pytest.mark.slow
def test_a_server_outlasts_its_connection_to_postgresql(postgres_cluster, postgres_url):
    with Store(postgres_url) as store, serving(postgres_url) as server, new_client() as client:
        session = store.new("freeplayer", NAMES)
        bo = Guest(client, links_of(session, server.base)["Bo"])
        with bo.live() as updates:
            next(updates)
            postgres_cluster.disconnect(postgres_url)
            session.say("Ana", "Still here.")
            until(updates, "Still here.")
        assert client.get(f"{server.base}/health").json() == {"ok": True}


def test_the_page_credits_writers_folds_a_setup_and_marks_an_amendment(new_table):
    assert re.search(
        "<details.*The ready-made opening.*Gannet Rock.*</details>",
        new_table("shooting_moon", setup="lighthouse").ana.sees("feed"),
        re.DOTALL,
    )
    table = new_table("shooting_moon")
    table.session.answer("Bo", "A drowned city")
    table.session.answer("Ana", True)
    move = table.session.answer("Cy", True)
    assert re.findall('"teller"><bdi>(.*?)<', table.ana.sees("feed")) == ["Bo"]
    assert f"open=words&amp;move={move}" in table.ana.sees("feed")
    assert "A drowned city</textarea>" in table.ana.get(open="words", move=move).text
    table.cy.do("amend", words="w2.1", text="A dry city")
    assert "amended by Cy" in table.ana.sees("feed")

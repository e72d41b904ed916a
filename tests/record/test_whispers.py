from tests.record.playing import PASSED, everything_shown, refused, results
from turntale.sessions import Store, requests

SECRET = "the-host-is-bluffing"


def whispered():
    store = Store(":memory:")
    session = store.new("freeplayer", ["Ana", "Bo", "Cy"], setup="salt_road")
    return store, session, session.say("Bo", SECRET, to=["Cy"])


def sees(session, seat):
    news = session.status(seat, news=True).news if seat else []
    return SECRET in everything_shown(session, seat) + str([news, list(session.passages(seat))])


def test_only_its_two_ends_read_a_whisper_and_no_story_has_it():
    _, session, move = whispered()
    assert [sees(session, who) for who in ("Ana", "Bo", "Cy", None)] == [False, True, True, False]
    assert next(session.log("Ana", since=move - 1)).text == "Bo whispers."
    assert next(session.passages("Cy", since=move - 1)).to == ["Cy"]
    assert SECRET not in "".join(session.story(owner=True, mechanics=True))
    with refused("unknown_words"):
        session.amend("Ana", f"w{move}.1", "Changed")
    assert results(session) == PASSED


def test_a_whisper_stays_with_the_person_and_not_the_seat():
    store, session, move = whispered()
    session.amend("Bo", f"w{move}.1", f"{SECRET}, again")
    session.handover("Cy", "Cy")
    assert sees(session, "Cy")
    session.handover("Cy", "Dee")
    for copy in (session, store.import_archive(session.export(), name="copy")):
        assert not sees(copy, "player2")
        assert SECRET not in str(copy.status("player2", at=move, news=True))
    session.handover("Ana", "Cy")
    assert not sees(session, "host")


def test_a_table_can_turn_whispers_off():
    _, session, _ = whispered()
    session.submit(requests.Whispers(on=False), by="Ana")
    assert session.status().whispers is False
    with refused("not_available"):
        session.say("Bo", "Psst", to="Cy")

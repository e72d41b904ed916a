"""Who is credited with what, in the passages that every front end draws."""

import re
from random import Random

import pytest

from tests.rules.tiny import tiny
from turntale import Choice, Narration, Option, Ruling, Text
from turntale.sessions import Refused, Store, requests
from turntale.testing import Playtest

GAMES = ["freeplayer", "mymf", "shooting_moon"]
INTERNALS = re.compile(r"\b[a-z]+\d?\.\d|\b[a-z]+_[a-z]+\b| = |\b(suitor|player|leader)\d")


def saying(session, words, **viewer):
    (passage,) = (each for each in session.passages(**viewer) if words in each.text)
    return passage


def told(session, words):
    (passage,) = (each for each in session.book().passages() if words in each.text)
    return passage


def story(session, format="md"):
    return "".join(session.story(format=format))


def test_an_accepted_proposal_is_its_writers_and_can_be_amended_where_it_stands():
    play = Playtest("shooting_moon", 3)
    play.answer("Bo", "setting", "A drowned city")
    play.answer("Ana", "agree", True)
    play.answer("Cy", "agree", True)
    passage = told(play.session, "A drowned city")
    assert (passage.kind, passage.author, passage.move) == ("prose", "Bo", 4)
    play.session.amend("Bo", *passage.texts, "A dry city")
    assert told(play.session, "A dry city").id == passage.id


def test_sealed_texts_that_are_revealed_together_keep_their_own_writers():
    async def visions(table):
        for vision in (await table.sealed(["a", "b"], Narration("vision", "Yours?"))).values():
            table.tell(f"A vision: {vision}")

    play = Playtest(tiny(visions))
    play.answer("a", "vision", "Fire")
    play.answer("b", "vision", "Flood")
    prose = [(each.author, each.text) for each in play.session.book().passages()][1:]
    assert prose == [("Ana", "A vision: Fire."), ("Bo", "A vision: Flood.")]


def test_the_referees_lines_have_no_author_though_they_name_a_players_character():
    play = Playtest("shooting_moon", 3)
    play.auto()
    *_, verdict = (p for p in play.session.passages() if re.search("wins the|dice give", p.text))
    assert (verdict.kind, verdict.author) == ("referee", None)


def test_a_hand_over_changes_no_credit_and_both_players_are_in_the_cast():
    play = Playtest("freeplayer", 3)
    play.session.say("Bo", "Before.")
    play.session.handover("Bo", "Dee")
    play.session.say("Dee", "After.")
    assert [told(play.session, text).author for text in ("Before.", "After.")] == ["Bo", "Dee"]
    assert all("Bo, then Dee" in story(play.session, format) for format in ("md", "html"))


def test_a_setup_is_marked_has_no_author_and_is_the_opening():
    session = Playtest("shooting_moon", 3, setup="lighthouse").session
    *opening, first_turn, _ = session.passages()
    assert {(each.ready_made, each.author) for each in opening} == {(True, None)}
    assert (first_turn.kind, first_turn.ready_made) == ("heading", False)
    assert "## The opening" in story(session)


def test_narration_is_kept_though_an_event_happens_to_hold_its_letters():
    async def knock(table):
        await table.ask("a", Narration("reply", "Is anyone there?"))
        table.tell("Nobody answers.")

    play = Playtest(tiny(knock))
    play.answer("a", "reply", "No")
    assert "**Ana:** No\n\n*Nobody answers.*" in story(play.session)


def test_every_passage_of_prose_names_its_speaker_in_both_formats():
    play = Playtest("freeplayer", 3)
    for text in "One.", "Two.":
        play.session.say("Bo", text)
    assert story(play.session).count("**Bo:** ") == 2
    assert story(play.session, "html").count('<bdi class="teller">Bo</bdi>') == 2


@pytest.mark.parametrize(("amender", "marks"), [("Bo", 0), ("Cy", 1)])
@pytest.mark.parametrize("format", ["md", "html"])
def test_an_amendment_by_someone_else_is_marked(amender, marks, format):
    session = Playtest("freeplayer", 3).session
    session.amend(amender, f"w{session.say('Bo', 'I yield.')}.1", "I never yield.")
    assert told(session, "I never yield.").author == "Bo"
    assert story(session, format).count(f"amended by {amender}") == marks


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_no_key_or_id_is_shown_for_any_answer_action_or_ruling(game):
    session, random = Playtest(game, 3, seed=2).session, Random(2)
    while not (status := session.status()).over:
        seat = random.choice(status.seats).id
        rulings = [each for each in session.status(seat).actions if each.ruling]
        if rulings and status.move % 9 == 0:
            ask_for(session, seat, random.choice(rulings), random)
        session.play_on()
    shown = [entry.text for entry in session.log(owner=True)]
    shown += [passage.text for passage in session.passages(owner=True)]
    assert any("makes the ruling" in text for text in shown)
    assert [text for text in shown if INTERNALS.search(text)] == []


def ask_for(session, seat, ruling, random):
    """Ask for a ruling, read the card that the others get, and allow it."""

    def value(field):
        if field.options:
            chosen = random.choice(field.options).id
            return [chosen] if field.kind == "several" else chosen
        return {"number": field.min, "yes_no": True}.get(field.kind, "a1")

    form = {field.key: value(field) for field in ruling.prompt.fields}
    try:
        session.submit(requests.Act(action=ruling.id, value=form), seat)
    except Refused:
        return
    card = session.consent_request()
    assert card.details
    assert not INTERNALS.search(" ".join([card.text, *card.details]))
    other = next(each.id for each in session.status().seats if each.id != seat)
    session.submit(requests.Consent(id=card.id), other)


def test_a_roll_has_its_dice_as_data():
    async def throw(table):
        await table.roll("b", 2)
        await table.ask("a", Text("next", "Next?"))

    play = Playtest(tiny(throw), dice="manual")
    play.roll(6, 1)
    roll = saying(play.session, "rolls").roll
    assert (roll.player, roll.faces, roll.sides, roll.manual) == ("Bo", [6, 1], 6, True)


@pytest.mark.parametrize("game", GAMES)
def test_passages_have_ids_of_their_own_and_are_the_same_from_any_starting_move(game):
    with Store(":memory:") as store:
        session = store.new(game, ["Ana", "Bo", "Cy"], seed=4)
        for _ in range(60):
            session.play_on()
        whole = list(session.passages("Bo"))
        assert len({each.id for each in whole}) == len(whole)
        for since in range(0, 60, 7):
            later = [each for each in whole if each.move > since]
            assert list(session.passages("Bo", since=since)) == later


def test_a_later_sentence_that_recalls_a_narration_is_the_referees():
    async def oath(table):
        vow = await table.ask("a", Narration("vow", "Your vow?"))
        await table.ask("b", Text("deed", "What do you do?"))
        table.tell(f"The vow is broken: {vow}")

    play = Playtest(tiny(oath))
    play.answer("a", "vow", "We never steal.")
    play.answer("b", "deed", "steal")
    assert [each.author for each in play.session.book().passages()][1:] == ["Ana", None]


def test_a_private_text_that_is_revealed_stays_unsigned():
    async def unsigned(table):
        note = await table.ask("a", Text("note", "Write a note"), private=True)
        table.reveal(note)
        table.tell(f"An unsigned note reads: {note}")

    play = Playtest(tiny(unsigned))
    play.answer("a", "note", "I did it")
    authors = [saying(play.session, "unsigned", seat=seat).author for seat in ("a", "b", None)]
    assert authors == ["Ana", None, None]


@pytest.mark.parametrize("is_shared", [True, False])
def test_a_reveal_shows_a_sealed_prompts_labels_only_if_every_seat_had_them(is_shared):
    async def claims(table):
        prompt = Choice("claim", "Claim a card", [Option("ace", "The Ace, as a bluff")])
        await table.sealed(["a", "b", "c"], prompt if is_shared else dict.fromkeys("abc", prompt))

    play = Playtest(tiny(claims))
    play.auto()
    assert any("bluff" in entry.text for entry in play.session.log()) == is_shared


def test_a_consent_card_has_a_rulings_reason_but_no_label_of_a_private_hand():
    def hand(state, seat):
        return Choice("card", "Which card?", [Option("c1", f"Poison of {seat}")])

    async def wait(table):
        await table.ask("a", Text("next", "Next?"))

    burn = Ruling("burn", "Burn a card", hand, lambda table, seat, card: None)
    session = Playtest(tiny(wait, actions=[burn])).session
    session.submit(requests.Act(action="burn", value="Poison", reason="A misdeal"), "Ana")
    assert session.consent_request("Bo").details == ["Card: c1", "Reason: A misdeal"]

"""The fiction comes first, and few entries are needed to tag it."""

import pytest

from turntale._client.writing import mentions

NAMES = ["Ana", "Bo", "Cy"]
RECOMMENDED = {"agreement": "both", "telling": True}
AT_ONE_KEYBOARD = {"consent": "given"}

SUITORS_TURN = [
    "Tobias climbs to the lamp room with two mugs, and only one is for him.",
    "She does not turn round, but she moves her ledger to make room.",
    "Below them Commissioner Pell is hammering on the door.",
    "a known trespasser",
    "Ana: Tobias drowns the knocking with his dented accordion.",
    "",
    "Cy: Maren, fearless, shoots the bolt.",
    "",
    "Ana: He is loyal enough to go down and take the blame.",
    "",
    "1",
    "Pell takes out a promissory note and reads the sum aloud.",
    "in Pell's pocket",
    "yes",
    "The door shuts behind Tobias, and the mugs go cold.",
]
BELOVEDS_TURN = [
    "The cracked lens gives way in a gale, with the fleet still out.",
    "2",
    *("Glass rakes the stair.", "Tobias is bold, and climbs through it.", "trait"),
    *("The wind takes her hat.", "Isaude sights the boats through the brass spyglass.", "trait"),
    *("The door will not shut.", "He holds it, and asks Maren to dance after.", "flirt"),
    *("The oil is low.", "She says that she can see by Maren's eyes.", "flirt"),
    *("A boat is on the rocks.", "He tells Maren that he will be back for the mugs.", "flirt"),
    *("The gallery sways.", "She takes Maren's hand, for safety only.", "flirt"),
    "At dawn they count the boats, and none is missing.",
    "/skip",
]
FIGHT = [
    "resolver",
    "It is the morning after the old duke's fall, and Edric sits on the steps of Carrow.",
    "1",
    "2",
    "A door closes",
    "/1 He leaves the chain of office on the step.",
    "resolver",
    "The flood is at the stirrups, and Ilse has her orders.",
    "1",
    "Quiet grace",
    "/1 She lets the lance fall.",
    "Ilse sheds her armour and wades away north.",
    "",
    "Wick",
    "Wick never forgets a kindness.",
]


def moon(table, **settings):
    settings = {"seed": 1, "options": AT_ONE_KEYBOARD, "setup": "lighthouse"} | settings
    return table.store.new("shooting_moon", NAMES, name="job", **settings)


def played(table, lines):
    out = table.pipe(*lines)
    assert "\n! " not in out, out
    return [event.name for move in table.moves() for event in move.events]


def test_a_suitors_turn_with_a_second_pool_takes_fifteen_entries(table):
    session = moon(table, seed=6)
    events = played(table, SUITORS_TURN)
    assert (len(SUITORS_TURN), events.count("pools_compared"), session.status().turn) == (15, 2, 2)
    assert SUITORS_TURN[-1] in "".join(session.story()).partition("Act 1: Isaude")[0]


def test_the_beloveds_turn_takes_twenty_two_entries(table):
    session = moon(table)
    session.restart(skip=True)
    session.restart(skip=True)
    events = played(table, BELOVEDS_TURN)
    assert (len(BELOVEDS_TURN), events.count("response_given"), session.status().turn) == (22, 6, 4)


def fight(table):
    session = table.store.new("mymf", NAMES, name="job", setup="salt_crown", seed=1)
    for piece, square in ("queen1", "j1"), ("bishop2a", "j2"):
        session.act("Ana", "move_piece", {"piece": piece, "square": square}, reason="To begin")
    session.answer("Cy", "j1 j2")


def test_a_fight_takes_fifteen_entries_and_its_truth_does_not_go_unasked_to_the_fallen(table):
    fight(table)
    assert (len(FIGHT), "fight_ended" in played(table, FIGHT)) == (15, True)
    (aftermath,) = (move.value for move in table.moves() if move.key == "aftermath")
    assert (aftermath["removed"], aftermath["holder"]) == ("queen1", "bishop2a")


@pytest.mark.parametrize(
    ("entries", "count"),
    [
        (["/2 Who keeps the chain?", "Maren", "Wick", "She keeps it."], 4),
        (["/2 Who keeps the chain?", "Maren", "Ilse", "let", "She keeps it."], 5),
        (["/2 Who keeps the chain?", "Maren", "Edric", "dice", "dice", "It is dropped."], 6),
    ],
)
def test_a_conflict_takes_four_to_six_entries_and_none_is_empty(table, entries, count):
    fight(table)
    assert "conflict_ended" in played(table, [*FIGHT[:5], *entries])
    assert (len(entries), all(entries)) == (count, True)
    assert None not in [move.value for move in table.moves()]


def test_what_the_prose_mentions_is_offered_first_and_a_long_list_fits_a_screen(table):
    session = moon(table)
    session.answer("Ana", "world.1")
    out = table.pipe("/2 Aunt Gudrun has found the spyglass.", "/find world")
    menu, _, found = out.partition("What does it draw on?")[2].partition("Bo > ")
    assert [line.split(". ")[1].split(" · ")[0] for line in menu.splitlines()[1:3]] == [
        "his aunt Gudrun",
        "a brass spyglass",
    ]
    assert ("Enter takes “his aunt Gudrun”" in menu, len(menu.splitlines()) < 12) == (True, True)
    assert ("the tide race" in found, "Gudrun" in found.partition("Not sent")[0]) == (True, False)


def test_prose_at_a_forms_menu_joins_the_narration(table):
    table.new("marked")
    table.pipe("In by the roof.", "Nobody looks up at all.", "key", "1", "")
    assert table.moves()[0].value["story"] == "In by the roof. Nobody looks up at all."


def test_consent_that_is_taken_as_given_can_be_objected_to(table):
    session = moon(table)
    out = table.pipe(
        *SUITORS_TURN[:4], "Ana: Maren is fearless, and shoots the bolt.", "", "/object", "no"
    )
    assert "Cy's consent is taken as given." in out
    assert [move.value for move in table.moves() if move.key == "agree"] == [False]
    assert "Response 1" in session.status().prompts[0].title


@pytest.mark.parametrize(
    ("line", "voice", "player"),
    [
        ("Tobias: Sit down.", "Tobias", "Ana"),
        ("maren: Sit down.", "Maren", "Cy"),
        ("Bo as the gull: Sit down.", "the gull", "Bo"),
        ("/voice Aunt Gudrun: Sit down.", "Aunt Gudrun", "Ana"),
    ],
)
def test_a_line_is_spoken_in_a_characters_voice(table, line, voice, player):
    moon(table)
    table.pipe(line)
    (move,) = table.moves()
    assert (move.kind, move.value, move.voice, move.player) == ("say", "Sit down.", voice, player)
    assert f"{player} as {voice}: Sit down." in table.pipe("/story")


def test_the_host_is_invited_to_describe(table):
    session = table.store.new("freeplayer", NAMES, name="job", setup="salt_road")
    out = table.pipe("A rider comes out of the dust.", args=["job", "--as", "Ana"])
    assert "You are the world: describe it" in out
    assert (table.moves()[-1].kind, session.status().over) == ("say", False)


def test_a_diceless_game_does_not_ask_who_rolls_and_a_new_table_gets_what_is_recommended(table):
    assert "Who rolls" not in table.pipe("Ana", "Bo", "", "1", "change", args=["freeplayer"])
    table.pipe(*NAMES, "1", "", args=["shooting_moon", "--name", "job"])
    options = table.store.open("job").status().options
    assert (RECOMMENDED | AT_ONE_KEYBOARD).items() <= options.items()


def test_a_prompt_that_names_an_action_says_how_to_take_it(table):
    session = table.store.new("freeplayer", NAMES, name="job", setup="salt_road")
    session.answer("Bo", {"goal": "Free the mules", "plan": "At night."})
    session.answer("Ana", {"verdict": "concede"}, prompt="verdict")
    assert "/advance: " in table.pipe(args=["job", "--as", "Ana"])


def test_an_amendment_starts_from_the_old_text(table):
    table.new().say("Bo", "The dog barks")
    play = table.terminal("job", "--as", "Bo")
    for question, answer in (
        ("Name the mark", "/amend dog"),
        ("Which text", ""),
        ("should it", " on."),
    ):
        play.asked(question)
        play.type(answer)
    play.asked("corrects a text")
    assert table.moves()[0].value == "The dog barks on."


def test_a_forced_field_is_shown_though_it_is_not_asked(table):
    session = table.store.new("shooting_moon", NAMES, name="blank", seed=1)
    while not ((asked := session.status().prompts[0]).fields and len(asked.fields[0].options) == 1):
        session.auto(asked.seat)
    only, out = asked.fields[0], " ".join(table.pipe(args=["blank"]).split())
    assert f"{only.title} {only.options[0].label}" in out
    assert ("(1 of 2)" in out, "(2 of 2)" in out) == (False, True)


def test_a_characters_name_alone_does_not_spend_a_trait_that_holds_it(table):
    moon(table).answer("Ana", "world.1")
    out = table.pipe("/2 Gudrun is at the door.")
    assert "Enter takes “his aunt Gudrun”" in out


def test_a_command_after_a_name_is_not_taken_for_prose(table):
    moon(table)
    assert "Turn to them with /as Bo" in table.pipe("Bo: /aloud")
    assert table.moves() == []


@pytest.mark.parametrize(
    ("prose", "named"),
    [
        ("She is graceful.", [0]),
        ("The old duke falls.", []),
        ("Wick falls.", [1]),
        ("wick", [1]),
        ("So Edwin pays.", []),
    ],
)
def test_a_common_word_is_part_of_a_name_only_with_its_capital(prose, named):
    assert mentions(prose, ["Graceful", "Old Wick", "owes Edwin"]).named == named

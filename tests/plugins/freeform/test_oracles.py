"""Oracle tables, from the files that solo players keep."""

import json

import pytest

from tests.cli.runner import Cli
from tests.files.saving import SAMPLES, xlsx
from tests.record.playing import refused
from turntale import Document
from turntale.testing import Playtest


def rollable(id_, name, *rows, **more):
    spans = [{"min": low, "max": high, "text": text, **extra} for low, high, text, extra in rows]
    return {"_id": id_, "name": name, "dice": "1d100", "rows": spans, **more}


def calling(**roll):
    return {"oracle_rolls": [{"oracle": None, "auto": True, "duplicates": "keep"} | roll]}


TOLL = rollable(
    "t/toll",
    "Pay the Toll",
    (1, 40, "You lose [your way](id:t/moves/way).", {}),
    (41, 80, "__Wolves__", {}),
    (81, 90, "Someone comes", calling(oracle="t/who")),
    (91, 100, "Roll twice", calling(number_of_rolls=2, duplicates="reroll")),
    (None, None, "Never rolled", {}),
)
LIKELY = {
    "name": "Likely",
    "match": {"text": "A twist!"},
    "rows": [
        {"roll": {"min": 1, "max": 25}, "text": "No"},
        {"roll": {"min": 26, "max": 100}, "text": "Yes"},
    ],
}
DATASWORN = {
    "title": "Tollsworn",
    "authors": [{"name": "A. Nobody"}],
    "oracles": {
        "road": {
            "name": "Road",
            "contents": {
                "toll": TOLL,
                "who": rollable("t/who", "Traveller", (1, 100, "A tinker \ufdd02.1\ufdd1", {})),
                "gap": rollable("t/gap", "Broken", (1, 10, "Half", {})),
            },
            "collections": {"ask": {"name": "Ask", "contents": {"likely": LIKELY}}},
        }
    },
}


def table(tmp_path, name, data):
    (path := tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return Playtest("freeform", 1, dice="manual", files={"tables": path})


def consulted(play, name, *rolls):
    play.act("Ana", "oracle", name)
    for face in rolls:
        play.roll(face)
    assert [each.key for each in play.prompts] == ["take_turns"]
    return list(play.session.passages())[-1].text


@pytest.mark.parametrize(
    ("name", "rolls", "told"),
    [
        ("toll", [1], "Pay the Toll: You lose your way."),
        ("PAY", [85, 1], "Pay the Toll: Someone comes. A tinker 2.1."),
        ("toll", [95, 50, 60, 2], "Pay the Toll: Roll twice. Wolves. You lose your way."),
        ("like", [26], "Ask: Likely: Yes."),
        ("likely", [22], "Ask: Likely: No. A twist!"),
    ],
)
def test_a_datasworn_table_is_found_by_part_of_its_name(tmp_path, name, rolls, told):
    assert consulted(table(tmp_path, "t.json", json.dumps(DATASWORN)), name, *rolls) == told


def test_further_rolls_come_to_an_end(tmp_path):
    play = table(tmp_path, "t.json", json.dumps(DATASWORN))
    assert consulted(play, "toll", *[100] * 20).count("Roll twice") == 20


@pytest.mark.slow
def test_a_broken_table_is_reported_and_the_authors_are_credited(tmp_path):
    play = table(tmp_path, "t.json", json.dumps(DATASWORN))
    play.act("Ana", "end")
    assert "Tollsworn, by A. Nobody" in "".join(play.session.story())
    report = Cli(tmp_path / "db").ok("plugin", "check", tmp_path / "t.json", "--games=1")
    note, *summary = report["notes"]
    assert "“Ask: Likely” has 2 entries, on a 1d100." in summary
    assert "“Broken” is ignored" in note
    assert "no range has 11" in note


@pytest.mark.parametrize(
    ("name", "data", "saying"),
    [
        ("t.json", '{"oracles": {,}}', "Line 1, column 14"),
        ("t.json", '{"name": "x"}', "not Datasworn"),
        ("t.md", "", "no tables"),
        ("t.csv", "Roll,Result\n1-3,a\n4-S,b\n6,c\n", "Row 3"),
        ("t.csv", "Roll,Result\n1-3,a\n4-5,b\n6-OO,c\n", "Row 4"),
        ("t.csv", "Roll,Result\n", "a header, with no entries"),
    ],
)
def test_a_file_without_sound_tables_says_why(tmp_path, name, data, saying):
    with refused("bad_file", saying):
        table(tmp_path, name, data)


def test_the_table_comes_with_oracles_and_a_question_enters_the_story():
    play = Playtest("freeform", 1, dice="manual")
    play.act("Ana", "oracle", {"table": "yes", "question": "Is the bridge out?"})
    play.roll(5)
    assert "**Ana:** Is the bridge out?\n\n*Yes or no: Yes.*" in "".join(play.session.story())


def test_a_name_that_fits_several_tables_lists_them(tmp_path):
    play = table(tmp_path, "t.md", "# Elf names\n- Ira\n# Town names\n- Wick\n")
    with refused("ambiguous", "Elf names, Town names"):
        play.act("Ana", "oracle", "names")


WEATHER = {"Weather": ["Rain", "Sun"]}


@pytest.mark.parametrize(
    ("source", "tables"),
    [
        ("d6,Weather\n1-4,Rain\n5-6,Sun\nTotal,2", WEATHER),
        ("Weather\n\nRoll;Result;Odds\n4-Jan;Rain;most\n5-6;Sun;few", WEATHER),
        ("Weather,Roll,Notes\nRain,1-4,wet\nSun,5-6,dry", WEATHER),
        ("Weather:\nRain\nSun", WEATHER),
        ("Rain\nSun", {"mine": ["Rain", "Sun"]}),
        ("Places\n\nMill\nFord\nInn", {"Places": ["Mill", "Ford", "Inn"]}),
        ("Weather,Names\nRain,Ilse\nSun,Bram\n,Odo", WEATHER | {"Names": ["Ilse", "Bram", "Odo"]}),
        ("d2,Weather,d4,Luck\n1,Rain,1-3,Bad\n2,Sun,4,Good", WEATHER | {"Luck": ["Bad", "Good"]}),
        ("Weather\n1-4,Rain\n5-6,Sun\n\nLuck\n1,Bad\n2,Good", WEATHER | {"Luck": ["Bad", "Good"]}),
        ("Weather,,Names\nRain,,Ilse\nSun,,Bram", WEATHER | {"Names": ["Ilse", "Bram"]}),
        ("Weather:\nRain\nSun\n\nNames:\nIlse\nBram", WEATHER | {"Names": ["Ilse", "Bram"]}),
        ("From,To,Weather\n1,4,Rain\n5,6,Sun", WEATHER),
        ("2d6,Weather\n6-,Rain\n7 or more,Sun", WEATHER),
        ("d10,Weather\n1-9,Rain\n0,Sun", WEATHER),
        ("1,a,3,c\n2,b,4,d", {"mine": [*"abcd"]}),
        (",1,2\n1,a,b\n2,c,d", {"mine": [*"abcd"]}),
        (
            "Card,Omen\n2,a\n3,b\n4,c\nQueen,d\nKing,e",
            {"Omen": ["2: a", "3: b", "4: c", "Queen: d", "King: e"]},
        ),
        (
            ",Likely,Even\nYes,1-75,1-50\nNo,76-00,51-00",
            {"Likely": ["Yes", "No"], "Even": ["Yes", "No"]},
        ),
        (
            "d2,Deed,Aim\n1,Mend,A net\n2,Burn,A map",
            {
                "Deed and Aim": ["Mend / A net", "Burn / A map"],
                "Deed": ["Mend", "Burn"],
                "Aim": ["A net", "A map"],
            },
        ),
    ],
)
def test_tables_are_found_however_a_sheet_lays_them_out(source, tables):
    found = Document("mine.csv", source.encode()).tables()
    assert {name: each.entries for name, each in found.items()} == tables


@pytest.mark.parametrize(
    ("source", "tables"),
    [
        ("# Mood (2d2)\n2. a\n3. b\n4. c", {"Mood (2d2)": ("2d2", [*"abc"])}),
        ("# Foe (d4+d8)\n- 2-5 a\n- 6-12 b", {"Foe (d4+d8)": ("d4+d8", [*"ab"])}),
        ("# Foe\n- 2-5 rats\n- 1-3 men", {"Foe": ("d2", ["2-5 rats", "1-3 men"])}),
        ("# Foe\n- Men\n  - drunk\n- <name>", {"Foe": ("d2", ["Men\n\ndrunk", "<name>"])}),
        ("---\ntags:\n  - solo\n---\n|Foe|\n|-|\n|a|\n|b|", {"Foe": ("d2", [*"ab"])}),
        ("# All\n**Foe**\n- a\n\nLoot:\n- b", {"Foe": ("d1", ["a"]), "Loot": ("d1", ["b"])}),
        ("# Foe\n1-3 a\n4 b\n# Loot\n- c", {"Foe": ("d4", [*"ab"]), "Loot": ("d1", ["c"])}),
        (
            "# Wood\n## Foe\n- a\n# Sand\n## Foe\n- b",
            {"Wood: Foe": ("d1", ["a"]), "Sand: Foe": ("d1", ["b"])},
        ),
    ],
)
def test_tables_are_found_however_notes_set_them_down(source, tables):
    found = Document("mine.md", source.encode()).tables()
    assert {name: (each.dice, each.entries) for name, each in found.items()} == tables


def test_a_workbook_has_a_table_on_each_sheet(tmp_path):
    play = table(tmp_path, "mine.xlsx", xlsx([["1-4", "Rain"], ["5-6", "Sun"]]))
    assert consulted(play, 1, 5).endswith(": Sun.")


def sample(name):
    return Playtest("freeform", 1, dice="manual", files={"tables": SAMPLES / name})


@pytest.mark.parametrize(
    ("file", "name", "rolls", "told"),
    [
        ("template.json", "inn name", [1, 1, 1], "Inn name: The Red Hare."),
        ("move-tables.json", "Pay the Toll", [1], "Pay the Toll: You lose a boot."),
        ("nested-names.json", "ice", [1], "Ice: Towns: Near: Snow fort."),
        ("nested-names.json", "near worlds sand", [1], "Sand: Towns: Near: Oasis."),
        ("weights.csv", "find", [9], "Find: Rags."),
        ("weights.csv", "find", [10], "Find: A crown."),
    ],
)
def test_a_sample_is_rolled_on_as_its_author_meant(file, name, rolls, told):
    assert consulted(sample(file), name, *rolls) == told


def package(*tables):
    return json.dumps({"oracles": {"a": {"name": "All", "contents": dict(enumerate(tables))}}})


@pytest.mark.parametrize(
    ("extra", "rolls", "told"),
    [
        (calling(oracle="b", auto=False), [], "A cave."),
        (calling(oracle="b", dice="1d4"), [4, 1], "A cave. Deep. Grotto."),
        ({"template": {"text": "Old {{text>b}}"}} | calling(oracle="b"), [1, 1], "Old Grotto."),
        ({"template": {"text": "Old {{text:elsewhere}}"}}, [], "A cave."),
        ({"template": {"text": "Old {{text:moved/c}}"}}, [1], "Old Grotto."),
    ],
    ids=["not automatic", "own dice", "template", "missing table", "moved table"],
)
def test_further_rolls_follow_the_schema(tmp_path, extra, rolls, told):
    source = package(
        rollable("a", "Place", (1, 100, "A cave {{table:b}}", extra)),
        rollable("b", "Depth", (1, 100, "Deep", calling(oracle="c"))),
        rollable("c", "Kind", (1, 100, "Grotto", {})),
        rollable("d", "Malformed", ("one", 100, "Spoils no other", {})),
    )
    assert consulted(table(tmp_path, "t.json", source), "place", 1, *rolls) == f"Place: {told}"


def test_the_closest_names_are_listed_first(tmp_path):
    names = ["Old Settlements Ruins", "Lost Settlement by the Sea", "Small Settlement"]
    source = package(*(rollable(name, name, (1, 100, "x", {})) for name in names))
    with refused("ambiguous", ", ".join(reversed(names))):
        table(tmp_path, "t.json", source).act("Ana", "oracle", "settlement")

"""Random tables, from files that are easily misread, and from random ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files.saving import SAMPLES, ods, separated, xlsx
from tests.record.playing import refused
from turntale import Document, RandomTable


def read(name, source=None):
    data = (SAMPLES / name).read_bytes() if source is None else source.encode()
    file = Document(name, data)
    return {name: (each.dice, each.entries) for name, each in file.tables().items()}, file.notes


MOODS = ["Ruin", "Grim", "Sour", "Cool", "Flat", "Warm", "Glad", "Merry", "Bliss"]
RIGHT = {
    "block-ids.md": {"Weather": ("d2", ["Fog", "Hail"]), "Beast": ("d2", ["Wolf", "Boar"])},
    "two-tables.md": {"Birds": ("d2", ["Wren", "Rook"]), "Fish": ("d2", ["Pike", "Eel"])},
    "two-wide-tables.md": {
        "Bird and Call": ("d2", ["Wren / Trill", "Rook / Caw"]),
        "Fish and Haunt": ("d2", ["Pike / Reeds", "Eel / Mud"]),
    },
    "fate.md": {"Mood": ("4dF", MOODS)},
    "modifier.md": {"Depth": ("d6+2", ["Shallow", "Deep"])},
    "br.md": {"Finds": ("d2", ["A key\nRusted shut", "A gold tin cup"])},
    "wikilinks.md": {"Places": ("d2", ["Old Mill", "The weir"])},
    "formats.xlsx": {"Toll": ("d4", ["10%", "100%", "$2.50", "18:30"])},
    "weights.csv": {"Find": ("d10", ["Rags", "A crown"])},
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_sample_gives_its_tables_and_no_warning(name):
    assert read(name) == (RIGHT[name], [])


def test_one_bad_table_is_left_out_with_its_cause():
    assert read("one-bad-table.md") == (
        {"Birds": ("d2", ["Wren", "Rook"])},
        ["The table “Fish” is left out. Line 13: On a d6, the range 3-6 should begin at 4."],
    )


def test_a_first_row_is_an_entry_whatever_it_looks_like():
    assert read("first-row.csv") == (
        {"first-row": ("d4", ["Wolves", "A storm", "A thief", "A flood"])},
        ["Row 1: 'Wolves' is taken for an entry. If it is a title, end it with a colon."],
    )


AB = ("d2", ["a", "b"])


@pytest.mark.parametrize(
    ("source", "tables"),
    [
        ("# All\n> [!tip]- Foes\n> - a\n> - b\n\n> |Loot|\n> |-|\n> |a|\n> |b|", ["Foes", "All"]),
        ("# All\n> [!note] Foes\n> - a\n> - b", ["Foes"]),
        ("# Foes\n- a ^x1\n- b %%not c%%\n%%\n- c\n%%\n<!--\n- d\n-->\n^foes", ["Foes"]),
        ("---\ntitle: x\ntags:\n- solo\n---\n- ==a==\n- [[notes/b#^1]] ![[b.png]]", ["mine"]),
        ("|d2|Result|\n|-|-|\n|1|a|\n|2|b|\n\n^foes\n\n- a\n- b\n^loot", ["foes", "loot"]),
        ("# Foes\n- a\n- b\n\nAt night there are others.\n\n- a\n- b", ["Foes", "Foes 2"]),
        ("# Foes\n- a\n\n  |d2|Loot|\n  |-|-|\n  |1|a|\n  |2|b|\n- b", ["Foes", "Loot"]),
        ("# Foes\n```\n- c\n```\n    |`dice: d2`|Foe|\n    |-|-|\n    |1|a|\n    |2|b|", ["Foes"]),
        ("# A\n## B\n### C\n- a\n- b\n# D\n## B\n### C\n- a\n- b", ["A: B: C", "D: B: C"]),
    ],
)
def test_each_list_or_table_of_a_note_is_one_table_wherever_it_stands(source, tables):
    assert read("mine.md", source) == (dict.fromkeys(tables, AB), [])


def test_markdown_columns_of_unequal_length_are_lists_of_their_own():
    tables, _ = read("mine.md", "|Foes|Loot|\n|-|-|\n|a|c|\n|b||")
    assert tables == {"Foes": AB, "Loot": ("d1", ["c"])}


@pytest.mark.parametrize(
    ("name", "source", "dice", "entries"),
    [
        (
            "t.csv",
            "2d6-7,Luck\n-5--2,a\n\u22121 to +1,b\n2+,c",
            "2d6-7",
            {-2: "a", -1: "b", 5: "c"},
        ),
        ("t.csv", "d6 - 1,Luck\n0,a\n1-5,b", "d6-1", {0: "a", 1: "b"}),
        ("t.csv", "Luck,Roll 3d6kh2\na,2-6\nb,7-12", "3d6kh2", {6: "a", 7: "b"}),
        ("t.csv", "Roll,Luck\n-2-0,a\n1-2,b", "2dF", {0: "a", 1: "b"}),
        ("t.csv", "Chance,Luck\n12.5%,a\n87.5%,b\n100%,Total", "d200", {25: "a", 26: "b"}),
        ("t.csv", "#;Luck;Weight\n1;a;0,5\n2;b;0\n3;c;1", "d3", {1: "a", 2: "c"}),
        ("t.csv", "Luck,Weight\na,65\nb,1", "d132", {130: "a", 131: "b"}),
        ("t.md", "# Luck (d6)\n1. a\n2-5. b\n6. c", "d6", {1: "a", 5: "b", 6: "c"}),
        ("t.md", "# Luck (2d2+1)\n3. a\n4. b\n5. c", "2d2+1", {3: "a", 5: "c"}),
        ("t.md", "- +1 Sword\n- +2 Shield", "d2", {1: "+1 Sword"}),
    ],
)
def test_a_table_knows_the_dice_that_can_be_rolled(name, source, dice, entries):
    (table,) = Document(name, source.encode()).tables().values()
    assert (table.dice, {total: table.entry(total) for total in entries}) == (dice, entries)


def test_sixty_six_entries_are_equally_likely():
    table = RandomTable(range(66))
    assert [table.entry(n) for n in range(1, 133)] == sorted([*range(66)] * 2)


@pytest.mark.parametrize(
    ("source", "saying"),
    [
        ("Weather\nRain\nSun\n\nNames\nIlse\nBram", "Row 5: It follows an empty row"),
        ("Rags,9\nA crown,1", "Row 1: Put a header above this row"),
        ("Find;Weight\nRags;1.200\nA crown;1", "Row 2, column B: '1.200' is no plain weight"),
        ("d4,Find\nl,a\n2,b\n3,c\n4,d", "Row 2: 'l' is not a number"),
        ("Roll,Find\n-3-0,a\n1-2,b", "Row 2: With such a range, name the dice"),
        ("d2,Find\n1,#REF!\n2,b", "Row 2: “#REF!” is what a broken formula leaves"),
    ],
)
def test_a_table_that_could_be_misread_is_refused_with_the_cause(source, saying):
    with refused("bad_file", saying):
        read("t.csv", source)


@pytest.mark.parametrize(
    ("name", "source", "note"),
    [
        ("t.csv", "Mine\n\nd2,Foe\n1,a\n2,b", "Row 1: 'Mine' is above the table"),
        ("t.csv", "d2,Foe\n1,a\n2,b\nOr,c", "Row 4: 'Or / c' has no range"),
        ("t.csv", "Foe,Notes\na,x\nb,y", "Row 1: The column that begins 'Notes' is left out"),
        ("t.md", "|d2|Foe|\n|-|-|\n|1|a|c|\n|2|b|", "Line 3: 'c' is past the last column"),
        ("t.md", "# Loot\nRags\nBones\n# Foe\n- a\n- b", "Line 2: 'Rags' begins lines that are no"),
        (
            "t.md",
            "<table><tr><td>c</table>\n\n# Foe\n- a\n- b",
            "Line 1: A table or a list in HTML",
        ),
    ],
)
def test_whatever_is_left_out_has_a_note(name, source, note):
    tables, (only,) = read(name, source)
    assert (tables, only[: len(note)]) == ({"Foe": AB}, note)


WORDS = ["Wolves", "rain", "the Café", "Who’s there?", "雨", "ROOKS", "7", "-2", "1-3", "d6", "50%"]
WORDS += ["a,b", "so, then", "x;y", "a|b", '"Run"', "'tis", "<object>", "[Name]", "May", "Weight"]
entries = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(
    lambda words: "A " + " ".join(words)
)
DICE = {"d6": (1, 6), "d100": (1, 100), "2d6": (2, 12), "4dF": (-4, 4), "d8-3": (-2, 5)}


@st.composite
def tables(draw):
    """Return the dice, the rows below the header, and the entry for each total."""
    if (dice := draw(st.sampled_from([*DICE, "Weight"]))) == "Weight":
        rows = draw(st.lists(st.tuples(st.integers(1, 9), entries), min_size=1, max_size=6))
        by_total = dict(enumerate((entry for n, entry in rows for _ in range(n)), 1))
        return dice, [list(row) for row in rows], by_total
    low, high = DICE[dice]
    ends = sorted(draw(st.sets(st.integers(low, high), max_size=6)) | {high})
    dash, rows, by_total = draw(st.sampled_from(["-", "–", " to "])), [], {}
    for start, end in zip([low, *(end + 1 for end in ends)], ends, strict=False):
        rows.append([start if start == end else f"{start}{dash}{end}", entry := draw(entries)])
        by_total |= dict.fromkeys(range(start, end + 1), entry)
    return dice, rows, by_total


def markdown(rows):
    header, *body = ["| " + " | ".join(str(c).replace("|", "\\|") for c in r) + " |" for r in rows]
    return "\n".join([header, "|---|---|", *body, "^id", ""]).encode()


@settings(derandomize=True, database=None, max_examples=80, deadline=None)
@given(
    st.lists(tables(), min_size=1, max_size=3),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_random_tables_are_read_back_as_they_were_written(written, delimiter, encoding):
    names = [f"Omen {letter}" for letter in "ABC"[: len(written)]]
    blocks = [[[dice, name], *rows] for name, (dice, rows, _) in zip(names, written, strict=True)]
    height = max(map(len, blocks))
    padded = (block + [["", ""]] * (height - len(block)) for block in blocks)
    sheet = [[c for pair in row for c in (*pair, "")] for row in zip(*padded, strict=True)]
    files = {
        "t.csv": separated(sheet, delimiter, encoding),
        "t.xlsx": xlsx(sheet),
        "t.ods": ods(sheet),
        "t.md": b"\n".join(map(markdown, blocks)),
    }
    for name, data in files.items():
        found = (file := Document(name, data)).tables()
        assert file.notes == []
        assert len(found) == len(written)
        for table, (dice, rows, by_total) in zip(found.values(), written, strict=True):
            assert table.dice == (dice if dice in DICE else f"d{len(by_total)}")
            assert table.entries == [entry for _, entry in rows]
            assert {total: table.entry(total) for total in by_total} == by_total
        assert name == "t.ods" or list(found) == names  # A lone table there has its sheet's name.

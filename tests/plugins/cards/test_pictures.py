"""A deck with pictures, from a spreadsheet and a folder or a ZIP."""

from zipfile import ZipFile

import pytest

from tests.cli.runner import Cli
from tests.pictures import opened, picture
from tests.record.playing import PASSED, refused, results
from turntale.sessions import Store

SHEET = (
    "text,picture,picture shows,private\nWho lives here?,{name},A mill with no sails,{private}\n"
)


def sheet(folder, name="Café.jpg", private=""):
    (folder / "deck.csv").write_text(SHEET.format(name=name, private=private), "utf-8")
    return folder / "deck.csv"


def put(folder, where):
    """Save a picture at a path, a part of which may be a ZIP."""
    zipped, _, inner = where.partition(".zip/")
    if inner:
        with ZipFile(folder / f"{zipped}.zip", "a") as file:
            file.writestr(inner, picture(size=(2000, 1000)))
            file.writestr(f"__MACOSX/._{inner}", b"clutter")
    else:
        (folder / where).parent.mkdir(exist_ok=True)
        (folder / where).write_bytes(picture(size=(2000, 1000)))


@pytest.fixture
def store():
    with Store(":memory:") as store:
        yield store


@pytest.mark.parametrize(
    ("where", "name"),
    [
        ("Café.jpg", "Café.jpg"),
        ("pictures/CAFE\u0301.JPG", " café.jpg"),
        ("Deck/café.jpg", "café"),
        ("art/café.jpg", "art\\café.jpg"),
        ("St. George.jfif", "St. George"),
        ("v1.2/wolf.jpg", "v1.2/wolf.jpg"),
        ("deck.zip/café.jpg", "café.jpg"),
        ("Pictures.zip/art/café.png", "C:\\Users\\me\\café.png"),
    ],
)
def test_a_picture_is_found_beside_the_sheet_and_goes_with_the_session(
    tmp_path, store, where, name
):
    put(tmp_path, where)
    session = store.new("cards", ["Ana"], files={"game": sheet(tmp_path, name)})
    shown = session.status("Ana").prompts[0].picture
    assert shown.description == "A mill with no sails"
    session.answer("Ana", "Nobody now.")
    with Store(":memory:") as elsewhere:
        copy = elsewhere.import_archive(session.export())
        assert opened(copy.picture(shown.id, at=2)).size == (1000, 500)
        assert 'alt="A mill with no sails"' in "".join(copy.story(format="html"))
        assert results(copy) == PASSED


def test_a_private_cards_picture_is_its_holders_alone(tmp_path, store):
    put(tmp_path, "café.jpg")
    session = store.new("cards", ["Ana", "Bo"], files={"game": sheet(tmp_path, private="yes")})
    assert session.picture("café.jpg", "Ana")
    with refused("unknown_picture"):
        session.picture("café.jpg", "Bo", at=1)


def test_an_invitation_keeps_them_until_it_starts(tmp_path, store):
    put(tmp_path, "café.jpg")
    invitation = store.new_invitation("cards", files={"game": sheet(tmp_path)})
    (tmp_path / "café.jpg").unlink()
    invitation.join("Ana")
    assert invitation.start().picture("café.jpg")


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("http://127.0.0.1:9/mill.jpg", "is a web address, which is never fetched"),
        ("gone.jpg", "“gone.jpg” is left out"),
        ("../outside.jpg", "is left out"),
        ("twin.1", "“twin.1” is left out"),
        ("red/mill.jpg", "“red/mill.jpg” is left out"),
        ("text.png", "not a whole PNG"),
        ("twin", "It could be twin.jpg or twin.png"),
    ],
)
def test_the_designer_is_told_of_a_picture_that_is_left_out(tmp_path, name, note):
    for where in "outside.jpg", "game/twin.jpg", "game/twin.png", "game/mill.jpg", "game/red/a.jpg":
        put(tmp_path, where)
    (tmp_path / "game/text.png").write_text("Not a picture.")
    cli, deck = Cli(tmp_path / "t.db"), sheet(tmp_path / "game", name)
    started = cli("new", "cards", "--player", "Ana", "--file", f"game={deck}")
    assert (started.status, note in started.err) == (0, True)
    assert note in cli("plugin", "check", deck).out


def test_a_zip_that_is_unpacked_or_damaged_is_not_in_the_way(tmp_path, store):
    for where in "pictures/café.jpg", "pictures.zip/pictures/café.jpg":
        put(tmp_path, where)
    (tmp_path / "deck.zip").write_text("Half a download")
    assert store.new("cards", ["Ana"], files={"game": sheet(tmp_path)}).picture("café.jpg")


def test_pictures_can_be_given_from_elsewhere(tmp_path, store):
    put(tmp_path, "other.zip/café.jpg")
    files = {"game": sheet(tmp_path), "pictures": tmp_path / "other.zip"}
    assert store.new("cards", ["Ana"], files=files).picture("café.jpg")
    with refused("bad_file", "neither a folder nor a ZIP"):
        store.new("cards", ["Ana"], files=files | {"pictures": files["game"]})

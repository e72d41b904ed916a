"""Pictures: what is taken, who gets them, and how they are kept and destroyed."""

import json
import re
import sqlite3
import struct
import zlib
from base64 import b64encode
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

import turntale as tt
from tests.cli.runner import Cli
from tests.cli.test_books import check_epub
from tests.pictures import RIVER, opened, picture
from tests.record.playing import PASSED, refused, results
from tests.rules.tiny import table_for, tiny
from turntale.sessions import Store, requests
from turntale.testing import Playtest, check


@pytest.fixture
def session():
    return Playtest("freeform", 3).session


def shown(session, data, text="The mill at dusk.", **how):
    return f"w{session.say('Ana', text, picture=data, **how)}.1"


def pictures_of(passages):
    return [each.picture for each in passages if each.picture]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF"])
def test_each_format_is_taken_and_scaled_down(session, format):
    id_ = shown(session, picture(size=(3200, 800), format=format))
    kept = session.picture(id_)
    assert opened(kept).size == (1600, 400)
    assert len(kept) <= 700_000
    assert pictures_of(session.passages()) == [tt.Picture(id_, "The mill at dusk.")]


def test_a_photograph_is_turned_upright_and_loses_where_it_was_taken(session):
    image, exif = Image.new("RGB", (80, 40), "white"), Image.Exif()
    image.paste("black", (0, 0, 40, 40))
    exif[0x0112], exif[0x010E] = 6, "At 14 Quay Street"
    image.save(data := BytesIO(), "JPEG", exif=exif, comment="At 14 Quay Street")
    kept = session.picture(shown(session, data.getvalue()))
    upright = opened(kept).convert("L")
    assert upright.size == (40, 80)
    assert upright.getpixel((20, 10)) < 30 < 220 < upright.getpixel((20, 70))
    assert b"Quay" not in kept


@pytest.mark.parametrize(
    ("mode", "colour", "pixel"),
    [("RGBA", (9, 9, 9, 0), (9, 9, 9, 0)), ("I;16", 32768, (128, 128, 128)), ("1", 1, (255,) * 3)],
)
def test_a_drawing_keeps_its_colours_and_its_transparency(session, mode, colour, pixel):
    Image.new(mode, (8, 8), colour).save(data := BytesIO(), "PNG")
    assert opened(session.picture(shown(session, data.getvalue()))).getpixel((0, 0)) == pixel


@pytest.mark.slow
def test_a_phones_fifty_megapixels_pass(session):
    assert opened(session.picture(shown(session, picture(size=(8160, 6144))))).width == 1600


def claiming(side):
    """A small PNG whose header promises a huge one."""
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return (
        picture(format="PNG")[:12]
        + header
        + struct.pack(">I", zlib.crc32(header))
        + picture(format="PNG")[33:]
    )


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "bad_file"),
        (b"<svg onload='alert(1)'/>", "bad_file"),
        (picture()[:700], "bad_file"),
        (picture(format="TIFF"), "bad_file"),
        (claiming(9000), "too_long"),
        (claiming(60_000), "too_long"),
        (picture() + bytes(40 << 20), "too_long"),
    ],
    ids=range(7),
)
def test_what_is_no_picture_or_too_large_is_refused(session, data, code):
    with refused(code):
        shown(session, data)
    assert session.move == 1


def test_a_whispered_picture_is_for_its_listeners_alone(session):
    id_ = shown(session, picture(), to=["Bo"])
    assert session.picture(id_, "Bo") == session.picture(id_, owner=True)
    for viewer in "Cy", None:
        assert pictures_of(session.passages(viewer)) == []
        with refused("unknown_picture"):
            session.picture(id_, viewer, at=session.move)


def test_an_undo_takes_a_picture_out_of_the_story_and_an_amendment_does_not(session):
    id_ = shown(session, picture())
    session.amend("Bo", id_, "The mill at dawn.")
    assert 'alt="The mill at dawn."' in "".join(session.story(format="html"))
    session.undo("Ana")
    assert "<img" not in "".join(session.story(format="html"))


def test_a_retry_makes_one_move_and_another_picture_is_no_retry(session):
    assert shown(session, picture(), request="r") == shown(session, picture(), request="r")
    with refused("request_reused"):
        shown(session, picture(1), request="r")


def test_a_portrait_is_on_its_characters_sheet_until_it_is_undone_or_struck(session):
    def portraits():
        return [str(each.picture) for each in session.status().view if each.picture]

    session.act("Ana", "character", "Vex")
    session.make(requests.Portrait(as_="Vex", text="A scar.", picture=picture()))
    second = session.make(requests.Portrait(as_="Ana", text="A hood.", picture=picture(1)))
    assert portraits() == ["A hood."]
    assert session.diff().changes[0].path == ["Vex", "Picture"]
    session.undo("Ana")
    assert portraits() == ["A scar."]
    session.strike(f"w{second - 1}.1")
    assert portraits() == []
    with refused("wrong_seat"):
        session.make(requests.Portrait(as_="Bo", text="A pig.", picture=picture(), of="Vex"))


def test_a_struck_picture_is_in_no_copy_and_no_file_of_the_store(tmp_path):
    with Store(tmp_path / "t.db") as store:
        session = store.new("freeform", ["Ana", "Bo"], name="it")
        id_, other = shown(session, picture(1, (400, 300))), shown(session, picture(2))
        sketch = f"w{session.act('Bo', 'sketch', RIVER)}.1"
        fork, backup = store.fork("it", "twin"), list(store.backup())
        data = b64encode(fork.picture(id_))[900:960]
        traces = data, b64encode(b'[["blue",[0,417,483,529'[:21]), b"The ford"

        def left():
            stored = b"".join(each.read_bytes() for each in tmp_path.iterdir())
            copies = [*fork.export(), *fork.story(format="html"), *store.backup()]
            return [each for each in traces if each in stored + "".join(copies).encode()]

        assert left() == list(traces)
        for each in id_, sketch:
            session.strike(each)
        assert left() == []
        store.restore(backup, replace=True)
        fork = store.open("twin")
        assert left() == []
        assert results(fork) == PASSED
        assert fork.picture(other)
        with refused("unknown_picture"):
            fork.picture(id_, owner=True)


def test_pictures_travel_in_an_archive_and_the_chain_covers_them(tmp_path, session):
    id_ = shown(session, picture())
    header, first, line = session.export()
    with Store(tmp_path / "t.db") as store:
        for pictures in {}, {id_: b64encode(picture(1)).decode()}:
            edited = json.dumps(json.loads(line) | {"pictures": pictures})
            with refused("bad_archive", "Line 3: the picture"):
                store.import_archive([header, first, edited])
        copy = store.import_archive([header, first, line])
        assert copy.picture(id_) == session.picture(id_)
        with closing(sqlite3.connect(tmp_path / "t.db")) as db, db:
            db.execute("UPDATE turntale_pictures SET content = 'AAAA'")
        assert "picture of w2.1 does not match" in copy.verify().chain.message


def test_opening_and_drawing_a_table_read_no_picture(tmp_path):
    with Store(tmp_path / "t.db") as store:
        session = store.new("freeform", ["Ana"], name="it")
        shown(session, picture())
        session.act("Ana", "sketch", RIVER)
    with closing(sqlite3.connect(tmp_path / "t.db")) as db, db:
        db.execute("ALTER TABLE turntale_pictures RENAME TO out_of_reach")
    with Store(tmp_path / "t.db") as store:
        session = store.open("it")
        assert session.status("Ana").view[0].sketches
        assert len(pictures_of(session.passages("Ana"))) == 2
        assert len(list(session.log())) == 3


def test_the_commands_show_one_and_write_markdown_with_its_files_beside_it(tmp_path):
    cli, file = Cli(tmp_path / "t.db"), tmp_path / "my mill.png"
    file.write_bytes(picture(format="PNG"))
    cli.ok("new", "freeform", "--player", "Ana", "--name", "it")
    assert "shows a picture" in cli("say", "it", "A [mill]", "--as", "Ana", "--picture", file).out
    cli.ok("act", "it", "backdrop", "An old chart.", "--as", "Ana", "--picture", file)
    typed = f"/picture '{file}'\nThe mill again.\n/sketch c4 The weir\n/backdrop\n{file} A chart.\n"
    assert "The weir on c4" in cli("play", "it", stdin=typed).out
    assert "Cannot read" in cli("say", "it", "Gone", "--as", "Ana", "--picture", "gone.png").err

    def written():
        cli.ok("story", "it", "-o", tmp_path / "a tale.md")
        links = re.findall(r"\]\(a%20tale-pictures/(.*?)\)", (tmp_path / "a tale.md").read_text())
        assert {*links} == {each.name for each in (tmp_path / "a tale-pictures").iterdir()}
        return len({*links})

    assert written() == 5
    cli.ok("strike", "it", "w2.1", "--yes")
    assert written() == 4
    assert "![" not in cli("story", "it").out


@pytest.mark.slow
def test_an_e_book_with_pictures_and_a_map_passes_epubcheck(session, tmp_path):
    shown(session, picture(), '<b>"A" & B</b>')
    session.make(requests.Portrait(as_="Bo", text="A hood.", picture=picture(1, format="GIF")))
    session.act("Bo", "backdrop", {"text": "A chart.", "picture": picture(2)})
    session.act("Cy", "sketch", RIVER | {"pins": [{"label": "</text> & \uffff", "at": "a1"}]})
    (tmp_path / "book.epub").write_bytes(session.book().epub())
    check_epub(tmp_path / "book.epub")
    names = ZipFile(tmp_path / "book.epub").namelist()
    assert sorted(each[-3:] for each in names if "picture" in each) == ["jpg", "jpg", "png", "svg"]


# What a game can do


async def keepsakes(table):
    photos = await table.together(["a", "b"], tt.Photo("keepsake", "Show it"), private=True)
    await table.ask("c", tt.Confirm("look", "Look?"))
    table.reveal(photos["a"])


def test_a_private_photo_is_seen_once_it_is_revealed():
    play = table_for(keepsakes)
    play.answer("Ana", "keepsake", {"text": "A ring.", "picture": b64encode(picture()).decode()})
    play.answer("Bo", "keepsake", "A ring too, but I have no camera.")
    with refused("unknown_picture"):
        play.session.picture("w2.1", "Cy")
    play.answer("Cy", "look", True)
    (told,) = (each for each in play.session.passages("Cy") if each.picture)
    assert (told.author, told.text, told.picture.id) == ("Ana", "A ring.", "w2.1")
    assert play.session.picture("w2.1", "Cy")
    assert results(play.session) == PASSED


def test_a_picture_in_a_form_can_be_given_beside_its_fields():
    async def ask(table):
        fields = [tt.Text("name", "Name"), tt.Photo("picture", "Picture")]
        given = await table.ask("a", tt.Form("relic", "A relic", dict, fields))
        table.tell(f"Behold {given['name']}!", picture=given["picture"])

    session = table_for(ask).session
    fields = {"name": "the Bell", "picture": "It is cracked."}
    session.make(requests.Answer(as_="Ana", field=fields, picture=picture()))
    assert pictures_of(session.passages())[-1] == tt.Picture("w2.2", "It is cracked.")


def with_art(folder, name):
    (folder / "Wolf.PNG").write_bytes(picture(format="PNG"))

    async def choose(table):
        option = tt.Option("wolf", "The wolf", picture=tt.Picture(name, "A grey wolf"))
        await table.ask("a", tt.Choice("beast", "Which?", [option]), private=True)
        await table.ask("b", tt.Confirm("on", "Go on"))

    return tiny(choose, pictures=folder)


def test_a_games_picture_is_served_only_to_whoever_was_shown_it(tmp_path):
    play = Playtest(with_art(tmp_path, "wolf.png"))
    assert opened(play.session.picture("wolf.png", "Ana")).size == (64, 48)
    play.answer("Ana", "beast", "wolf")
    assert play.session.picture("wolf.png", "Ana", at=1)
    assert "wolf" not in str(list(play.session.log("Bo")))
    for at in 0, 1, 2, 99:
        with refused("unknown_picture"):
            play.session.picture("wolf.png", "Bo", at=at)


def test_the_check_finds_a_picture_that_the_game_lacks(tmp_path):
    with pytest.raises(AssertionError, match=r"'wolfe\.png' is no file"):
        check(with_art(tmp_path, "wolfe.png"))


def test_a_secret_character_gets_no_portrait_that_would_name_them(session):
    session.act("Ana", "secret_npc", "Mole")
    with refused("invalid_value", "Everyone sees a portrait"):
        session.make(requests.Portrait(as_="Ana", text="A face.", picture=picture(), of="Mole"))


def test_a_picture_with_garbled_metadata_is_taken(session):
    assert session.picture(shown(session, picture(format="PNG", exif=b"Exif\0\0garbled!")))


def test_a_picture_that_a_story_keeps_from_a_reader_is_not_served_to_them(tmp_path):
    async def confide(table):
        table.set(table.state, "notes", [await table.ask("a", tt.Text("name", "?"), private=True)])

    def story(state):
        return [tt.Chapter("One", [tt.Picture("wolf.png", each) for each in state.notes])]

    (tmp_path / "wolf.png").write_bytes(picture())
    play = table_for(confide, story=story, pictures=tmp_path)
    play.answer("Ana", "name", "Fenrir")
    assert play.session.picture("wolf.png", "Ana")
    with refused("unknown_picture"):
        play.session.picture("wolf.png", "Bo")


def test_a_ruling_takes_a_picture_as_an_action_does():
    ruling = tt.Ruling("prove", "Prove it", tt.Photo("proof", "Proof"), lambda *_: None)
    session = table_for(keepsakes, actions=[ruling]).session
    session.make(
        requests.Act(as_="Cy", action="prove", value="A die.", picture=picture(), reason="So.")
    )
    assert session.picture("w2.1")


def test_a_games_own_file_can_still_be_called_pictures(tmp_path):
    file = tt.File("pictures", "Words", tt.Document.text)
    (tmp_path / "words.txt").write_text("Mill")
    play = Playtest(tiny(keepsakes, files=[file]), files={"pictures": tmp_path / "words.txt"})
    assert file.of(play.state) == "Mill"

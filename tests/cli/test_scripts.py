"""`run`, given a plain script; and the encodings that any input may have."""

import codecs
import json

import pytest

from tests.cli.records import played

SCRIPT = """\
# Two neighbours.
Ana:
  The fence leans: café
  tables, 🌙 and שלום.
  .
  # 1 on the list\\
  is the fence.
bo :
  name = Mira
  # She has no motto.
  past =
    She built it,
    badly.
Ana (bid): 4
BO:2
/undo --to 3 force
Bo: /redo
Ana: Y
Bo: /ooc Tea?
Bo: /say
    Wind.
Ana: /act boast -1
Ana: /act correct
  points = 3
  reason = Miscounted
/pause
/resume
/line Spiders
/veil Fire
Ana: /amend w9.1 Coffee?
/strike w10.1 yes
/handover Bo Cy Twombly
Cy Twombly: /restart skip
/show at 4
Ana (Gift): Red-W
cy twombly: 1, nev
Ana: C4 to C6
right: //shrug
Ana: /skip
"""

MOVES = [
    ("answer", "The fence leans: café tables, 🌙 and שלום.\n\n# 1 on the list\nis the fence."),
    ("answer", {"name": "Mira", "past": "She built it, badly.", "motto": None}),
    ("answer", 4),
    ("answer", 2),
    ("undo", None),
    ("redo", None),
    ("answer", True),
    ("talk", "Coffee?"),
    ("say", "[struck]"),
    ("act", -1),
    ("act", {"points": 3, "reason": "Miscounted"}),
    ("pause", None),
    ("resume", None),
    ("line", "Spiders"),
    ("veil", "Fire"),
    ("amend", "Coffee?"),
    ("strike", None),
    ("handover", "Cy Twombly"),
    ("restart", True),
    ("answer", "red_wine"),
    ("answer", ["sorry", "never"]),
    ("answer", "c4 c6"),
    ("answer", "/shrug"),
    ("answer", None),
]

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank-lines": lambda text: ("\n" + text.replace("\n", "\n \n\n")).encode(),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
    "stray-spaces": lambda text: ("\t" + text.replace("\n", "  \n\t")).encode(),
}
saved_in_every_way = pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)


def moves(cli, session):
    return [(move["kind"], move.get("value")) for move in played(cli, session)[1:]]


def run_file(cli, tmp_path, data, *flags):
    file = tmp_path / "script.txt"
    file.write_bytes(data if isinstance(data, bytes) else data.encode())
    return cli("run", "fresh", file, *flags)


def test_a_script_prints_a_transcript_that_keeps_secrets(cli, tmp_path):
    result = run_file(cli, tmp_path, SCRIPT)

    assert (result.status, result.err, moves(cli, "fresh")) == (0, "", MOVES)
    assert "Bo plays Mira." in result.out
    assert "The game is over" in result.out
    assert "shrug" not in result.out


def test_with_json_each_step_of_a_script_gets_a_status(cli):
    replies = cli("run", "fresh", "--json", stdin=SCRIPT).lines

    assert [reply["move"] for reply in replies] == [*range(2, 21), 4, *range(21, 26)]


@saved_in_every_way
def test_a_script_gives_the_same_session_however_it_was_saved(cli, tmp_path, save):
    assert run_file(cli, tmp_path, save(SCRIPT), "--json").status == 0
    assert moves(cli, "fresh") == MOVES


@saved_in_every_way
def test_so_do_json_lines_and_archives(cli, tmp_path, save):
    requests = [{"do": "say", "as": "Bo", "text": text} for text in ("café 🌙", "שלום\u2028!")]
    text = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in requests)
    run_file(cli, tmp_path, save(text))
    archive = cli("export", "fresh").out
    cli.ok("delete", "fresh", "--yes")
    (path := tmp_path / "archive").write_bytes(save(archive))
    cli.ok("import", path)

    assert moves(cli, "fresh") == [("say", each["text"]) for each in requests]
    assert cli("export", "fresh").out == archive


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("Ana: Rain.\nBo: /say Snow".encode("utf-16")[:-1], 2, "cut short"),
        (b"SQLite format 3\0" + bytes(400), 1, "binary"),
    ],
    ids=["cut", "binary"],
)
def test_a_file_that_is_no_text_is_refused_before_any_of_it_is_played(
    cli, tmp_path, data, line, cause
):
    error = run_file(cli, tmp_path, data, "--json").json["error"]

    assert (error["code"], error["line"]) == ("bad_encoding", line)
    assert cause in error["message"]
    assert moves(cli, "fresh") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "line", "expected"),
    [
        ("Bo 4", 3, "Expected 'NAME: answer'"),
        ("  and snow.", 3, "leave the first empty after its colon"),
        ("/dance", 3, "/undo, /redo"),
        ("/say Hello", 3, "Expected 'NAME: /say TEXT'"),
        ("/undo to nine", 3, "Expected '/undo [to MOVE]"),
        ("/redo skip", 3, "Expected '/redo"),
        ("Bo: /act", 3, "Expected '/act ACTION"),
        ("Bo (hero): /undo", 3, "Expected '/undo"),
        ("Bo: /auto now", 3, "Expected '/auto'"),
        ("/strike w2.1", 3, "To confirm"),
        ("Bo:\n  name = Mira\n  past: none", 5, "Expected 'field = value'"),
        ("Bo:\n  name = Mira\n  name = Mara", 5, "twice"),
        ("Bo:\n  name = Mira", 3, "still needs: past"),
        ("Bo:\n" + "  word\n" * 200_000, 3, "1 MiB"),
        ("Ana: Again.", 3, "Waiting for: Bo"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_names_its_line_and_what_was_expected(cli, tmp_path, step, line, expected):
    result = run_file(cli, tmp_path, f"Ana: Rain\n\n{step}\nBo: /auto\n")

    assert (result.status, moves(cli, "fresh")) == (1, [("answer", "Rain")])
    assert result.err.startswith(f"Error: Line {line}: ")
    assert expected in result.err


def test_a_file_with_nothing_to_play_says_so(cli, tmp_path):
    result = run_file(cli, tmp_path, "# Only a comment.\n")

    assert (result.status, result.out, "no requests" in result.err) == (0, "", True)


def test_on_stdin_a_script_goes_on_past_a_refusal_and_fails_at_its_end(cli):
    script = b"Ana:\n  caf\xe9\n  Bo: I am only a line of it.\nAna: /aloud\n"
    result = cli("run", "fresh", stdin=script)

    assert (result.status, moves(cli, "fresh")) == (1, [("answer", "(said aloud)")])
    assert result.err.startswith("Error: Line 2: ")
    assert len(result.err.splitlines()) == 1


def test_the_rulebooks_worked_example_comes_out_as_printed(cli):
    start = "--player", "Ana", "--player", "Bo", "--setup", "salt_road", "--option", "season=yes"
    cli.ok("new", "freeplayer", "--name", "book", *start)
    script = "Bo (challenge):\n goal = Water\n plan = By night\nAna (scope): 10\n"
    for tone, bid, hosts, holder in ("add", 2, 1, "Bo"), ("add", 1, 4, "Ana"), ("rem", 3, 4, "Bo"):
        script += f"Bo (tone): {tone}\nBo (bid): {bid}\nAna (bid): {hosts}\n"
        script += f"{holder} (momentum): /aloud\nAna (recap): /aloud\n"
    replies = cli("run", "book", "--json", stdin=script + "Ana (summary): /aloud").lines
    events = [(event["name"], event["data"]) for reply in replies for event in reply["events"]]

    contests = [(d["total"], d["momentum"]) for name, d in events if name == "contest_resolved"]
    assert contests == [(3, "challenger"), (8, "host"), (15, "challenger")]
    assert ("season_advanced", {"steps": 5}) in events


def test_all_after_a_command_shows_its_reply_to_the_owner(cli):
    cli.ok("new", "freeplayer", "--name=f", "--player=Ana", "--player=Bo")
    replies = cli("run", "f", "--json", stdin="Ana: /say Hush.\n/undo force all\n/redo\n").lines
    assert ["state" in reply for reply in replies] == [False, True, False]


@pytest.mark.parametrize(
    ("said", "encoding"), [("Un café, s’il te plaît.", "cp1252"), ("Дождь идёт.", "cp1251")]
)
def test_a_script_in_an_older_encoding_plays_and_the_guess_is_told(cli, tmp_path, said, encoding):
    result = run_file(cli, tmp_path, f"Bo: /say {said}".encode(encoding))
    assert moves(cli, "fresh") == [("say", said)]
    assert "Its encoding is guessed" in result.err


def test_stdin_is_utf_8_and_nothing_else(cli):
    result = cli("run", "fresh", stdin="Bo: /say Rain.\n".encode("utf-16"))
    assert "UTF-16. Save it as UTF-8." in result.out + result.err
    assert moves(cli, "fresh") == []

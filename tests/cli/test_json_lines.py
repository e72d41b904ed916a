"""`run`, given one JSON object to a line."""

import json

import pytest

from tests.cli.records import last, played

SHOW = '{"do": "Show"}\n'
MIB = 1 << 20


def lines(*requests):
    return "".join(json.dumps(request) + "\n" for request in requests)


def bid(seat, value, **more):
    return {"do": "answer", "as": seat, "value": value, **more}


def test_every_kind_of_request_does_what_its_command_does(cli):
    pairs = [
        ("answer --aloud --as Ana", {"as": "Ana", "aloud": True}),
        (
            "answer --field name=M --field past=P --as Bo",
            {"as": "Bo", "field": ["name=M", "past=P"]},
        ),
        ("answer 4 --prompt bid --as left", {"as": "left", "prompt": "bid", "value": 4}),
        ("answer --auto --as Bo", {"as": "Bo", "auto": True}),
        ("undo --to 3 --force --expect 5", {"to": 3, "force": True, "expect": 5}),
        ("redo --as Bo", {"as": "Bo"}),
        (
            "act correct --field points=1 --reason Oops --as Bo",
            {"as": "Bo", "action": "correct", "field": {"points": 1}, "reason": "Oops"},
        ),
        ("say Tea --ooc --as Bo", {"as": "Bo", "text": "Tea", "ooc": True}),
        ("amend w3.1 Mira --as Bo", {"as": "Bo", "words": "w3.1", "text": "Mira"}),
        ("strike w3.2 --yes", {"words": "w3.2", "yes": True}),
        ("pause", {}),
        ("resume", {}),
        ("handover right Cy", {"seat": "right", "player": "Cy"}),
        ("line Spiders", {"text": "Spiders"}),
        ("veil Fire", {"text": "Fire"}),
        ("restart --skip", {"skip": True}),
        ("show --at 4 --as Cy --all", {"at": 4, "as": "Cy", "all": True}),
    ]
    cli.ok("new", "quarrel", "--player", "Ana", "--player", "Bo", "--seed", 1, "--name", "twin")
    commands = [command.split() for command, _ in pairs]
    singly = [cli.ok(do, "fresh", *rest) for do, *rest in commands]
    together = cli("run", "twin", stdin=lines(*({"do": c.split()[0], **r} for c, r in pairs)))

    assert played(cli, "twin") == played(cli, "fresh")
    blank = {"session": "", "hash": ""}
    assert [reply | blank for reply in together.lines] == [reply | blank for reply in singly]


BAD = [
    ("not json", "malformed", "not valid JSON"),
    ('{"do": "show"', "malformed", "not valid JSON"),
    ('{"do": "say", "as": "Bo", "text": "\\ud800"}', "malformed", "not valid JSON"),
    ("// no comment", "malformed", "not valid JSON"),
    ("[1, 2]", "malformed", '"do"'),
    ('{"do": "dance"}', "malformed", "act, adjourn, amend"),
    ('{"do": ["show"]}', "malformed", "act, adjourn, amend"),
    ('{"do": "undo", "forse": true}', "malformed", "force"),
    ('{"do": "say", "as": "Bo"}', "malformed", "`text`"),
    ('{"do": "undo", "to": "soon"}', "malformed", "$.to"),
    ('{"do": "answer", "as": "Bo", "value": 1, "auto": true}', "malformed", "not both"),
    ('{"do": "answer", "as": "Bo", "value": 1e999}', "malformed", "not valid JSON"),
    ('{"do": "answer", "as": "Bo", "value": true}', "invalid_value", "1 to 5"),
    ('{"do": "strike", "words": "w2.1"}', "not_confirmed", "yes"),
    ('{"do": "answer", "as": "Bo", "value": ' + "[" * 31 + "]" * 31 + "}", "invalid_value", "1 to"),
    ('{"do": "answer", "as": "Bo", "value": ' + "[" * 32 + "]" * 32 + "}", "too_deep", "32 levels"),
    ("[" * 500_000, "too_deep", "32 levels"),
    ('{"do": "show"}'.ljust(MIB + 1), "too_long", "1 MiB"),
    ('{"do": "say", "as": "Bo", "text": "' + "é" * (MIB // 2) + '"}', "too_long", "1 MiB"),
    ("x" * (3 * MIB), "too_long", "1 MiB"),
    ('{"do": "say", "as": "Bo", "text": "caf\udce9"}', "bad_encoding", "Save it as UTF-8"),
]


@pytest.mark.parametrize(
    ("line", "code", "cause"), BAD, ids=[bad[0][:40] for bad in BAD[:-1]] + [""]
)
def test_on_stdin_a_bad_line_gets_one_answer_and_the_stream_goes_on(cli, line, code, cause):
    result = cli("run", "bids", stdin=f"{line}\n{SHOW}".encode(errors="surrogateescape"))
    refusal, status = result.lines

    assert (refusal["ok"], refusal["error"]["code"], refusal["error"]["line"]) == (False, code, 1)
    assert cause in refusal["error"]["message"]
    assert (status["move"], result.status) == (3, 0)


def test_a_line_of_exactly_the_limit_and_brackets_within_text_are_accepted(cli):
    say = {"do": "say", "as": "Bo", "text": '\\"' + "[{" * 50}
    result = cli("run", "bids", stdin=json.dumps(say).ljust(MIB) + "\r\n")

    assert result.json["ok"]
    assert last(cli, "bids")["value"] == say["text"]


def test_a_file_stops_at_its_first_refusal_and_names_the_line(cli, tmp_path):
    file = tmp_path / "moves.jsonl"
    file.write_text(lines(bid("Ana", 4)) + "\n" + lines(bid("Bo", 6), bid("Bo", 2)))
    result = cli("run", "bids", file)
    made, refused = result.lines

    assert (result.status, made["move"], refused["error"]["line"]) == (1, 4, 3)
    assert refused["error"]["message"].startswith("Line 3: ")
    assert cli.ok("show", "bids")["move"] == 4


def test_a_fault_is_answered_and_shows_in_the_exit_status(cli):
    crash = {"do": "act", "as": "Bo", "action": "crash", "value": 1}
    result = cli("run", "bids", stdin=lines(crash, bid("Bo", 2)))

    assert ([reply["ok"] for reply in result.lines], result.status) == ([False, True], 3)


def test_a_request_id_makes_one_move_and_is_refused_for_other_content(cli):
    tries = [bid("Ana", value, request="b7") for value in (4, 4, 5)]
    first, repeat, other = cli("run", "bids", stdin=lines(*tries)).lines

    assert first == repeat
    assert other["error"]["code"] == "request_reused"

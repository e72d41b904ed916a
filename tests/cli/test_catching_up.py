"""Playing by post: news, waiting, voices, and runs that store all or nothing."""

import json
import re
import subprocess

import pytest

from tests.cli.records import last, played, stored


def lines(*requests):
    return "".join(json.dumps(each) + "\n" for each in requests)


@pytest.fixture
def moon(cli):
    cli.catalog = None
    players = [word for name in ("Ana", "Bo", "Cy") for word in ("--player", name)]
    cli.ok("new", "shooting_moon", "--name", "moon", "--setup", "lighthouse", *players)
    return cli


def test_a_seat_is_shown_what_has_been_written_since_it_moved(cli):
    cli.ok("say", "bids", "Before.", "--as", "Bo")
    cli.ok("say", "bids", "Smoke rises.", "--as", "Ana", "--voice", "The postman")
    cli.ok("answer", "bids", "4", "--as", "Ana")
    shown = cli.ok("show", "bids", "--as", "Bo")
    assert [
        (each["kind"], each["author"], each["voice"], each["text"]) for each in shown["news"]
    ] == [
        ("prose", "Ana", "The postman", "Smoke rises."),
        ("notice", None, None, "Ana answers “Your bid” (sealed)."),
    ]
    assert shown["earlier"] == 0
    assert cli("show", "bids", "--as", "Bo").out.index("Smoke rises.") < 200
    assert "news" not in cli.ok("show", "bids")


def test_the_news_is_the_newest_fifty(cli):
    cli("run", "bids", stdin="Bo: /say Go.\n" + "".join(f"Ana: /say {n}\n" for n in range(53)))
    shown = cli.ok("show", "bids", "--as", "Bo")
    assert ([each["text"] for each in shown["news"]], shown["earlier"]) == (
        [*map(str, range(3, 53))],
        3,
    )


def test_a_brief_status_has_no_sheets_and_no_long_lists(moon):
    moon.ok("answer", "moon", "1", "--as", "Ana")
    brief, full = (moon.ok("show", "moon", "--as", "Bo", *flag) for flag in (["--brief"], []))
    element, whole = (each["prompts"][1]["fields"][0] for each in (brief, full))
    assert (brief["view"], element["left_out"]) == ([], len(whole["options"]))
    assert "spyglass" not in json.dumps(brief["prompts"])


def test_a_wait_ends_when_the_seat_is_awaited_or_times_out(cli):
    assert cli.ok("wait", "fresh", "--as", "Ana")["timed_out"] is False
    assert cli.ok("wait", "fresh", "--as", "Bo", "--timeout", 0)["timed_out"] is True
    assert cli.ok("wait", "fresh", "--as", "Ana", "--since", 1, "--timeout", 0)["timed_out"] is True
    cli.ok("pause", "fresh")
    assert cli.ok("wait", "fresh", "--as", "Bo")["paused"]


@pytest.mark.slow
def test_a_wait_is_ended_by_another_process(moon):
    with moon.start("wait", "moon", "--as", "Cy", "--json", stdin=subprocess.DEVNULL) as waiting:
        moon("run", "moon", stdin="Ana: 1\nAna: The ferry is late.\n")
        reply = json.loads(waiting.communicate(timeout=120)[0])
    assert (reply["timed_out"], reply["news"][-1]["text"]) == (False, "The ferry is late.")


def test_the_log_the_story_and_a_wait_are_requests(cli):
    asked = {"do": "log", "since": 2}, {"do": "story"}, {"do": "wait", "as": "Bo", "timeout": 0}
    log, story, wait = cli("run", "bids", stdin=lines(*asked)).lines
    assert [entry["move"] for entry in log["log"]] == [3]
    assert ("A fence leans." in story["story"], wait["timed_out"]) == (True, False)


def test_a_dry_run_says_what_would_happen_and_stores_nothing(cli):
    before = stored(cli)
    result = cli("run", "fresh", "--dry-run", stdin="Ana: Rain.\nAna: More.\n")
    assert (result.status, "Rain." in result.out, "Line 2" in result.err) == (1, True, True)
    assert stored(cli) == before


def test_a_dry_run_gives_away_no_sealed_answer_and_no_roll(cli):
    cli.ok("answer", "bids", "4", "--as", "Ana")
    (reply,) = cli("run", "bids", "--dry-run", "--json", stdin="Bo: 1\n").lines
    assert reply == {"ok": True, "session": "bids", "move": 5, "withheld": True}
    cli.ok(
        "new", "quarrel", "--name", "fair", "--setup", "fence", "--player", "Ana", "--player", "Bo"
    )
    assert "rolls" not in cli("run", "fair", "--dry-run", stdin="Ana: 1\nBo: 1\nAna: yes\n").out


def test_an_atomic_run_stores_all_or_nothing(cli):
    before, script = stored(cli), "Ana: 1\nBo: 1\nAna: yes\nAna: /say Doomed.\n/strike w7.1 yes\n"
    failed = cli("run", "bids", "--atomic", stdin=script + "Bo: 9\n")
    assert (failed.status, failed.out, stored(cli)) == (1, "", before)
    assert "Line 6" in failed.err
    replies = cli("run", "bids", "--atomic", "--json", stdin=script).lines
    assert [reply["move"] for reply in replies] == [4, 5, 6, 7, 8]
    assert "Doomed" not in "".join(stored(cli))
    assert cli.ok("verify", "bids", "--strict")


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_an_atomic_run_replies_as_a_plain_one_does(cli, flags):
    script = "Ana: 2\n/undo\nAna: 1\nBo: /say Hm.\n/show\nAna: /say Well?\n"
    replies = []
    for name, how in ("plain", []), ("whole", ["--atomic"]):
        cli.ok("fork", "bids", name)
        done = cli("run", name, *flags, *how, stdin=script)
        assert done.status == 0
        replies.append(re.sub(f"{name}|[0-9a-f]{{64}}", "", done.out))
    assert replies[0] == replies[1]


def test_a_text_is_amended_by_a_few_of_its_words(cli):
    cli.ok("say", "bids", "The king’s fence falls.", "--as", "Bo")
    error = cli.error("amend", "bids", "fence", "A wall.", "--as", "Bo")
    assert (error["code"], error["candidates"]) == ("ambiguous", ["w4.1", "w2.1"])
    cli.ok("amend", "bids", "king's fence", "The wall falls.", "--as", "Bo")
    assert cli("run", "bids", stdin='Bo: /amend "wall falls" It stands.\n').status == 0
    assert played(cli, "bids")[3]["value"] == "It stands."


def test_a_character_names_its_seat_and_speaks(moon):
    moon.ok("answer", "moon", "1", "--as", "Tobias")
    moon.ok("say", "moon", "Sit down.", "--as", "Maren")
    assert (last(moon, "moon")["player"], last(moon, "moon")["voice"]) == ("Cy", "Maren")
    script = "Tobias: Thank you.\nBo as a gull: Mine!\nBo: /voice The sea: Hush.\n"
    assert moon("run", "moon", stdin=script).status == 0
    assert [each["text"] for each in played(moon, "moon")[-3:]] == [
        "Ana, as Tobias: Thank you.",
        "Bo, as a gull: Mine!",
        "Bo, as The sea: Hush.",
    ]
    assert "Maren" in moon("story", "moon").out.partition("Sit down.")[0].splitlines()[-1]
    error = moon.error("say", "moon", "No.", "--as", "Bo", "--voice", "Maren")
    assert error["message"] == "Maren is Cy's character to voice."


def test_what_was_said_aloud_can_be_jotted_down_later(cli):
    cli.ok("answer", "fresh", "--aloud", "--as", "Ana")
    assert "aloud" not in cli("story", "fresh").out
    cli.ok("amend", "fresh", "said aloud", "The fence, and who built it.", "--as", "Ana")
    assert "The fence, and who built it." in cli("story", "fresh").out


def test_help_names_no_type_after_a_flag(cli):
    assert "bool" not in cli("--help").out + cli("answer", "--help").out + cli("run", "--help").out

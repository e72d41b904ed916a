import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.cli.runner import Cli
from tests.kit import examples
from turntale.sessions import Catalog, Refused
from turntale.testing import Playtest, check


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["annals", "drowned_valley", "lighthouse", "night_ferry", "pilgrim", "postern"]
)
def test_an_example_passes_the_checks(name, recwarn):
    """The tutorial's test runs campfire's."""
    check(examples.game(name))
    assert not recwarn


@pytest.mark.slow
def test_every_example_loads_from_its_entry_point(cli, tmp_path):
    env = examples.installed(tmp_path / "site", *examples.PLUGINS)
    listing = cli.process("games", env=env)
    assert (listing.status, listing.err) == (0, "")
    assert all(name in listing.out for name in [*examples.GAMES, "photo_finish"])


def test_the_tutorials_game_is_under_a_hundred_lines():
    assert len((examples.EXAMPLES / "campfire/campfire.py").read_text().splitlines()) < 100


def test_the_lighthouses_table_remembers_what_it_gave():
    play = Playtest(examples.game("lighthouse"), setup="old_hand", dice="manual")
    asked = []
    for entry in ("Only salt.", "My brother.", "A feather."):
        play.roll(1)
        asked.append(play.prompt("entry"))
        play.answer("keeper", "entry", entry)
    assert asked[0].title == "A boat with no crew. What is aboard?"
    assert asked[1].title == "A boat with no crew again. Who has come to claim it?"
    assert asked[1].help == "You wrote: Only salt."
    assert asked[2].title.startswith("A bird in the lamp room.")


@pytest.fixture
def annals():
    play = Playtest(examples.game("annals"), players=3, options={"rounds": 1})
    play.answer("Ana", "age", "Plenty")
    for who, age, when in (("Bo", "Ruin", "After Plenty"), ("Cy", "Flood", "Before Ruin")):
        play.answer(who, "age", age)
        play.answer(who, "when", when)
    for who in ("Ana", "Bo", "Cy"):
        play.answer(who, "secret", f"What {who} knows")
    return play


def test_the_annals_nest_under_the_age_that_wins_a_sealed_vote(annals):
    annals.answer("Ana", "vote", "Flood")
    assert list(annals.session.log("Bo"))[-1].text == "Ana answers “Which age next?” (sealed)."
    annals.answer("Bo", "vote", "Flood")
    annals.answer("Cy", "vote", "Ruin")
    annals.answer("Ana", "incident", "The dam fails")
    annals.answer("Ana", "scene", "On the roof")
    ages = annals.view()[0].items
    assert [age.text for age in ages] == ["Plenty", "Flood", "Ruin"]
    assert ages[1].children[0].children[0].text == "On the roof"


def test_a_secret_is_read_by_a_neighbour_and_at_the_end_by_all(annals):
    def readers():
        return [who for who in ("Ana", "Bo", "Cy", None) if "Bo knows" in str(annals.view(who))]

    assert readers() == ["Ana", "Bo"]
    annals.auto()
    assert readers() == ["Ana", "Bo", "Cy", None]


def test_others_do_not_learn_who_was_shown_a_secret(annals):
    def shown(viewer):
        events = [event for entry in annals.session.log(viewer) for event in entry.events]
        return [event.data["to"] for event in events if event.name == "words_revealed"]

    assert (shown("Ana"), shown(None)) == ([["chronicler1"]], [])


def test_an_interruption_ends_a_scene(annals):
    annals.auto(until="line")
    annals.answer("Ana", "line", "The water rises.")
    annals.answer("Cy", "cut", "A bell rings.")
    assert [(p.seat, p.key) for p in annals.prompts] == [("chronicler2", "incident")]


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "ended"), [([], 1), (["--house-rule=photo_finish"], 0)])
def test_a_house_rule_changes_only_the_sessions_that_chose_it(cli, tmp_path, flags, ended):
    env = examples.installed(tmp_path / "site", "photo_finish")
    new = ["new", "freeplayer", "--player=Ana", "--player=Bo", "--setup=salt_road", "--name=t"]
    assert cli.process(*new, *flags, env=env).status == 0
    answers = [
        "Bo (challenge):\n  goal = Leave\n  plan = By the gate",
        "Ana (scope): 6",
        "Bo (tone): add",
    ]
    answers += ["Ana: 3", "Bo: 3", "Ana (momentum): /aloud", "Ana (recap): /aloud"]
    script = "\n".join(answers)
    assert cli.process("run", "t", stdin=script, env=env).status == 0
    events = [e["name"] for line in cli("log", "t", "--json").lines for e in line["events"]]
    assert events.count("challenge_ended") == ended
    assert cli.process("verify", "t", "--strict", env=env).status == 0


@pytest.mark.slow
def test_a_game_passes_the_checks_under_the_example_house_rule(recwarn):
    check(
        "freeplayer", games=1, house_rules=[examples.example("photo_finish").turntale_house_rule()]
    )
    assert not recwarn


@pytest.fixture
def chat(monkeypatch):
    posts = []

    class Webhook(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
            self.send_response(500 if "fails" in posts[-1] else 204)
            self.end_headers()

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Webhook) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("TURNTALE_CHAT_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield posts
        server.shutdown()


def test_the_chat_is_told_whose_turn_it_is(tmp_path, chat):
    cli = Cli(tmp_path / "db", Catalog(map(examples.example, ["campfire", "chat_notice"])))
    cli.ok("new", "campfire", "--player=Ana", "--player=Bo", "--name=camp")
    cli.ok("say", "camp", "Back soon.", "--as=Ana", "--ooc")
    cli.ok("restart", "camp", "--skip")
    assert chat == ["camp: your turn, Ana.", "camp: your turn, Bo."]
    result = cli("new", "campfire", "--player=Ana", "--player=Bo", "--name=fails")
    assert result.status == 0
    assert "HTTPError" in result.err


def postern():
    play = Playtest(examples.game("postern"), players=4)
    play.auto(until="harm")
    return play


def test_the_posterns_traitor_leaves_a_sign_that_bears_no_name():
    play = postern()
    (traitor,) = play.state.sworn
    assert [each.key for each in play.session.status(play.state.warden).prompts] == ["door"]
    play.answer(traitor, "harm", {"store": "well", "sign": "A dead gull in the bucket."})
    play.answer(play.state.warden, "door", traitor)
    (sign,) = (each for each in play.session.passages() if "gull" in each.text)
    assert (sign.author, sign.seat) == (None, None)
    assert "counts silver" in "".join(play.session.story(play.state.warden))
    assert "counts silver" not in "".join(play.session.story())


def test_the_postern_holds_once_its_traitor_is_in_the_cellar():
    play = postern()
    play.auto(until="vote")
    (traitor,) = play.state.sworn
    for seat in play.state.seats:
        play.answer(seat, "vote", traitor)
    play.answer(traitor, "plea", "You will thank me.")
    assert [each.key for each in play.prompts] == ["why"]
    play.session.say(traitor, "Let me explain!", ooc=True)
    assert "The town holds." in "".join(play.session.story())


def test_the_posterns_cellar_silences_whoever_is_in_it():
    play = postern()
    play.auto(until="vote")
    for seat in play.state.seats:
        play.answer(seat, "vote", play.state.warden)
    play.answer(play.state.warden, "plea", "I watched for you.")
    with pytest.raises(Refused, match="In the cellar"):
        play.session.say(play.state.warden, "Let me out!", ooc=True)

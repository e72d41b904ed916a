"""Every open page, and every panel, stays the same as one that is loaded afresh."""

from contextlib import suppress
from random import Random

import pytest
from playwright.sync_api import expect

from tests.pictures import picture
from tests.web.browser.seat import PHONE
from tests.web.serving import NAMES, PATIENCE
from turntale._client.blocks import entries_of
from turntale._client.verbs import verbs
from turntale.sessions import Refused, requests

# All that a page holds, but for what a script or chance makes differ between any two loads.
_DIFFERENCE = """async (panel) => {
  const OWN = "noscript, time, [data-due], .missed, #unread, #unsent, #alerts, #announcer, " +
    "#meanwhile, .passing, dialog, [name=once], [name=after], .back";
  const SET_BY_SCRIPTS = /^(hidden|style|open|aria-current|data-(pane|now|read|edition|key))$/;
  const CLASSES = / ?\\b(arrived|settling|first-new|called)\\b/g;
  const lines = (node) => node.nodeType === Node.TEXT_NODE ? [node.data.trim()].filter(Boolean)
    : node.nodeType !== Node.ELEMENT_NODE || node.matches(OWN) ? []
    : [node.nodeName + [...node.attributes].filter(({ name }) => !SET_BY_SCRIPTS.test(name))
        .map(({ name, value }) => [name, value.replace(CLASSES, "")])
        .filter(([name, value]) => value || name !== "class").sort().join(" ")
        + (node.matches("textarea, input:not([type])") ? node.value : ""),
      ...[...node.childNodes].flatMap(lines)];
  const reply = await fetch(panel || location.href);
  const isOpen = Boolean(document.querySelector("dialog[open]"));
  if (panel && reply.ok !== isOpen) return `open: ${isOpen}, but a fresh one: ${reply.status}`;
  if (panel && !isOpen) return "";
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const [live, fresh] = [document, page].map((each) => [
    each.title.replace("● Your move · ", "").repeat(!panel),
    ...lines(panel ? each.getElementById("panel") : each.body),
  ]);
  const at = (live.length > fresh.length ? live : fresh).findIndex((_, n) => live[n] !== fresh[n]);
  return at < 0 ? "" : `${live.slice(at, at + 3)} is not ${fresh.slice(at, at + 3)}`;
}"""
_OPEN_PANEL = """(address) => {
  const link = Object.assign(document.createElement("a"), { href: address });
  link.dataset.panel = "";
  document.body.append(link);
  link.click();
  link.remove();
}"""


def settles(seat, panel=""):
    for _ in range(PATIENCE * 10):
        if not (difference := seat.page.evaluate(_DIFFERENCE, panel)):
            return
        seat.page.wait_for_timeout(100)
    raise AssertionError(f"{seat.page.url} {panel}: {difference}")


class RandomMoves:
    """Has a method for each verb, which makes up a request and says who sends it."""

    def __init__(self, session, seed):
        self.session, self.random = session, Random(seed)

    def make(self, verb):
        """Say whether the table changed."""
        before = self.session.stamp
        with suppress(Refused, IndexError):
            request, who = getattr(self, verb)(self.random.choice(NAMES))
            self.session.submit(request, who) if who else self.session.make(request)
        return self.session.stamp != before

    def _words(self):
        return " ".join(self.random.choices(["salt", "a <b>bell</b>", "ebb", "rope", "Ünal"], k=3))

    def _text(self):
        texts = [each.id for entry in self.session.log() for each in entry.words if not each.struck]
        return self.random.choice(texts[-4:])

    def _entry(self, who):
        return self.random.choice([*entries_of(self.session.status(who).view)])

    def answer(self, who):
        prompt = self.random.choice(self.session.status().prompts)
        return requests.Answer(as_=prompt.seat, prompt=prompt.id, auto=True), None

    def act(self, who):
        actions = self.session.status(who).actions
        action = self.random.choice([each for each in actions if each.id != "end"])
        prompts = action.prompt.fields or [action.prompt]
        values = {each.key: self._value(each) for each in prompts}
        value = values if action.prompt.fields else values[action.prompt.key]
        return requests.Act(action=action.id, value=value), who

    def _value(self, prompt):
        if prompt.options:
            return self.random.choice(prompt.options).id
        return self._words() if prompt.is_written else prompt.example

    def say(self, who):
        how = self.random.choice([{}, {}, {"ooc": True}, {"to": "Ana"}, {"voice": "Porter"}])
        return requests.Say(text=self._words(), **how), who

    def set(self, who):
        entry = self._entry(who)
        change = {"add": 1} if hasattr(entry.block, "size") else {"value": self._words()}
        return requests.Set(name=entry.edit.id, **change), who

    def edit(self, who):
        passage = self.random.choice([*self.session.book().passages()])
        edits = [each.move for each in self.session.log() if each.kind == "edit"]
        ways = [
            {"title": self._words()},
            {"hide": passage.id},
            {"reword": passage.id, "text": self._words()},
            {"after": passage.id, "text": self._words()},
            *({"revert": move} for move in edits[-1:]),
        ]
        return requests.Edit(**self.random.choice(ways)), who

    def consent(self, who):
        if not self.session.consent_request():
            self.session.submit(requests.Restart(), "Cy")
        answer = self.random.choice(["allow", "decline"])
        return requests.Consent(id=self.session.consent_request().id, answer=answer), who

    def undo(self, who):
        only = self.random.choice([None, self.session.move - 2])
        return requests.Undo(force=True, only=only), None

    def redo(self, who):
        self.session.say(who, self._words())
        self.session.undo()
        return requests.Redo(), None

    def restart(self, who):
        return requests.Restart(), who

    def amend(self, who):
        return requests.Amend(words=self._text(), text=self._words()), who

    def strike(self, who):
        return requests.Strike(words=self._text(), yes=True), who

    def pause(self, who):
        return requests.Pause(), who

    def resume(self, who):
        return requests.Resume(), who

    def line(self, who):
        return requests.Line(text=self._words()), who

    def veil(self, who):
        return requests.Veil(text=self._words()), who

    def whispers(self, who):
        return requests.Whispers(on=self.session.status().whispers is False), who

    def join(self, who):
        return requests.Join(player=f"Di {self.session.move}"), None

    def leave(self, who):
        return requests.Leave(as_=self.random.choice(self.session.status().seats[3:]).id), None

    def handover(self, who):
        seat = self.random.choice(self.session.status().seats[3:])
        return requests.Handover(seat=seat.id, player=f"Ed {self.session.move}"), None

    def bot(self, who):
        seat = self.random.choice(self.session.status().seats[3:])
        return requests.Bot(seat=seat.id, on=not seat.bot), None

    def portrait(self, who):
        return requests.Portrait(text=self._words(), picture=picture(self.session.move)), who

    def adjourn(self, who):
        return requests.Adjourn(), who

    def load(self, who):
        return requests.Load(file="more.md", content=b"# Omens\n\n- A crow\n- A bell\n"), None

    def tick(self, who):
        return requests.Tick(), None


def rounds_of_verbs(random):
    """List every verb that makes a move, shuffled. Nothing can be played until a pause ends."""
    names = [name for name, verb in verbs().items() if not verb.is_query]
    names = [name for name in names if name not in ("join", "resume")] + ["act", "edit", "set"] * 2
    random.shuffle(names)
    return ["join", *(each for name in names for each in [name, "resume"][: 1 + (name == "pause")])]


@pytest.mark.parametrize(("game", "seed"), [("freeform", 1), ("freeplayer", 5)])
def test_after_random_moves_of_every_verb_each_open_page_equals_a_fresh_one(
    new_table, sit, server, game, seed
):
    table = new_table(game, seed=seed, setup="salt_road" if game == "freeplayer" else None)
    session, links = table.session, table.links
    said = session.say("Ana", "The tide turns.")
    panels = {"Ana": ["overrule", f"words&move={said}"], "Bo": ["boundaries", "whisper"]}
    panels["owner"] = ["stand_in"]
    if game == "freeform":
        session.act("Bo", "character", {"name": "Goblin"})
        session.act("Bo", "list", {"name": "Loot"})
        loot = [*entries_of(session.status("Cy").view)][-1].edit.id
        panels["Cy"] = ["act&action=counter", f"set&entry={loot}"]
    pages = [
        sit(links["spectator"]),
        sit(links["Ana"] + "?open=log"),
        sit(links["Cy"] + f"?open=past&move={said}"),
        sit(links["Cy"] + "?open=search&words=salt"),
        sit(links["Bo"] + "?open=story&edit=title"),
        sit(f"{server.owner_link}/links?session={session.name}"),
    ]
    opened = [(sit(links[who], PHONE), f"?open={p}") for who, some in panels.items() for p in some]

    moves, made = RandomMoves(session, seed), set()
    for verb in rounds_of_verbs(moves.random):
        for seat, panel in opened:
            if not seat.page.locator("dialog[open]").count():
                seat.page.evaluate(_OPEN_PANEL, panel)
                settles(seat, panel)
        if any(moves.make(verb) for _ in range(20)):
            made.add(verb)
        for seat, panel in [
            *opened,
            *((seat, "") for seat, _ in opened),
            *((p, "") for p in pages),
        ]:
            settles(seat, panel)
    idle = {"tick"} if game == "freeform" else {"tick", "set", "load"}
    assert made == {name for name, verb in verbs().items() if not verb.is_query} - idle


def test_a_struck_title_leaves_headers_tabs_and_an_open_story(table, sit):
    titled = table.session.make(requests.Edit(as_="Ana", title="The Vicar's Shame"))
    seats = [sit(table.links["Bo"] + page) for page in ("", "?open=story", "?open=log")]
    for seat in seats:
        assert "Shame" in seat.page.title()
    table.session.strike(f"w{titled}.1")
    for seat in seats:
        expect(seat.page.locator("body")).not_to_contain_text("Shame")
        assert "Shame" not in seat.page.title()


def test_the_table_shows_a_renamed_chapter(new_table, sit):
    table = new_table("freeform")
    table.session.act("Ana", "scene", "The docks")
    table.session.say("Ana", "Gulls.")
    bo = sit(table.links["Bo"], PHONE)
    renamed = table.session.make(requests.Edit(as_="Ana", chapter="The docks", text="Low Quay"))
    for where in "#feed .chapter", ".titles p":
        expect(bo.page.locator(where)).to_have_text("Low Quay")
    table.session.strike(f"w{renamed}.1")
    for where in "#feed .chapter", ".titles p":
        expect(bo.page.locator(where)).to_have_text("The docks")


def test_an_invitations_pages_follow_the_guests_and_keep_a_half_typed_name(store, server, sit):
    invitation = store.new_invitation("parlour")
    host = sit(f"{server.owner_link}/invitation?id={invitation.id}")
    guest = sit(f"{server.base}/join/{invitation.token}", PHONE)
    guest.page.get_by_label("Your name").fill("C")
    for name in "Ana", "Bo":
        invitation.join(name)
        guest.sees(name, "main")
        settles(host)
    expect(guest.page.get_by_label("Your name")).to_be_focused()
    guest.page.get_by_label("Your name").press("y")
    guest.page.get_by_role("radio", name="Third").check()
    guest.button("Take a seat").tap()
    host.sees("Cy", "main")
    host.button("Start the game").click()
    expect(guest.page.locator("body.table h1")).to_contain_text("Cy")

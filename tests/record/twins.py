"""Two sessions that differ in one secret, and a run of random requests that is made of both.

The test keeps its own account of who may know the secret. Everyone else must be told the same in
both, by every request and every question, refusals and warnings included.
"""

import re
from collections import Counter

import msgspec
from msgspec.structs import replace

from tests.pictures import picture
from tests.record import manor
from turntale.sessions import Catalog, Refused, Store, requests

CATALOG = Catalog([manor.GAME], installed=False)
NAMES = ["Sam", "Ana", "Bo", "Cy", "Hal"]
"""So few that the same name comes back, in the same seat and in others."""
WORDINGS = "The vicar poisoned it.", "Look under the stairs."
_HASH = re.compile(r'"hash":"\w+"')


def told(work):
    try:
        return _HASH.sub("", msgspec.json.encode(work()).decode())
    except Refused as refusal:
        return f"{refusal.code}: {refusal.message} {refusal.candidates}"


class Twins:
    """`secret` names the method that makes the one difference. It says whether it could."""

    def __init__(self, secret, random):
        self.secret, self.random, self.now = secret, random, 2_000_000_000
        stores = (Store(":memory:", catalog=CATALOG, clock=lambda: self.now) for _ in range(2))
        self.both = [each.new("manor", NAMES[1:4], name="manor", seed=1) for each in stores]
        self.real = self.both[0]
        self.knowing, self.differs = set(), False
        self.made, self.refused, self.ids = Counter(), Counter(), 0

    def step(self):
        if not self.differs and self.random.random() < 0.5:
            self.differs = getattr(self, self.secret)()
        else:
            self.ask(*self._request())
        self.compare(since=max(self.real.move - 3, 0))

    # The secrets

    def answer(self):
        if ("a", "wolf") not in self._open():
            return False
        self.knowing = {"a"}
        self._each(lambda session, world: session.answer("a", bool(world), prompt="wolf"))
        return True

    def sealed_draft(self):
        waiting = [seat for seat, key in self._open() if key == "guess"]
        return len(waiting) > 1 and self._redraft(waiting[0], "guess")

    def private_draft(self):
        return ("c", "letter") in self._open() and self._redraft("c", "letter")

    def _redraft(self, seat, key):
        def write(session, world):
            words = f"w{session.answer(seat, WORDINGS[world], prompt=key)}.1"
            session.amend(seat, words, WORDINGS[1 - world])
            session.amend(seat, words, "On reflection, nobody.")

        self.knowing = {seat}
        self._each(write)
        return True

    def whisper(self):
        """Its listener is then replaced, and someone of the same name takes another seat."""
        if self.real.status().whispers is False or "Sam" in self._players().values():
            return False
        self.ask(requests.Handover(seat="b", player="Sam"), None)
        self.knowing = {"a", "b"}
        self._each(lambda session, world: session.say("a", WORDINGS[world], to=["b"]))
        self.ask(requests.Handover(seat="b", player="Dee"), None)
        self.ask(requests.Handover(seat="c", player="Sam"), None)
        return True

    def undone_join(self):
        status = self.real.status()
        if len(status.seats) > 3 or status.paused or "Hal" in self._players().values():
            return False
        self.ask(requests.Join(player="Hal"), None)
        self.knowing = {"d"}
        self._each(lambda session, world: session.act("d", "hoard", world + 1))
        self.ask(requests.Undo(to=status.move, force=True), None)
        self.ask(requests.Join(player=self.random.choice(["Hal", "Ivy"])), None)
        return True

    # Requests

    def ask(self, request, seat):
        """With no seat it is the owner's, who may know more, and so forces every undo."""
        self.ids += 1
        request, before = replace(request, request=f"request {self.ids}"), self._players()

        def reply(session):
            move = session.submit(request, seat) if seat else session.make(request)
            return move and session.reply(move, seat)

        ours, theirs = (told(lambda each=each: reply(each)) for each in self.both)
        assert seat in self.knowing or ours == theirs, request
        is_made = ours.startswith(("{", "null"))
        (self.made if is_made else self.refused)[type(request)] += 1
        for each, player in self._players().items():
            is_newcomer = isinstance(request, requests.Join) and each not in before
            if is_newcomer or (self.secret == "whisper" and player != before.get(each, player)):
                self.knowing.discard(each)

    def _request(self):
        random, status = self.random, self.real.status()
        seat, other = random.sample(list(self._players()), 2)
        past, name = max(status.move - random.randint(0, 8), 1), random.choice(NAMES)
        words = random.choice([f"w{past}.1", f"w{random.randint(1, status.move)}.1"])
        # Those who know the secret could find it by its words, and give it away.
        guess = words if seat in self.knowing else random.choice(["vicar", "stairs", words])
        consent = self.real.consent_request(seat)
        if status.paused and random.random() < 0.5:
            return requests.Resume(), seat
        if self._open() and random.random() < 0.35:
            asked, key = random.choice(self._open())
            value = {"wolf": random.random() < 0.5, "open": True}.get(key, f"Words {self.ids}")
            return requests.Answer(prompt=key, value=value), asked
        if consent and consent.open and random.random() < 0.7:
            answer = random.choice(["allow", "allow", "decline", "withdraw"])
            return requests.Consent(id=consent.id, answer=answer), seat
        return random.choice(
            [
                (requests.Answer(value="Out of turn"), seat),
                (requests.Act(action="toss"), seat),
                (requests.Act(action="toss"), seat),
                (requests.Act(action="hoard", value=3), seat),
                (requests.Act(action="light", value=2, reason="It is dark"), seat),
                (requests.Say(text="The wind rises."), seat),
                (requests.Say(text="Psst.", to=[other]), seat),
                (requests.Set(name="Candles", value=random.randint(0, 9)), seat),
                (requests.Undo(), seat),
                (requests.Undo(), seat),
                (requests.Undo(to=past), seat),
                (requests.Undo(to=past, force=True), None),
                (requests.Undo(only=past, reason="A slip"), seat),
                (requests.Redo(), seat),
                (requests.Restart(), seat),
                (requests.Amend(words=guess, text=f"Amended {self.ids}"), seat),
                (requests.Strike(words=words, yes=True), seat),
                (requests.Edit(reword="rolls", text="The dice clatter."), seat),
                (requests.Edit(hide=guess), seat),
                (requests.Edit(title=f"Title {self.ids}"), seat),
                (requests.Handover(seat=seat, player=name), None),
                (requests.Join(player=name), None),
                (requests.Leave(), seat),
                (requests.Pause(), seat),
                (requests.Line(text="Drowning"), seat),
                (requests.Veil(text="Fire"), seat),
                (requests.Whispers(on=random.random() < 0.8), seat),
                (requests.Bot(seat=other), seat),
                (requests.Tick(early=True), None),
                (requests.Adjourn(date="2027-01-31"), seat),
                (requests.Portrait(text="A hood.", picture=picture()), seat),
                (requests.Load(file="more.md", content=b"- A crow"), None),
            ]
        )

    # Questions

    def compare(self, since=0):
        past = self.random.randint(1, self.real.move)
        questions = {
            "status": lambda it, seat: it.status(seat, news=True),
            "past status": lambda it, seat: it.status(seat, at=past),
            "past reply": lambda it, seat: it.reply(past, seat),
            "log": lambda it, seat: list(it.log(seat, since=since)),
            "passages": lambda it, seat: list(it.passages(seat, since=since)),
            "text": lambda it, seat: it.text(f"w{past}.1", seat),
            "consent": lambda it, seat: it.consent_request(seat),
            "warning": lambda it, seat: it.undo_warning(seat, to=past),
            "warning of one": lambda it, seat: it.undo_warning(seat, only=past),
            "struck": lambda it, seat: it.struck(seat),
            "diff": lambda it, seat: it.diff(seat, until=past),
            "diff of a span": lambda it, seat: it.diff(seat, since=past),
        }
        if not since:
            questions["story"] = lambda it, seat: "".join(it.story(seat, mechanics=True))
            questions["past story"] = lambda it, seat: "".join(it.book(seat, at=past).markdown())
            questions["past log"] = lambda it, seat: list(it.log(seat, until=past))
            questions["rolls"] = lambda it, seat: it.rolls(seat)
            questions["undone"] = lambda it, seat: list(it.search("", seat, undone=True))
            for name in "Hunts", "Purse", "Candles", "Letters":
                questions[name] = lambda it, seat, name=name: it.blame(name, seat)
            for word in "vicar", "stairs", "hunt", "rolls":
                questions[word] = lambda it, seat, word=word: list(it.search(word, seat))
        for seat in [None, *(each for each in self._players() if each not in self.knowing)]:
            for name, question in questions.items():
                ours, theirs = (
                    told(lambda q=question, it=it, s=seat: q(it, s)) for it in self.both
                )
                assert ours == theirs, (name, seat)

    def _each(self, do):
        for world, session in enumerate(self.both):
            do(session, world)

    def _players(self):
        return {each.id: each.player for each in self.real.status().seats}

    def _open(self):
        status = self.real.status()
        return [] if status.paused else [(each.seat, each.key) for each in status.prompts]

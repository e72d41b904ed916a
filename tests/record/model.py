"""A session as plain lists and dicts, and a run of random requests that holds a real one to it."""

import json
import re
from collections import Counter
from copy import deepcopy
from random import Random

import msgspec

from tests.record.as_if import as_if_only
from tests.record.playing import PASSED, refused, results
from turntale._game.editables import entries_of
from turntale.sessions import PromptInfo, Refused, requests
from turntale.testing._check.state import difference

_CROSSINGS = {"rolled", "drew", "answers_revealed", "words_revealed"}
_CHANGE_PROMPTS = ("answer", "act", "restart", "timeout", "undo", "redo", "undo_only")
_CREDIT = re.compile(r'(?<=")by [^"]*')
_SUFFIX = re.compile(r"~\d+")

_ENDLESS = ("pilgrim", "freeform")
_ACTIONS = {"risk": "I jump.", "follow_up": "Why?", "aside": True, "secret_roll": "d6", "draw": 1}
_ACTIONS |= {"clock": "Doom", "ask": "Well?"}


def seed_everything(monkeypatch, seed):
    """Return a generator that also supplies forks' seeds and stand-ins' choices, so runs repeat."""
    random = Random(seed)
    monkeypatch.setattr("os.urandom", random.randbytes)
    monkeypatch.setattr("turntale._verbs.stand_in.Random", lambda _=None: random)
    return random


class Model:
    def __init__(self):
        self.head = 0
        self.line = []
        """The moves of play that no ordinary undo has taken back, in order."""
        self.ahead = []
        """What each undo took back, the newest undo last."""
        self.play = {}
        """For each move of play: the table after it, and its events."""
        self.tips = {}
        """For each move: the last move of play that counted after it."""
        self.texts = {}
        """Each text's versions. A struck one has none."""
        self.removes = {}
        """For each `undo --only`: the move that it took back."""
        self.kinds = {}
        self.sets = {}
        """For each change to a sheet: its request."""
        self.players = {}
        self.paused = False

    def counting(self):
        """List the moves of the line that no `undo --only` has taken out."""
        gone = set()
        for move in reversed(self.line):
            if move in self.removes and move not in gone:
                gone.add(self.removes[move])
        return [move for move in self.line if move not in gone]

    def sealed_with(self, move):
        """Return the first move that must be taken back along with `move`."""
        reveals = [e.data["moves"] for e in self.play[move][1] if e.name == "answers_revealed"]
        return min([move, *(min(each, default=move) for each in reveals)])

    def crosses(self, moves):
        lost = map(self._lost_with, moves)
        return any(event.name in _CROSSINGS for move in lost for event in self.play[move][1])

    def _lost_with(self, move):
        """Undoing the reversal of an `undo --only` takes its move out again."""
        while (removal := self.removes.get(move)) in self.removes:
            move = self.removes[removal]
        return move

    def to_undo(self, to):
        """List the moves that an undo would take back."""
        first = self.line[-1] if to is None else to + 1
        for move in reversed(self.line):
            first = min(first, self.sealed_with(move)) if move >= first else first
        return [move for move in self.line[1:] if move >= first]

    def undo(self, moves):
        del self.line[-len(moves) :]
        self.ahead.append(moves)

    def redo(self, to):
        """Bring moves back, and list them."""
        to = to or self.ahead[-1][-1]
        waiting = [move for moves in reversed(self.ahead) for move in moves]
        for move in waiting:
            to = move if self.sealed_with(move) <= to < move else to
        self.ahead = [rest for moves in self.ahead if (rest := [m for m in moves if m > to])]
        brought = [move for move in waiting if move <= to]
        self.line += brought
        return brought


def table_of(status):
    """Return all in a status that undo must restore."""
    prompts = [
        msgspec.structs.replace(prompt, id="", first_id="", due=0) for prompt in status.prompts
    ]
    seats = [(seat.id, seat.away) for seat in status.seats]
    table = (
        status.over,
        status.phase,
        status.turn,
        status.title,
        status.state,
        status.view,
        prompts,
        seats,
    )
    return msgspec.json.decode(_SUFFIX.sub("", msgspec.json.encode(table).decode()))


def alike(now, then):
    """Compare tables, of which the later may have lost texts to a strike."""
    if now == then:
        return True
    if isinstance(now, str):
        return "[struck]" in now
    if isinstance(now, dict) and isinstance(then, dict):
        return alike(list(map(list, now.items())), list(map(list, then.items())))
    lists = isinstance(now, list) and isinstance(then, list)
    return lists and len(now) == len(then) and all(map(alike, now, then))


class Run:
    """Each step is a method that makes some request of both the session and the model.

    Amendments and new names only add a suffix such as `~14`, so that tables can be compared
    across them.
    """

    def __init__(self, store, session, random, clock):
        self.store, self.session, self.random, self.clock = store, session, random, clock
        self.twin = store.open(session.name)
        self.model = Model()
        self.left = {}
        """The models of the sessions that play has moved on from."""
        self.open_ids, self.closed_ids = {}, set()
        self.made = Counter()
        self.model.players = {seat.id: seat.player for seat in session.status().seats}
        for move in range(1, session.status().move + 1):
            self._played(move)

    def step(self):
        weights = {
            self.answers: 30, self.narrate: 3, self.talk: 3, self.restart: 3,
            self.undo: 9, self.undo_to: 5, self.redo: 8, self.redo_to: 6,
            self.amend: 4, self.strike: 2, self.handover: 2, self.pause: 1 + 30 * self.model.paused,
            self.fork: 2, self.reopen: 4, self.swap: 6, self.look_back: 4,
            self.come_or_go: 10, self.time_passes: 5, self.act: 8, self.set: 6, self.whisper: 1,
            self.undo_only: 10, self.reverse_undo_only: 3,
        }  # fmt: skip
        self.random.choices(list(weights), list(weights.values()))[0]()

    def answers(self):
        for _ in range(self.random.randint(1, 8)):
            self._play(self.session.play_on)

    def narrate(self):
        self._play(lambda: self.session.say(self._someone(), "Night falls."), when_over=True)

    def restart(self):
        self._play(self.session.restart)

    def talk(self):
        self._stored(self.session.say(self._someone(), "Tea?", ooc=True))

    def whisper(self):
        one, other = self.random.sample(list(self.model.players), 2)
        self._stored(self.session.say(one, "Psst.", to=[other]))

    def come_or_go(self):
        seat = self.random.choice(self.session.status().seats)
        name = seat.player if seat.away else f"Guest {self.model.head}"
        leave = requests.Leave(as_=self._someone())
        self._attempt(self.random.choice([requests.Join(player=name), leave]))

    def time_passes(self):
        """Go on to the nearest time limit, or to just before it."""
        if due := min(
            filter(None, (each.due for each in self.session.status().prompts)), default=0
        ):
            is_early = self.random.random() < 0.3
            self.clock[0] = max(self.clock[0], due - is_early)
            made = self.twin.tick()
            assert (bool(made), self.session.tick()) == (not is_early, [])
            for move in made:
                self._played(move)

    def act(self):
        """Begin an action, which may then stay half played through whatever comes next."""
        seat = self._someone()
        if known := [each.id for each in self.session.status(seat).actions if each.id in _ACTIONS]:
            action = self.random.choice(known) if known[1:] else known[0]
            self._attempt(requests.Act(as_=seat, action=action, value=_ACTIONS[action]))

    def set(self):
        seat = self._someone()
        if entries := list(entries_of(self.session.status(seat).view)):
            way = self.random.choice([{"value": "2"}, {"add": "1"}, {"add": "1"}, {"remove": "1"}])
            request = requests.Set(as_=seat, name=self.random.choice(entries).edit.id, **way)
            self.model.sets[self.model.head + 1] = request
            self._attempt(request)

    def _attempt(self, request):
        """The rules may refuse it, and then nothing has changed."""
        try:
            move = self.session.make(request)
        except Refused:
            self._check()
        else:
            if isinstance(request, requests.Join):
                self.model.players[self.session.seat(request.player)] = request.player
            self._played(move)

    def undo(self, to=None):
        moves = self.model.to_undo(to)
        if not moves:
            with refused("nothing_to_undo"):
                self.session.undo(to=to)
            return
        forced = self.model.crosses(moves)
        if forced:
            with refused("needs_force"):
                self.session.undo(to=to)
        self.model.undo(moves)
        entry = self._stored(self.session.undo(self._someone(), to=to, force=forced))
        assert (entry.undoes, entry.forced) == (moves, forced)

    def undo_only(self, target=None):
        """An answer can seldom be taken back, so half of the time it is some other move."""
        model = self.model
        recent = model.counting()[1:][-12:]
        if self.random.random() < 0.5:
            recent = [each for each in recent if model.kinds[each] != "answer"] or recent[-1:]
        if not (target := target or self.random.choice(recent or [0])):
            return
        try:
            move = self.session.undo(self._someone(), only=target, force=True, reason="A slip.")
        except Refused as refusal:
            if refusal.code != "depended_on":
                raise
            self.made["depended_on"] += 1
            self._check()
            return
        model.removes[move] = target
        self.made["reversal"] += target in model.removes
        self._played(move)
        kept = [each for each in model.counting() if each not in model.removes]
        ours = self.session.status(owner=True)
        theirs = as_if_only(kept, self.session, self.store.catalog, model.sets)
        for status in ours, theirs:  # An undone answer comes back as a start for the next.
            status.prompts = [PromptInfo(key=each.key, seat=each.seat) for each in status.prompts]
            status.seats.sort(key=lambda seat: seat.id)
        ours, theirs = (
            json.loads(_CREDIT.sub("", json.dumps(table_of(s)))) for s in (ours, theirs)
        )
        assert alike(ours, theirs), difference(ours, theirs, "")
        if self.random.random() < 0.25:
            self.undo_only(move)

    def reverse_undo_only(self):
        if removals := [each for each in self.model.counting() if each in self.model.removes]:
            self.undo_only(self.random.choice(removals[-3:]))

    def undo_to(self):
        self.undo(max(self.model.head - self.random.randint(0, 12), 1))

    def redo(self, to=None):
        if not self.model.ahead:
            with refused("nothing_to_redo"):
                self.session.redo()
            return
        moves = self.model.redo(to)
        assert self._stored(self.session.redo(to=to)).redoes == moves

    def redo_to(self):
        """Dither for a while, since only an unbroken run of undos and redos builds a deep stack."""
        for _ in range(self.random.randint(1, 6)):
            if self.model.ahead and self.random.random() < 0.5:
                self.redo(self.random.choice(self.random.choice(self.model.ahead)))
            else:
                self.random.choice([self.undo, self.undo_to])()

    def amend(self):
        entries = [e for e in self.session.log(owner=True) if e.words and e.kind != "amend"]
        # After a hand-over, a whisper is no longer its seat's to amend.
        if not (entries := [each for each in entries if not each.to]):
            return
        entry = self.random.choice(entries)
        words = self.random.choice(entry.words).id
        versions = self.model.texts[words]
        if not versions:
            with refused("struck"):
                self.session.amend(entry.seat, words, "Too late.")
            return
        versions.append(f"{versions[0]}~{self.model.head}")
        self._stored(self.session.amend(entry.seat, words, versions[-1]))

    def strike(self):
        if not self.model.texts:
            return
        words = self.random.choice(list(self.model.texts))
        versions = self.model.texts[words]
        for model in self.left.values():
            # Forks share a text's very first version, and not only its id.
            if versions and (theirs := model.texts.get(words)) and theirs[0] is versions[0]:
                theirs.clear()
        versions.clear()
        self._stored(self.session.strike(words))

    def handover(self):
        seat = self._someone()
        name = self.model.players[seat] = f"{self.model.players[seat]}~{self.model.head}"
        self._stored(self.session.handover(seat, name))

    def pause(self):
        self.model.paused = not self.model.paused
        self._stored(self.session.pause() if self.model.paused else self.session.resume())

    def fork(self):
        self.left[self.session.name] = deepcopy(self.model)
        self.session = self.store.fork(self.session.name, f"fork {len(self.left)}")
        self.twin = self.store.open(self.session.name)
        self._stored(self.model.head + 1)

    def reopen(self):
        self.session = self.store.open(self.session.name)
        self._check()

    def swap(self):
        """Go on through another handle, which has not seen the latest moves."""
        self.session, self.twin = self.twin, self.session

    def look_back(self):
        move = self.random.randint(1, self.model.head)
        then, _ = self.model.play[self.model.tips[move]]
        assert alike(table_of(self.session.status(owner=True, at=move)), then)

    def finish(self):
        """Play to the end, go all the way back and forth again, and check every session."""
        if self.model.paused:
            self.pause()
        for _ in range(20 if self.session.status().game in _ENDLESS else 20_000):
            if self._over():
                break
            self._played(self.session.play_on())
        last = self.model.line[-1]
        self.undo()
        self.undo(1)
        self.redo(last)
        for name, model in {**self.left, self.session.name: self.model}.items():
            session = self.store.open(name)
            _check_log(session, model)
            assert results(session) == PASSED
        lines = list(self.session.export())
        self.session = self.store.import_archive(lines, name="copy")
        assert list(self.session.export())[1:] == lines[1:]
        self._check()

    def _someone(self):
        table, _ = self.model.play[self.model.line[-1]]
        return self.random.choice([seat for seat, is_away in table[-1] if not is_away])

    def _over(self):
        table, _ = self.model.play[self.model.line[-1]]
        return table[0]

    def _play(self, make, when_over=False):
        if self.model.paused or (self._over() and not when_over):
            with refused("paused" if self.model.paused else "game_over"):
                make()
        else:
            self._played(make())

    def _played(self, move):
        status = self.session.reply(move, owner=True)
        self.model.play[move] = table_of(status), status.events
        self.model.line.append(move)
        self.model.ahead = []
        self._stored(move, status)

    def _stored(self, move, status=None):
        model = self.model
        assert move == model.head + 1
        model.head, model.tips[move] = move, model.line[-1]
        entry = next(self.session.log(owner=True, since=move - 1))
        self.made[entry.kind] += 1
        model.kinds[move] = entry.kind
        if entry.kind != "amend":
            model.texts |= {words.id: [words.text] for words in entry.words}
        self._check(status, keeps_ids=not entry.events and entry.kind not in _CHANGE_PROMPTS)
        return entry

    def _check(self, status=None, keeps_ids=True):
        model, status = self.model, status or self.session.status(owner=True)
        assert (status.move, status.paused, status.problem) == (model.head, model.paused, None), (
            status.problem
        )
        assert {seat.id: seat.player for seat in status.seats}.items() <= model.players.items()
        assert alike(table_of(status), model.play[model.line[-1]][0])
        open_ids = {prompt.id: (prompt.seat, prompt.key) for prompt in status.prompts}
        assert len(open_ids) == len(status.prompts)
        assert self.closed_ids.isdisjoint(open_ids)
        assert all(self.open_ids.get(id_, asked) == asked for id_, asked in open_ids.items())
        assert open_ids == self.open_ids or not keeps_ids or model.head == 1
        self.closed_ids |= self.open_ids.keys() - open_ids.keys()
        self.open_ids = open_ids


def _check_log(session, model):
    log = list(session.log(owner=True))
    assert [
        entry.move for entry in log if entry.live and entry.move in model.play
    ] == model.counting()
    assert all(entry.live for entry in log if entry.move not in model.play)
    assert model.texts == {
        words.id: [] if words.struck else [*words.earlier, words.text]
        for entry in log
        for words in (entry.words if entry.kind != "amend" else ())
    }
    # A strike that reaches a session which play has left first makes the timeouts that are due.
    status = session.status(owner=True, at=model.head)
    assert alike(table_of(status), model.play[model.line[-1]][0])

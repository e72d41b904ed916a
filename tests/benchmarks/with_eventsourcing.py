"""The same loop on the eventsourcing library: one aggregate, held in memory, saved every move."""

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event


class Table(Aggregate):
    def __init__(self):
        self.awaited = {("player1", "challenge")}
        self.status_quo = self.goal = self.plan = self.tone = ""
        self.scope = self.total = 0
        self.bids = {}
        self.momentum = []

    def answer(self, seat, prompt, value):
        if (seat, prompt) not in self.awaited:
            raise ValueError(f"{seat} is not asked for {prompt}")
        if prompt == "challenge":
            self._challenge(value["goal"], value["plan"])
        elif prompt == "bid":
            if not 1 <= value <= 5:
                raise ValueError("a bid is from 1 to 5")
            self._bid(seat, value)
        else:
            getattr(self, f"_{prompt}")(value)

    @event("Challenged")
    def _challenge(self, goal, plan):
        self.goal, self.plan, self.total, self.momentum = goal, plan, 0, []
        self.awaited = {("host", "scope")}

    @event("ScopeSet")
    def _scope(self, scope):
        self.scope = scope
        self.awaited = {("player1", "tone")}

    @event("ToneAnnounced")
    def _tone(self, tone):
        self.tone, self.bids = tone, {}
        self.awaited = {("player1", "bid"), ("host", "bid")}

    @event("Bid")
    def _bid(self, seat, bid):
        self.bids[seat] = bid
        self.awaited.remove((seat, "bid"))
        if not self.awaited:
            self.total += sum(self.bids.values())
            self.awaited = {("player1" if self.total % 2 else "host", "momentum")}

    @event("MomentumApplied")
    def _momentum(self, text):
        self.momentum.append((self.tone, text))
        self.awaited = {("host", "recap")}

    @event("Recapped")
    def _recap(self, text):
        self.awaited = {("player1", "tone") if self.total < self.scope else ("host", "summary")}

    @event("SummedUp")
    def _summary(self, text):
        self.status_quo = text
        self.awaited = {("player1", "challenge")}


def application(path=None):
    """In memory, or on SQLite, where the library uses WAL and SQLite's default of full syncs."""
    if path is None:
        return Application()
    return Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    )


def start(app):
    table = Table()
    app.save(table)
    return table


def play(app, table, moves):
    for move in moves:
        table.answer(*move)
        app.save(table)

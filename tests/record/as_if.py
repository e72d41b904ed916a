"""Playing a session afresh with only some of its moves, and with the dice that those had.

It uses no undo and no stored event: each move is requested again, under its old number.
"""

from unittest import mock

from turntale._engine.recorder import Recorder
from turntale.sessions import Store, requests


def as_if_only(moves, session, catalog, sets):
    """Return the owner's status at the end. `sets` has the request of each change to a sheet."""
    log = {entry.move: entry for entry in session.log(owner=True)}

    def as_stored(name, key):
        def fall(match, *_):
            fallen = [each.data[key] for each in log[match._move].events if each.name == name]
            return fallen[sum(each.name == name for each in match._events)]

        return fall

    def limit_that_ran_out(prompts):
        return next(p.deadline for p in prompts if p.deadline and p.deadline.name == stored.key)

    with (
        mock.patch("turntale._verbs.timeouts.nearest", limit_that_ran_out),
        mock.patch.object(Recorder, "roll", as_stored("rolled", "faces")),
        mock.patch.object(Recorder, "pick", as_stored("drew", "picks")),
        mock.patch("turntale._verbs.automatic._presume"),
        mock.patch(
            "turntale._verbs.seating._unused_seat", lambda draft, _: log[draft.move.move].seat
        ),
        mock.patch("turntale._verbs.draft.check_names"),  # Struck names all read alike.
        Store(":memory:", catalog=catalog, clock=lambda: 2_000_000_000) as store,
    ):
        opening = log[1].value
        options = {key: value for key, value in opening["options"].items() if value != ""}
        settings = {"options": options, "manual_dice": opening["manual_dice"]}
        afresh = store.new(opening["game"], list(opening["players"].values()), **settings)
        for number in range(2, max(moves) + 1):
            stored = session._history.move(number)
            request = _request(log[number], stored, sets, afresh) if number in moves else None
            assert afresh.make(request or requests.Line(text="Only to keep the count.")) == number
        return afresh.status(owner=True)


def _request(entry, stored, sets, session):
    seat, value = entry.seat, entry.value
    if isinstance(value, dict) and value.keys() >= {"id", "description"}:
        pins = [{"label": p["label"], "at": [p["x"], p["y"]]} for p in value.get("pins", ())]
        value = {"text": value["description"]} | ({"pins": pins} if pins else {})
    if isinstance(value, dict) and "dice" in value and "move" in value:  # It is typed by its name.
        value = dict(value)
        id_ = value.pop("move")
        value["dice"] += " " + (id_[1:] if id_[0] == "/" else session.text(id_).text)
    match entry.kind:
        case "answer":
            wanted, asked = (seat, entry.key, stored.action), session.status(seat).prompts
            (prompt,) = (each.id for each in asked if (each.seat, each.key, each.action) == wanted)
            return requests.Answer(as_=seat, prompt=prompt, value=value)
        case "act":
            return requests.Act(as_=seat, action=entry.key, value=value)
        case "set":
            return sets[entry.move]
        case "join":
            is_known = seat in (each.id for each in session.status().seats)
            return requests.Join(player=seat if is_known else value)
        case "leave":
            return requests.Leave(as_=seat)
        case "restart":
            return requests.Restart()
        case "timeout":
            return requests.Tick(early=True)
    return None

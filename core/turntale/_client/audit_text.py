"""The replies of `diff`, `blame`, `search` and `rolls`, in plain words. Each is given its JSON."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil
from textwrap import indent
from typing import Any, TypeAlias

from turntale._basics.dice import spelt_face
from turntale._basics.durations import local_time
from turntale._basics.errors import some
from turntale._basics.printable import isolated

Json: TypeAlias = dict[str, Any]

_MOST_BARS = 20
_DIGESTS_SHOWN = 12
_USUAL = 0.25


def diff(reply: Json) -> str:
    lines = [_what_is_compared(reply)]
    events = reply["entry"]["events"] if "entry" in reply else []
    lines += (f"  • {_flat(e['text'])}{_only_for(e.get('to'))}" for e in events if e["text"])
    none = "Their sheets are the same." if "other" in reply else "Nothing changed on the sheets."
    lines += ["", *(list(map(change_in_words, reply["changes"])) or [none])]
    if reply.get("state"):
        lines += ["", "In the state:", *(f"  {_raw(each)}" for each in reply["state"])]
    for each in reply.get("chance", ()):
        lines += ["", *_derivation(each)]
    return "\n".join(lines)


def _what_is_compared(reply: Json) -> str:
    if "entry" in reply:
        undone = " (undone)" * (not reply["entry"]["live"])
        return f"Move {reply['move']}{undone}: {_flat(reply['entry']['text'])}"
    if "other" not in reply:
        return f"After move {reply['since']}, up to move {reply['move']}:"
    one, other = reply["session"], reply["other"]
    return (
        f"{one} and {other} part after move {reply['since']}. Each change is from {one}, at move "
        f"{reply['move']}, to {other}, at move {reply['other_move']}."
    )


def change_in_words(change: Json) -> str:
    name = ": ".join(map(_flat, change["path"])) or "The table"
    return f"{name}: {_how_changed(change)}{_only_for(change.get('seen_by'))}"


def _how_changed(change: Json) -> str:
    before, after = (_flat(change[key] or "(empty)") for key in ("before", "after"))
    if change["before"] is None:
        return f"+ {after}"
    return f"- {before}" if change["after"] is None else f"{before} → {after}"


def _raw(change: Json) -> str:
    return f"{'.'.join(change['path'])}: {_how_changed(change)}"


def _only_for(seats: list[str] | None) -> str:
    return "" if seats is None else f" (only for {', '.join(seats) or 'the owner'})"


def _derivation(use: Json) -> Iterator[str]:
    digest, size = f"HMAC-SHA256(seed, '{use['chance']}/N')", use["size"]
    if use["event"] == "rolled":
        yield f"Die N of the roll {use['chance']} is 1 + {digest} mod {size}:"
    else:
        yield f"Pick N of the draw {use['chance']} is step N of a shuffle of {size}, by {digest}:"
    shown = zip(use["digests"][:_DIGESTS_SHOWN], use["values"], strict=False)
    yield from (f"  {place}: {digits} gives {value}" for place, (digits, value) in enumerate(shown))
    yield "  That is what the log has." if use["as_stored"] else "  The log differs. Run verify."


def blame(reply: Json) -> str:
    lines = [": ".join(map(_flat, reply["path"]))]
    for move, group in groupby(reply["changes"], lambda change: change["move"]):
        changes = list(group)
        made, depth = changes[0], len(reply["path"])
        marks = [f"Move {move}", local_time(made["at"], "%Y-%m-%d %H:%M"), made["player"]]
        marks += ["taken back since"] * (not made["live"])
        lines += ["", ", ".join(map(isolated, filter(None, marks)))]
        for change in changes:
            within = "".join(f"{_flat(title)}: " for title in change["path"][depth:])
            lines.append(f"  {within}{_how_changed(change)}")
        lines.append(indent(made["text"], "    "))
    return "\n".join(lines)


def search(reply: Json) -> str:
    lines = []
    for each in reply["passages"]:
        who = " as ".join(map(isolated, filter(None, (each["author"], each["voice"]))))
        marks = (
            f"Move {each['move']}",
            who,
            "talk" * (each["kind"] == "talk"),
            "secret" * each["private"],
        )
        lines += [", ".join(filter(None, marks)), indent(each["text"], "  "), ""]
    count = len(reply["passages"])
    return "\n".join(
        [*lines, f"{_counted(count, 'passage')} found." if count else "Nothing was found."]
    )


def rolls(reply: Json) -> str:
    lines = []
    for player in reply["players"]:
        who = player["seat"], player["player"]
        lines.append(f"{isolated(player['player'])}: {rolls_in_words(player)}")
        lines += (_roll(each) for each in reply["rolls"] if (each["seat"], each["player"]) == who)
        for dice in player["dice"]:
            lines += [f"  {luck_in_words(dice)}", *(f"    {row}" for row in _tally(dice))]
        lines.append("")
    return "\n".join(lines[:-1]) or "There have been no such rolls."


def rolls_in_words(player: Json) -> str:
    undone = f", not counting {player['undone']:,} undone" * bool(player["undone"])
    return _counted(player["rolls"], "roll") + undone


def _roll(roll: Json) -> str:
    faces = " ".join(spelt_face(face, roll["fate"]) for face in roll["faces"])
    marks = {"manual": "by hand", "foreseen": "foreseen", "private": "secret"}
    notes = some(filter(None, (roll["result"], *(marks[key] for key in marks if roll[key]))))
    return f"  Move {roll['move']}: {faces}{notes and f' ({notes})'}"


def luck_in_words(dice: Json) -> str:
    """Say how one player's dice of one size have fallen, and whether that is unusual."""
    name, odds = f"d{'F' if dice['fate'] else dice['sides']}", dice["odds"]
    if odds is None:
        verdict = "That is too few to judge."
    elif odds >= _USUAL:
        verdict = "That is ordinary luck."
    else:
        times = f"about 1 time in {1 / odds:.0f}" if odds > 1e-3 else "less than 1 time in 1,000"
        verdict = f"Fair dice stray that far {times}."
    means = f"average {dice['mean']:.2f}, where chance gives {dice['fair_mean']:.2f}"
    return f"{dice['count']:,} {name}, {means}. {verdict}"


def bars_of(dice: Json) -> list[tuple[str, int, float]]:
    """List each face, how often it came up, and how often it should. A large die's are grouped."""
    sides, counts = dice["sides"], {int(face): count for face, count in dice["faces"].items()}
    faces = range(-1, 2) if dice["fate"] else range(1, sides + 1)
    width, bars = ceil(sides / 10) if sides > _MOST_BARS else 1, []
    for group in (faces[start : start + width] for start in range(0, sides, width)):
        label = f"{group[0]}–{group[-1]}" if group[1:] else spelt_face(group[0], dice["fate"])
        seen = sum(count for face, count in counts.items() if face in group)
        bars.append((label, seen, dice["fair_share"] * len(group)))
    return bars


def _tally(dice: Json) -> Iterator[str]:
    bars = [(label, str(seen), f"{fair:.1f}") for label, seen, fair in bars_of(dice)]
    width = max(len(cell) for bar in bars for cell in bar) + 1
    for title, row in zip(("Face", "Rolled", "Chance"), zip(*bars, strict=True), strict=True):
        yield f"{title:<6}" + "".join(cell.rjust(width) for cell in row)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _flat(text: str) -> str:
    """Keep a player's text to its own line, so that it cannot pass for another."""
    return isolated(" ".join(text.split()))

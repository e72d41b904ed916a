"""Prompts answered in dice, which may name stats and saved moves."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from msgspec import Struct

from turntale._basics import limits
from turntale._basics.dice import Notation
from turntale._basics.errors import Refused, brief, some
from turntale._basics.matching import bounded, find, loose, normalised
from turntale._basics.notation import Throws, names_in, read_dice, read_throws
from turntale._basics.splitting import first_word
from turntale._game.prompts.base import Option, TextSink
from turntale._game.prompts.choices import Choice
from turntale._game.prompts.form import Form
from turntale._game.prompts.text import Text
from turntale._game.words import Words

_ANY_STAT = re.compile(r"(?<![^-+*( ])stat(?![^-+*) ])", re.IGNORECASE)
_MORE_NOTATION = re.compile(r"[-+*×(\u2212–]|\d+$|\d*(?:d|k[hl]?|d[hl]|r[or]?|[xe!<>=]+)\d", re.I)
_SIGN = re.compile("[-+\u2212–]")
_SPACED_SIGN = re.compile(r"[x<>=]+\s+\d", re.IGNORECASE)
_BINDS_STAT = re.compile(r"[-*] ?stat|stat ?\*", re.IGNORECASE)
_WITH = re.compile(r"^with\s+", re.IGNORECASE)
_DIE = re.compile(r"\d*d\d", re.IGNORECASE)
_BONUS = re.compile(r"\(\s*[-+]\d|(with )?(adv|dis|(dis)?advantage)$", re.IGNORECASE)
_END_OF_WORD = re.compile(r"(?<=\S)(?=\s|$)")
_END_OF_NAME = re.compile(r"(?<=\S)(?=[-+\u2212,:\s]|$)")
_FIRST_PART = re.compile(r"\W*\S*")
_MOST_WORDS, _MOST_IDEAS = 40, 8
_USUAL_DICE = "2d6"
_WHY = Text("why", "What for?", max_length=200).optional()
_HELP = "Such as 2d6+1, d66, or 3d6kh2 to keep the highest two. A comma adds a second throw."


class DiceText(Text):
    """Dice to be rolled later, by a `RollForm`. The rules get them with each stat as `Words`.

    The word `stat` stands for whichever stat the player names then, and stays as it is.
    """

    def _kept(self, text: str, sink: TextSink) -> Words:
        read_dice(text := _ANY_STAT.sub("stat", text))
        names = [name for name in names_in(text) if name != "stat"]
        kept: dict[str, str] = {sink.keep(n, limits.NAME, None, False, False): n for n in names}
        return Words(read_throws(text, dict.fromkeys([*kept, "stat"], 0), kept).text)

    def _invent(self, random: Random) -> str:
        return f"2d6+{random.choice(['1', 'stat'])}"

    def _hint(self) -> str:
        return "dice, such as 2d6+Cool"

    def _example(self) -> str:
        return "2d6"


class RollRequest(Struct, frozen=True):
    """What a player has asked to roll. `sheet` and `move` are the ids of options, if any."""

    dice: list[Notation]
    why: Words | None
    sheet: str | None
    move: str | None


class RollForm(Form[RollRequest], kw_only=True):
    """One line, such as `2d6+Cool hold the line`. The script gets its `dice`, `why`, and so on.

    `stats` gives the stats of one of the `sheets`, or of none, by their names. Unless the line
    begins with a sheet's name and a colon, it is the `own` sheet. `moves` has each saved move's
    dice. A stat by itself is rolled by the first move whose dice have the word `stat`.
    """

    into: Any = RollRequest
    fields: Any = ()
    split: Any = None
    prefix: str = "sheet"
    sheets: Sequence[Option[str]] = ()
    own: str | None = None
    stats: Callable[[str | None], Mapping[str, int]] | None = None
    moves: Mapping[Option[str], str] = {}

    def __post_init__(self) -> None:
        ideas = [*self._stats(self.own)][:_MOST_IDEAS] or ["d6", "2d6", "d20", "d100", "4dF"]
        help = _HELP + " Or name a stat or a move." * bool(self.stats)
        dice = Text("dice", "Which dice?", help=help, suggestions=ideas, literal=True)
        self.fields = [dice, _WHY]
        if self.sheets:
            whose = "With none, it is for your own character." * bool(self.own)
            self.fields.append(Choice("sheet", "For whom?", self.sheets, help=whose).optional())

    def _stats(self, sheet: str | None) -> Mapping[str, int]:
        return self.stats(sheet) if self.stats else {}

    def _parse(self, raw: object, sink: TextSink) -> dict[str, Any]:
        given = self._given(raw, sink)
        if not isinstance(typed := given.get("dice"), str) or not typed.strip():
            raise Refused(f"“{self.title}” still needs: dice.", "invalid_value", field="dice")
        sheet = (self.sheets and self._read_field(self.fields[2], given, sink)) or self.own
        try:
            line = _RollLine(self, sheet, sink)
            throws, label, move = line.read(bounded(typed).strip())
            line.check_label(label, throws)
        except Refused as refusal:
            refusal.field = "dice"
            if self.sheets and not sheet and refusal.code == "invalid_value":
                refusal.message += " For a character's stats, write as in NAME: 2d6+STAT."
            raise
        if label:
            given["why"] = f"{label} {given.get('why') or ''}"
        stored = {"dice": throws.text, "why": self._read_field(_WHY, given, sink)}
        is_for_someone = stored["why"] or move or any(each.stats for each in throws.each)
        more = {"sheet": sheet if is_for_someone else None, "move": move and move.id}
        return stored | {key: id_ for key, id_ in more.items() if id_}

    def _value(self, stored: Any) -> RollRequest:
        if not isinstance(stored, dict):
            raise self._misfit(stored, "a form")
        sheet, move = stored.get("sheet"), stored.get("move")
        for id_, offered in (sheet, self.sheets), (move, self.moves):
            if id_ and all(id_ != each.id for each in offered):
                raise self._misfit(id_, "one of its options")
        throws = read_throws(str(stored.get("dice")), self._stats(sheet), stored=True)
        return RollRequest(throws.each, _WHY._load(stored.get("why")), sheet, move)


class _RollLine:
    """Takes a typed line apart into a move, dice and a label, by the names that its player sees."""

    def __init__(self, form: RollForm, sheet: str | None, sink: TextSink) -> None:
        self._stats, self._sink, self._moves = form._stats(sheet), sink, form.moves
        names = sink.fill([*self._stats, *(each.label for each in form.moves)])
        self._spelt = dict(zip(self._stats, names, strict=False))
        self._move_names = dict(zip(form.moves, names[len(self._stats) :], strict=True))

    def read(self, typed: str) -> tuple[Throws, str, Option[str] | None]:
        move, rest = self._take_move(typed)
        if move:
            takes_stat = bool(_ANY_STAT.search(self._moves[move]))
            has_more = _SIGN.match(normalised(rest)) or (takes_stat and rest)
            rest = _WITH.sub("", rest) if takes_stat else rest
            more, label = self._split(rest) if has_more else ("", rest)
            return self._dice_of(move, more), label, move
        try:
            dice, label = self._split(typed)
        except Refused:
            names = {each.id: [name] for each, name in self._move_names.items()}
            if not (typed[:3].isalpha() and (id_ := find(typed, names, partly=True))):
                raise
            move = next(each for each in self._moves if each.id == id_)
            return self._dice_of(move, ""), "", move
        move, rest = self._take_move(label)
        if move and _SIGN.match(normalised(rest)):
            dice, rest = self._split(dice + rest)
        throws, move = self._throws(dice), None if rest else move
        if any(each.terms for each in throws.each) or not throws.each[0].stats:
            return throws, "" if move else label, move
        for each in [move] if move else self._moves:
            if _ANY_STAT.search(self._moves[each]):
                return self._dice_of(each, dice), "" if move else label, each
        usual = f"{_USUAL_DICE}+{dice}".replace("++", "+").replace("+-", "-")
        return self._throws(usual), label, None

    def check_label(self, label: str, throws: Throws) -> None:
        """Refuse a label that was surely meant to change the dice."""
        used = {stat for each in throws.each for stat in each.stats}
        for stat, name in self._spelt.items():
            if stat not in used and loose(name) == loose(_WITH.sub("", label)):
                ways = f"To add it, write +{name}. To say only what the roll is for, add a word."
                raise Refused(f"{name} is a stat. {ways}", "ambiguous")
        if _BONUS.match(normalised(label)):
            ways = "Write a bonus as in 2d6+1, and advantage as in 2d20kh."
            raise Refused(f"{brief(label)} would not change the dice. {ways}", "ambiguous")

    def _take_move(self, typed: str) -> tuple[Option[str] | None, str]:
        """Find the longest name of a move that a line begins with. Of two alike, take the first."""
        named = {loose(name): each for each, name in reversed(self._move_names.items())}
        for end in reversed([each.end() for each in _END_OF_NAME.finditer(typed)][:_MOST_WORDS]):
            if move := named.get(loose(typed[:end])):
                return move, typed[end:].lstrip(",: ")
        return None, typed

    def _dice_of(self, move: Option[str], more: str) -> Throws:
        (dice,) = self._sink.fill([self._moves[move]])
        if not _ANY_STAT.search(dice):
            return self._throws(dice + more)
        if not more:
            name, stats = self._move_names[move], some(self._spelt.values()) or "a number"
            raise Refused(f"Say what to add after {brief(name)}: {stats}.", "invalid_value")
        if _DIE.match(more):
            return self._throws(more)
        stat = normalised(more).removeprefix("+")
        stat = f"({stat})" if _SIGN.search(stat) and _BINDS_STAT.search(dice) else stat
        return self._throws(_ANY_STAT.sub(lambda _: stat, dice).replace("+-", "-"))

    def _split(self, typed: str) -> tuple[str, str]:
        """The label begins at the first word that is no part of the notation."""
        ends = [each.end() for each in _END_OF_WORD.finditer(typed)][:_MOST_WORDS] or [0]
        end = next((each for each in reversed(ends) if self._fits(typed[:each])), 0)
        label = typed[end:].strip()
        if not end or _MORE_NOTATION.match(first_word(label)[0]) or _SPACED_SIGN.match(label):
            # It is a slip in the dice. They are read up to its end, for the refusal to name it.
            slip = _FIRST_PART.match(label)
            self._throws(f"{typed[:end]} {slip[0] if slip else ''}".strip())
        return typed[:end].rstrip(",:"), label

    def _fits(self, dice: str) -> bool:
        with suppress(Refused):
            return bool(self._throws(dice.rstrip(",:")))
        return False

    def _throws(self, dice: str) -> Throws:
        return read_throws(dice, self._stats, self._spelt)

"""How every front end puts a form that has prose in it: prose first, then the options it names."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from turntale._basics.matching import loose
from turntale._game.prompts.base import PromptInfo
from turntale.sessions import Passage, Status

_SMALL_WORD = re.compile(
    "a|an|and|are|as|at|be|but|by|can|for|from|had|has|have|he|her|him|his|in|into|is|it|its|my|no"
    "|not|of|on|one|or|our|out|she|so|than|that|the|their|them|then|there|they|this|to|too|up|was"
    "|were|what|when|who|will|with|you|your|something|new|both|only|many|very|all"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ily|ing|ed|es|ly|s|e|y)$")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")


def writing_order(fields: Sequence[PromptInfo]) -> list[PromptInfo]:
    """Put narration before the menus. A form that opens with a line of text still does."""
    opening = list(takewhile(lambda field: field.takes == "words", fields))

    def comes_first(field: PromptInfo) -> bool:
        return field.takes == "narration" and not (opening and field.optional)

    return opening + sorted(fields[len(opening) :], key=lambda field: not comes_first(field))


def forced_answer(field: PromptInfo) -> object:
    """Return the only answer that a prompt can take, if there is just one."""
    ids = [option.id for option in field.options]
    if field.optional or field.warning:
        return None
    if field.takes == "number" and field.min == field.max:
        return field.min
    if field.widget == "choice" and len(ids) == 1:
        return ids[0]
    return ids if field.widget == "several" and field.min == len(ids) == 1 else None


class Mentions(NamedTuple):
    """Places in a list of labels, from 0."""

    ranked: list[int]
    """Those that share a word with the prose, the likeliest first."""
    named: list[int]
    """Those of which it has at least half the telling words."""


def mentions(prose: str, labels: Sequence[str]) -> Mentions:
    """Find the labels that prose mentions. A word that many labels share counts for little."""
    places = {word: place for place, word in reversed(list(enumerate(_words(prose))))}
    # What follows a label in brackets says which kind of thing it is, not which one.
    labels = [re.sub(r"(?<=\S) \(.*", "", label) for label in labels]
    spelt = [set(_words(label)) for label in labels]
    # "The old duke" does not mention Old Wick, unless its writer has no use for capitals.
    names = _words(" ".join(w for w in prose.split() if prose.islower() or not w.islower()))
    shared = Counter(word for words in spelt for word in words)
    scores = {}
    for place, words in enumerate(spelt):
        is_part_of_name = labels[place].istitle() and not words <= places.keys()
        if found := words.intersection(names if is_part_of_name else places):
            share = sum(1 / shared[w] for w in found) / sum(1 / shared[w] for w in words)
            # "Edwin pays" is less likely to mean "owes Edwin" than anything else that it has.
            named = _words(" ".join(word for word in labels[place].split()[1:] if word.istitle()))
            share /= 2 if found <= {*named} < words and not labels[place].istitle() else 1
            scores[place] = share, -min(places[word] for word in found)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return Mentions(ranked, [place for place in ranked if scores[place][0] >= 0.5])


def _words(text: str) -> list[str]:
    """List the stems of the words that matter. Text without spaces is cut into pairs of letters."""
    words = []
    for word in re.findall(r"\w+", loose(text).replace("'s", "")):
        if _UNSPACED.search(word):
            words += [word[start : start + 2] for start in range(max(len(word) - 1, 1))]
        elif not _SMALL_WORD.fullmatch(word):
            words.append(_ENDING.sub("", word))
    return words


def invitation(prompts: Sequence[PromptInfo], seat: str | None) -> PromptInfo | None:
    """Return the prompt whose `meanwhile` invites a seat to narrate, unless it has more to do."""
    own = [each for each in prompts if each.seat == seat]
    if any(not (each.aside or each.meanwhile) for each in own):
        return None
    awaited = (each for each in prompts if not each.aside)
    return next((each for each in (*own, *awaited) if each.meanwhile), None)


def written_by(
    passages: Iterable[Passage], seats: Collection[str], status: Status
) -> list[Passage]:
    """List, newest first, what the present players of some seats wrote."""
    authors = [(each.id, each.player) for each in status.seats if each.id in seats]
    return [each for each in passages if (each.seat, each.author) in authors][::-1]

"""A turn: find a card, have it answered, and move on.

A card enters the story with its answer, so one that is set aside leaves no trace there.
"""

import re

from turntale import Choice, Confirm, Narration, Option, Prompt, Seat, Table, Words, player
from turntale_cards import extras, roles
from turntale_cards.plan import Card, Pile, Way, Who, glimpse
from turntale_cards.state import Answered, Drawn, MovedOn, Secret, SecretKept, Spread

_FIRST_CARDS = 3
"""So many come with a reminder of what else a player can do."""
_REQUEST = re.compile(
    r"[?\N{FULLWIDTH QUESTION MARK}\N{ARABIC QUESTION MARK}]|\b(decide|agree on)\b"
    r"|(^|[.!:]|\b(together|group|table|now|then|first|next|please|should),?)\W*"
    r"\b(choose|pick|name|describe|invent|create|introduce|write|list|discuss|establish)\b",
    re.IGNORECASE | re.MULTILINE,
)
"""An instruction that asks for something. A wrong guess is cheap, since one tap still goes on."""


async def card(table: Table[Spread]) -> None:
    if table.state.is_over():  # It was restarted while it waited only for a follow-up.
        return
    spread, turn = table.state, table.state.turn()
    if not spread.holder:
        _begin(table)
    if spread.drawn_in not in (0, table.turn):  # The last turn was skipped.
        move_on(table, _next_place(spread), played_by=spread.holder)
    elif turn.way == Way.ANNOUNCE:
        await _announce(table)
        move_on(table, spread.place + 1)
    else:
        found = await _find(table)
        roles.tell_each(table, [found])
        played_by = await _play(table, found)
        move_on(table, spread.place if turn.repeats else _next_place(spread), played_by)


def _begin(table: Table[Spread]) -> None:
    spread = table.state
    if cuts := spread.plan().cuts:
        table.set(spread, "cut", table.draw(cuts), to=())
    extras.lay_out(table)
    roles.hand_out(table)
    table.set(spread, "holder", spread.seats[0])


def _next_place(spread: Spread) -> int:
    return spread.place + (not _evens_out(spread, spread.place))


def _evens_out(spread: Spread, place: int) -> bool:
    """The last turn of a deck with so many each comes again, until all have had theirs."""
    turns = spread.plan().turns
    if spread.legacy or not turns[place].each:
        return False
    return not any(later.each and later.deck == turns[place].deck for later in turns[place + 1 :])


def move_on(table: Table[Spread], place: int, played_by: Seat | None = None) -> None:
    """Go to the first turn from `place` on that can be played, and say whose it is."""
    spread, plan, left = table.state, table.state.plan(), table.state.turn()
    first = spread.after(played_by) if played_by else spread.whose_turn()
    in_order = sorted(spread.seats, key=lambda seat: seat < first)
    so_far = [*spread.had, played_by] if played_by and left.each else spread.had
    for number in range(place, len(plan.turns)):
        if spread.cut is not None and spread.cut <= number < plan.ending:
            continue
        turn = plan.turns[number]
        had = so_far if turn.deck == left.deck else []
        due = [seat for seat in in_order if not turn.each or had.count(seat) < turn.each]
        if due and (turn.way != Way.DRAW or spread.dealt.left(turn.piles[0].cards)):
            table.record(MovedOn(place=number, holder=due[0], had=had))
            return
        if due and _evens_out(spread, number):
            short = f"“{turn.chapter}” has run out of cards before everyone has had {turn.each}."
            table.tell(f"{short} None is left for {listed([*map(player, due)])}.", mechanic=True)
    table.record(MovedOn(place=len(plan.turns), holder=first, had=[]))


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def show(table: Table[Spread], cards: list[str], to: Seat | None = None) -> None:
    table.record(Drawn(turn=table.turn, cards=cards, legacy=False), to=to)


def draw_entry(table: Table[Spread], pile: Pile, other_than: str = "") -> str:
    """Draw part of a combined card. Entries come again only once all have been seen."""
    if table.state.dealt.left(pile.cards):
        return table.deal(table.state.dealt, pile.cards)
    return table.draw([each for each in pile.cards if each != other_than] or pile.cards)


async def _find(table: Table[Spread]) -> Card:
    spread, turn = table.state, table.state.turn()
    cards, holder, pile = spread.plan().cards, spread.whose_turn(), turn.piles[0]
    ids = pile.cards[:1]
    if turn.way == Way.COMBINE:
        ids = [draw_entry(table, each) for each in turn.piles]
    elif turn.way == Way.DRAW:
        ids = [table.deal(spread.dealt, pile.cards, to=holder)]
        if not cards[ids[0]].private:
            table.give(spread.dealt, ids[0], None)
    elif turn.way == Way.CHOOSE:
        show(table, [])
        options = [Option(id_, cards[id_].title or id_, cards[id_].text) for id_ in pile.cards]
        choice = Choice("character", "Whose part do you take?", options)
        ids = [(await table.first((Spread.whose_turn, choice))).value]
    is_hidden = turn.way == Way.DRAW and cards[ids[0]].private
    show(table, ids, to=holder if is_hidden else None)
    return in_play(spread)


async def _play(table: Table[Spread], found: Card) -> Seat | None:
    """Return whose turn it was, if it was one player's."""
    spread = table.state
    if found.who == Who.EVERYONE:
        await _ask_everyone(table, found)
    elif found.private:
        await _keep_secret(table, found, holder := spread.whose_turn())
        return holder
    elif found.who == Who.NOBODY and _REQUEST.search(found.text or found.title):
        await _offer_box(table)
    elif found.who in (Who.NOBODY, Who.NARRATOR):
        if found.who == Who.NOBODY or _narrator_goes_on(spread):
            await table.first((_everyone, _go_on))
        table.tell(face(spread), mechanic=found.who == Who.NOBODY, picture=found.picture)
    elif found.questions:
        table.tell(face(spread))
        for question in found.questions:
            prompt = Narration("answer", question.text, help=question.help)
            prompt.facts = [(found.title, found.text)] * bool(found.text)
            reply = await table.first((Spread.whose_turn, prompt))
            _tell(table, question.text, reply.seat, reply.value)
        return reply.seat
    else:
        is_open = found.who == Who.ANYONE
        answer = await table.first((_everyone if is_open else Spread.whose_turn, _question))
        _tell(table, face(spread), answer.seat, answer.value)
        return None if is_open else answer.seat
    return None


async def _offer_box(table: Table[Spread]) -> None:
    """An instruction enters the story only if someone writes what came of it."""
    reply = await table.first(
        (_everyone, _box), (_everyone, Confirm("next", "Go on without writing"))
    )
    if isinstance(reply.value, str):
        _tell(table, face(table.state), reply.seat, Words(reply.value))
    else:
        table.tell(face(table.state), mechanic=True)


def _narrator_goes_on(spread: Spread) -> bool:
    """A narrator's card needs no tap, unless another would follow at once."""
    plan = spread.plan()
    following = (id_ for turn in plan.turns[spread.place + 1 :][:1] for id_ in turn.piles[0].cards)
    return any(plan.cards[id_].who == Who.NARRATOR for id_ in following)


def _tell(table: Table[Spread], question: str, seat: Seat, answer: Words | None) -> None:
    table.tell(question, picture=in_play(table.state).picture)
    if answer:
        table.tell(answer)
        table.record(Answered(by=[seat], question=glimpse(question), answers={seat: answer}))


async def _ask_everyone(table: Table[Spread], found: Card) -> None:
    table.tell(face(table.state), picture=found.picture)
    ask = table.sealed if found.private else table.together
    answers = await ask(_everyone, _question)
    for answer in answers.values() if found.private else ():
        table.tell(answer or "")
    given = {seat: answer or "" for seat, answer in answers.items()}
    table.record(Answered(by=list(given), question=glimpse(face(table.state)), answers=given))


async def _keep_secret(table: Table[Spread], found: Card, seat: Seat) -> None:
    table.tell(f"{player(seat)} draws a private card.", mechanic=True)
    text, answer = face(table.state), None
    help = f"{found.help} Only you see this, until you choose “Reveal a secret”.".strip()
    if found.who == Who.PLAYER:
        prompt = Narration("answer", text, help=help, proposal=True, picture=found.picture)
        answer = await table.ask(seat, prompt, private=True)
    else:
        await table.ask(seat, Confirm("next", text, help=help, picture=found.picture), private=True)
    table.record(SecretKept(secret=Secret(seat=seat, card=found.id, answer=answer)), to=seat)


async def _announce(table: Table[Spread]) -> None:
    spread, turn = table.state, table.state.turn()
    show(table, [])
    cards = [spread.plan().cards[id_] for id_ in turn.piles[0].cards]
    for text in filter(None, (each.text for each in cards)):
        table.tell(text)
    roles.tell_each(table, cards)
    if turn.seconds:
        meanwhile = "Play it out. The next message comes when the time is up."
        hurry = Confirm("next", "Have the next message now", meanwhile=meanwhile)
        await table.within(turn.seconds, table.first((_everyone, hurry)))
    else:
        meanwhile = "That was the last message. Play it out."
        await table.first((_everyone, Confirm("next", "End the game", meanwhile=meanwhile)))


def in_play(spread: Spread) -> Card:
    found = spread.card()
    assert found is not None
    return found


def face(spread: Spread) -> str:
    found = in_play(spread)
    return found.face(spread.turn().chapter) + f"\n\n{found.back}" * spread.flipped


def _everyone(spread: Spread) -> list[Seat]:
    return spread.seats


def _go_on(spread: Spread) -> Confirm:
    help = _help(spread, "Anyone can go on.")
    return Confirm("next", face(spread), help=help, picture=in_play(spread).picture)


def _box(spread: Spread) -> Prompt[Words | None]:
    rule = "Talk it over. Anyone can write down what you decide, or go on without."
    help, picture = _help(spread, rule), in_play(spread).picture
    return Narration("answer", face(spread), help=help, picture=picture).optional()


def _question(spread: Spread) -> Prompt[Words | None]:
    found, rule = in_play(spread), ""
    if found.who == Who.EVERYONE:
        rule = "Everyone answers" + ", and all are shown together" * found.private + "."
    elif found.who == Who.ANYONE:
        rule = "Talk it over. Anyone can write the answer."
    elif spread.answered < _FIRST_CARDS:
        others = " or “Pass the card on”, and others can “Ask a follow-up”"
        rule = f"You can “Set it aside”{others * (len(spread.seats) > 1)}."
    prompt = Narration("answer", face(spread), help=_help(spread, rule), facts=extras.cast(spread))
    prompt.picture = found.picture
    return prompt.optional() if found.roles else prompt


def _help(spread: Spread, rule: str) -> str:
    """Actions are named in quotation marks, so that a terminal can give their commands."""
    found, options = in_play(spread), spread.sheet().options
    hints = [rule]
    if found.back and not spread.flipped:
        hints.append("It has a back: “Turn it over”.")
    if spread.turn().way == Way.COMBINE:
        hints.append("You can “Draw again”, for one part or all.")
    if spread.turn().repeats:
        hints.append(f"To finish, choose “{ending_label(spread)}”.")
    if options.next_deck_label and spread.turn().way == Way.DRAW:
        hints.append(f"“{options.next_deck_label}” leaves this deck.")
    if "x-card" in found.text.casefold():
        hints.append("The X-Card here is Pause, which names nobody.")
    return "\n".join(filter(None, (found.help, " ".join(hints).strip())))


def ending_label(spread: Spread) -> str:
    plan = spread.plan()
    if not spread.place < plan.ending < len(plan.turns):
        return "End the game"
    return spread.sheet().options.last_card_label or plan.ending_label

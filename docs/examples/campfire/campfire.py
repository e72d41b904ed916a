import turntale as tt

DECK = {
    "road": "Why did you take this road?",
    "scar": "How did you come by that scar?",
    "debt": "Whom do you still owe?",
    "song": "Which song can you not bear?",
    "door": "Which door did you leave unlocked?",
    "gift": "What were you given, and then lost?",
    "lie": "Which lie has served you best?",
    "home": "Who keeps a lamp lit for you?",
    "wolf": "What has followed you here?",
    "dawn": "Where will you go at first light?",
}


class Camp(tt.State):
    hands: dict[tt.Seat, list[str]] = {}


class Dealt(tt.Event[Camp], name="dealt", mechanic=True):
    seat: tt.Seat
    cards: list[str]

    def apply(self, camp: Camp) -> None:
        camp.hands[self.seat] = self.cards

    def tell(self, camp: Camp) -> str:
        return f"{tt.player(self.seat)} is dealt {' and '.join(self.cards)}."


class Played(tt.Event[Camp], name="played"):
    seat: tt.Seat
    card: str

    def apply(self, camp: Camp) -> None:
        camp.hands[self.seat].remove(self.card)

    def tell(self, camp: Camp) -> str:
        return f"The fire asks {tt.player(self.seat)}: {DECK[self.card]}"


class Passed(tt.Event[Camp], name="passed", mechanic=True):
    giver: tt.Seat
    taker: tt.Seat
    card: str

    def apply(self, camp: Camp) -> None:
        camp.hands[self.giver].remove(self.card)
        camp.hands[self.taker].append(self.card)

    def tell(self, camp: Camp) -> str:
        return f"{tt.player(self.giver)} passes {self.card} to {tt.player(self.taker)}."


async def deal(table: tt.Table[Camp]) -> None:
    deck = table.shuffle(list(DECK))
    for seat in table.state.seats:
        table.record(Dealt(seat=seat, cards=[deck.pop(), deck.pop()]), to=seat)


async def tale(table: tt.Table[Camp], seat: tt.Seat) -> None:
    async def pick(key: str, title: str, rule: str) -> str:
        hand = [tt.Option(card, DECK[card]) for card in table.state.hands[seat]]
        return await table.ask(seat, tt.Choice(key, title, hand, help=rule), private=True)

    if table.state.hands[seat]:  # A restarted turn may find the last card already played.
        card = await pick("play", "Play a card", "Everyone will see it, and you will answer it.")
        table.record(Played(seat=seat, card=card))
        await table.ask(seat, tt.Narration("tale", DECK[card], help="Answer as your traveller."))
    if table.state.hands[seat]:
        left = table.state.seats[table.state.seats.index(seat) - 1]
        card = await pick("pass", f"Pass a card to {tt.player(left)}", "Only you two will see it.")
        table.record(Passed(giver=seat, taker=left, card=card), to=[seat, left])


def holders(camp: Camp) -> list[tt.Seat]:
    return [seat for seat, hand in camp.hands.items() if hand]


def view(camp: Camp, viewer: tt.Seat | None) -> list[tt.Block]:
    held = tt.Fields("Cards held", [(tt.player(s), str(len(h))) for s, h in camp.hands.items()])
    hand = [tt.Item(DECK[card]) for card in camp.hands[viewer]] if viewer else []
    return [held, tt.Items("Your hand", hand)] if hand else [held]


@tt.hookimpl
def turntale_game() -> tt.Game[Camp]:
    return tt.Game(
        id="campfire",
        title="Campfire",
        summary="Travellers answer the questions on their cards, until no cards are left.",
        state=Camp,
        seats={f"traveller{n}": f"Traveller {n}" for n in range(1, 6)},
        min_players=2,
        phases=[tt.Phase(deal), tt.Phase(tale, each=holders, until=lambda c: not holders(c))],
        view=view,
    )

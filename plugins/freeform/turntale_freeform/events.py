"""The events that put things on the sheets and take them off. A secret's has a `keeper`."""

from turntale import Event, Seat, player
from turntale_freeform import by_place
from turntale_freeform.state import Campaign, Character, Page, Screen


class Added(Event[Campaign], name="added", mechanic=True, omit_defaults=True):
    page: str | int
    things: Page
    keeper: Seat = ""

    def apply(self, campaign: Campaign) -> None:
        if not self.keeper:
            by_place.find(campaign.pages(), self.page).add(self.things)
        elif page := campaign.secret_pages(self.keeper).get(str(self.page)):
            page.add(self.things)
        else:
            campaign.screens.setdefault(self.keeper, Screen()).pages[str(self.page)] = self.things


class CharacterMade(Event[Campaign], name="character_made", mechanic=True, omit_defaults=True):
    character: Character
    keeper: Seat = ""

    def apply(self, campaign: Campaign) -> None:
        holder = campaign.screens.setdefault(self.keeper, Screen()) if self.keeper else campaign
        holder.characters.append(self.character)

    def tell(self, campaign: Campaign) -> str:
        does = "brings in" if self.character.minor else "plays"
        return f"{player(self.character.owner)} {does} {self.character.name}."


class Removed(Event[Campaign], name="removed", mechanic=True, omit_defaults=True):
    page: str | int
    thing: str | int | None
    """None for a whole character."""
    keeper: Seat = ""

    def apply(self, campaign: Campaign) -> None:
        pages = campaign.secret_pages(self.keeper) if self.keeper else campaign.pages()
        page = by_place.find(pages, self.page)
        if self.thing is None:
            holder = campaign.screen(self.keeper) if self.keeper else campaign
            holder.characters = [each for each in holder.characters if each is not page]
            return
        thing = by_place.find(page.things(), self.thing)
        rest = page.keeping(lambda each: each is not thing)
        page.fields, page.counters, page.lists = rest.fields, rest.counters, rest.lists

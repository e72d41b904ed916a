"""A map and a timeline, for rulebooks that are played on those."""

from collections.abc import Iterator
from typing import Any

from turntale import (
    Action,
    Block,
    Choice,
    Event,
    Form,
    Map,
    Model,
    Moment,
    Option,
    Photo,
    Picture,
    Place,
    Refused,
    Seat,
    Sketch,
    Table,
    Text,
    Words,
    player,
    text_id,
)
from turntale_freeform.state import Campaign

_GROUP = "Map and timeline"
_DEPTHS = range(4)
_MOST_MOMENTS = 500


class Sketched(Event[Campaign], name="sketched"):
    sketch: Picture

    def apply(self, campaign: Campaign) -> None:
        campaign.sketches.append(self.sketch)


class BackdropLaid(Event[Campaign], name="backdrop_laid"):
    picture: Picture

    def apply(self, campaign: Campaign) -> None:
        campaign.backdrop = self.picture


class MomentAdded(Event[Campaign], name="moment_added"):
    title: Words
    place: str

    def apply(self, campaign: Campaign) -> None:
        campaign.timeline.add(self.place, Moment(title=self.title))

    def tell(self, campaign: Campaign) -> str:
        return f"On the timeline: {self.title}"


class Erased(Event[Campaign], name="erased"):
    id: str

    def apply(self, campaign: Campaign) -> None:
        campaign.sketches = [e for e in campaign.sketches if text_id(e.description) != self.id]
        if campaign.backdrop and text_id(campaign.backdrop.description) == self.id:
            campaign.backdrop = None
        if any(each.id == self.id for each in campaign.timeline.all()):
            campaign.timeline.remove(self.id)


class _Wanted(Model):
    title: Words
    place: str | None


def blocks(campaign: Campaign) -> Iterator[Block]:
    if campaign.sketches or campaign.backdrop:
        yield Map("The map", campaign.sketches, campaign.backdrop)
    if campaign.timeline.moments:
        yield campaign.timeline.block("The timeline")


def _sketch(table: Table[Campaign], seat: Seat, sketch: Picture) -> None:
    table.record(Sketched(sketch=sketch))


def _lay_backdrop(table: Table[Campaign], seat: Seat, picture: Picture) -> None:
    table.record(BackdropLaid(picture=picture))


def _to_add(campaign: Campaign, seat: Seat) -> Form[_Wanted]:
    help = "With no place, it comes last."
    place = Place("place", "When?", help=help, timeline=campaign.timeline, depths=_DEPTHS)
    title = Text("title", "What happens?", max_length=300)
    return Form("moment", "Add to the timeline", _Wanted, [title, place.optional()])


def _add(table: Table[Campaign], seat: Seat, wanted: _Wanted) -> None:
    if len(table.state.timeline.all()) >= _MOST_MOMENTS:
        raise Refused(f"A timeline holds {_MOST_MOMENTS} entries. Erase one first.", "too_long")
    table.record(MomentAdded(title=wanted.title, place=wanted.place or "end"))


def _erasable(campaign: Campaign) -> list[Option[str]]:
    drawn = [*reversed(campaign.sketches), *filter(None, [campaign.backdrop])]
    return [
        *(Option(text_id(each.description), each.description, group="The map") for each in drawn),
        *(Option(each.id, each.title, group="The timeline") for each in campaign.timeline.all()),
    ]


def _to_erase(campaign: Campaign, seat: Seat) -> Choice[str]:
    return Choice("erase", "Erase what?", _erasable(campaign), help="An undo brings it back.")


def _erase(table: Table[Campaign], seat: Seat, id_: str) -> None:
    (label,) = (each.label for each in _erasable(table.state) if each.id == id_)
    table.record(Erased(id=id_))
    table.tell(f"{player(seat)} erases “{label}”.", mechanic=True)


_BACKDROP = Photo("backdrop", "What goes under the map?", help="A printed map, say, to draw on.")
ACTIONS: list[Action[Campaign, Any]] = [
    Action("sketch", "Draw on the map", Sketch("sketch", "Draw on the map"), _sketch, group=_GROUP),
    Action("backdrop", "Lay a picture under the map", _BACKDROP, _lay_backdrop, group=_GROUP),
    Action("moment", "Add to the timeline", _to_add, _add, group=_GROUP, public_labels=True),
    Action("erase", "Erase", _to_erase, _erase, group=_GROUP, public_labels=True),
]

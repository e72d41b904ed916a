"""Rendering the templates. All that they are given is escaped."""

import secrets
import time
from functools import partial
from hashlib import blake2b
from typing import Any
from urllib.parse import quote_plus

import msgspec
import segno
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from turntale import Map
from turntale._client.audit_text import bars_of, luck_in_words, rolls_in_words
from turntale._client.basics import (
    LONG_LIST,
    WAITING_UNSEEN,
    barred_in_words,
    html_of,
    inline_marks,
    isolated,
    limits,
    marks_of,
    printable,
)
from turntale._client.blocks import (
    CENTRES,
    INKS,
    MOST_PINS,
    MOST_POINTS,
    MOST_STROKES,
    maps,
    outline_of,
)
from turntale._client.briefings import note_on
from turntale._client.prompts import SAID_ALOUD
from turntale._client.writing import forced_answer, writing_order
from turntale._web.drawing import board, dice, ring, word_graph
from turntale._web.forms import has_twins, in_groups, prefilled, spoken_in, written_in

TAPS = "taps"
"""Listed among the entries that a viewer can change, if they can also take actions."""


def picture_address(id_: str, move: int = 0, secrets: bool = False) -> str:
    """It is relative to a table's page, so it holds no token."""
    return (
        f"?open=picture&id={quote_plus(id_)}" + f"&move={move}" * bool(move) + "&secrets" * secrets
    )


def _map(block: Map, move: int, secrets: bool) -> Markup:
    address = partial(picture_address, move=move, secrets=secrets)
    return Markup(maps.linked(block, address, ' aria-hidden="true"'))


def _qr_code(link: str) -> Markup:
    code = segno.make(link, micro=False)
    return Markup(code.svg_inline(light="#fff", omitsize=True, title="The link, as a QR code"))


_templates = Environment(
    loader=PackageLoader("turntale._web"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)
_templates.globals.update(
    squares_of=board.squares_of,
    squares_in=board.squares_in,
    moves_by_piece=board.moves_by_piece,
    spoken_in=spoken_in,
    pips_of=dice.pips_of,
    dial_of=ring.dial_of,
    layout_of=word_graph.layout_of,
    kind_of=lambda block: block.__struct_config__.tag,
    outline_of=outline_of,
    once=lambda: secrets.token_urlsafe(12),
    written_in=written_in,
    prefilled=prefilled,
    in_groups=in_groups,
    writing_order=writing_order,
    forced_answer=forced_answer,
    qr_code=_qr_code,
    picture_address=picture_address,
    map_svg=_map,
    map_of=lambda sketch: Map("", [sketch] if sketch else []),
    has_twins=has_twins,
    SKETCH={"squares": CENTRES, "inks": INKS, "most": (MOST_STROKES, MOST_POINTS, MOST_PINS)},
    PICTURE_BYTES=limits.PICTURE_BYTES,
    prose=lambda pieces: Markup(html_of(marks_of(pieces), escape)),
    written=lambda text: Markup(html_of(inline_marks(text), escape)),
    now=time.time,
    utc=lambda seconds: time.strftime("%d %b %H:%M:%S UTC", time.gmtime(seconds)),
    bars_of=bars_of,
    note_on=note_on,
    luck_in_words=luck_in_words,
    rolls_in_words=rolls_in_words,
    SAID_ALOUD=SAID_ALOUD,
    LONG_LIST=LONG_LIST,
    TAPS=TAPS,
    WAITING_UNSEEN=WAITING_UNSEEN,
    barred_in_words=barred_in_words,
)
_templates.filters["isolated"] = isolated


def load_templates() -> None:
    """Compile them now, so that the first page does not wait for that."""
    for name in ("table.html", "parts.html", "blocks.html", "owner.html"):
        _templates.get_template(name)


class Part(msgspec.Struct, gc=False):
    """A piece of a page: a macro of `parts.html`, and its arguments. `key` is a digest of those.

    Of a part that a screen has already, only the key may be known.
    """

    key: str
    name: str = ""
    shown: tuple[object, ...] = ()

    @property
    def html(self) -> str:
        return f'<div data-key="{self.key}">{macro("parts.html", self.name, *self.shown)}</div>'


def part(name: str, *shown: object) -> Part:
    return Part(blake2b(msgspec.json.encode((name, shown)), digest_size=9).hexdigest(), name, shown)


def macro(template: str, name: str, *arguments: object) -> str:
    return _harmless(getattr(_templates.get_template(template).module, name)(*arguments))


def page(template: str, **values: Any) -> str:
    return _harmless(_templates.get_template(template).render(values))


def _harmless(html: str) -> str:
    html = str(html)
    return html if html.replace("\n", "").isprintable() else printable(html)

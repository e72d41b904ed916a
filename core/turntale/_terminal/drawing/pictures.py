"""A picture, in words."""

from turntale import Picture
from turntale._terminal.drawing.page import QUIET, Page


def draw_picture(page: Page, picture: object, indent: int, beside: str = "") -> None:
    """Its description is not repeated if the words `beside` it have that."""
    if not (isinstance(picture, Picture) and picture.id):
        return
    said = "" if picture.description in beside else f": {picture.description}"
    pins = "".join(f"; {pin.label} on {pin.square}" for pin in picture.pins)
    page.line(
        (f"[{'Sketch' if picture.is_sketch else 'Picture'}{said}{pins}]", QUIET), indent=indent
    )

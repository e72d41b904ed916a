"""Making any picture that a player has into a small, upright one with no metadata."""

import warnings
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from turntale._basics import limits
from turntale._basics.errors import Refused
from turntale._basics.paths import read_up_to

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_TURNS = {
    2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_270",
    7: "TRANSVERSE", 8: "ROTATE_90",
}  # fmt: skip
_LONGEST_SIDE = 1600
_MOST_BYTES = 700_000
"""In Base64, so many still fit in a request."""


def fitted(data: bytes, longest_side: int = _LONGEST_SIDE) -> bytes:
    """Return a PNG of a drawing, or a JPEG of a photograph. Of an animation, take the start."""
    if not data:
        raise Refused("No picture came with those words. Choose it again.", "bad_file")
    if len(data) > limits.PICTURE_BYTES:
        raise Refused(f"A picture is at most {limits.PICTURE_BYTES >> 20} MiB.", "too_long")
    image = _decoded(data, longest_side)
    if not data.startswith(b"\xff\xd8") and (image.has_transparency_data or image.getcolors(4096)):
        png = _encoded(image, "PNG")
        if len(png) <= _MOST_BYTES:
            return png
    image = _on_white(image)
    while len(jpeg := _encoded(image, "JPEG")) > _MOST_BYTES:
        image.thumbnail((max(image.size) * 4 // 5,) * 2)
    return jpeg


def read_picture(path: str | Path) -> bytes:
    """Read a picture from this machine's disk, and fit it."""
    return fitted(read_up_to(path, limits.PICTURE_BYTES))


def media_type(data: bytes) -> str:
    """Name the type of a fitted picture, or of a drawn map."""
    return {b"\x89": "image/png", b"<": "image/svg+xml"}.get(data[:1], "image/jpeg")


def _decoded(data: bytes, longest_side: int) -> "Image":
    from PIL import Image  # It is slow to import, and few commands need it.

    too_large = Refused(
        f"A picture has at most {limits.PICTURE_PIXELS // 10**6} megapixels.", "too_long"
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(BytesIO(data), formats=_FORMATS)
            if image.width * image.height > limits.PICTURE_PIXELS:
                raise too_large
            if image.mode.startswith("I"):  # It has 16 bits of grey.
                image = image.point(lambda grey: grey / 256).convert("L")
            if image.mode in ("1", "P") or "transparency" in image.info:
                image = image.convert("RGBA" if image.has_transparency_data else "RGB")
            image.thumbnail((longest_side, longest_side))
            image = _upright(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except Refused:
        raise
    except Exception:  # A damaged file can fail in a decoder in any way at all.
        raise Refused("That is not a whole PNG, JPEG, WebP or GIF picture.", "bad_file") from None
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.info = {}
    return image


def _upright(image: "Image") -> "Image":
    """The library's own way writes all the metadata again, and fails at any odd tag."""
    from PIL import ExifTags, Image

    image.load()
    with suppress(Exception):
        return image.transpose(Image.Transpose[_TURNS[image.getexif()[ExifTags.Base.Orientation]]])
    return image


def _on_white(image: "Image") -> "Image":
    from PIL import Image

    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    return paper


def _encoded(image: "Image", format: str) -> bytes:
    image.save(data := BytesIO(), format, quality=85)
    return data.getvalue()

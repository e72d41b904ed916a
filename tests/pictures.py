"""Pictures to test with."""

from io import BytesIO
from random import Random

from PIL import Image

RIVER = {
    "text": "The river bends here.",
    "strokes": [{"colour": "blue", "points": [[0, 417], [483, 529], [1000, 311]]}],
    "pins": [{"label": "The ford", "at": [483, 529]}],
}


def picture(seed=0, size=(64, 48), format="JPEG", **saving):
    """Make one of noise, so that no two seeds give the same bytes."""
    noise = Image.frombytes("RGB", (32, 24), Random(seed).randbytes(32 * 24 * 3))
    noise.resize(size, Image.Resampling.BILINEAR).save(data := BytesIO(), format, **saving)
    return data.getvalue()


def opened(data):
    return Image.open(BytesIO(data))

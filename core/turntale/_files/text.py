"""The one place where the bytes of a file become text."""

import re

from turntale._basics.marks import CLOSE, OPEN

_ENCODINGS = [
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949",
]  # fmt: skip
"""Those that editors and spreadsheet programs save in."""
# With the marks of a handle, a file could quote any text of the session.
_UNFIT = re.compile(f"[\0\x1a\ufeff\ud800-\udfff{OPEN}{CLOSE}]|\x1b\\[[0-9;]*m")


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    return "utf-8" if found in (None, "ascii") else str(found)


def doubts_about(encoding: str) -> list[str]:
    """Only UTF-8, and what has a byte order mark, can be told for certain."""
    guess = f"Its encoding is guessed to be {encoding}. If it looks wrong, save it as UTF-8."
    return [] if re.fullmatch(r"utf-\d+(-sig)?", encoding.lower()) else [guess]


def clean(text: str) -> str:
    """Remove what cannot be shown or stored, and make spaces and line endings plain."""
    return _UNFIT.sub("", text).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")

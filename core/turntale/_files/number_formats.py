"""Showing a number of an XLSX file as its cell's format does."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 12: "# ?/?", 13: "# ??/??",
    18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss",
    47: "mm:ss", **dict.fromkeys((5, 6), "$#,##0"), **dict.fromkeys((7, 8), "$#,##0.00"),
    **dict.fromkeys((14, 15, 16, 17, 22, *range(27, 32), *range(50, 59)), "yyyy"),
}  # fmt: skip
"""The formats that a file names only by their numbers."""

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|(?P<fraction>(?:# )?\?+/[?\d]+)|(?P<digits>General|@|\.?[0#?][0#?,.]*(?:E[-+]0+)?)"
    r"|(?P<half>AM/PM)|(?P<time>\[(?:h+|m+|s+)\]|h+|mm?(?!m)|s+)(?:\.0+)?|(?P<date>[ydm]+)"
    r"|(?P<padding>[_*].|\[[^\]]*\])|(?P<section>;)|(?P<mark>.)",
    re.IGNORECASE,
)
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def plain(number: float) -> str:
    return f"{number:.15g}"


def shown(number: float, code: str, epoch: datetime) -> tuple[str, str]:
    """Return what a cell shows, and its plain value unless it is a date.

    A date is spelt 2026-01-05, since its usual format depends on the reader's country.
    """
    sections: list[list[tuple[str, str]]] = [[]]
    for token in _TOKEN.finditer(code[:255]):
        kind = token.lastgroup or ""
        sections.append([]) if kind == "section" else sections[-1].append((kind, token[kind]))
    place = 1 if number < 0 else 2 if number == 0 else 0
    tokens = sections[place if place < len(sections) else 0]
    sign = "-" if number < 0 and len(sections) == 1 else ""
    kinds = [kind for kind, _ in tokens]
    if "date" in kinds and 0 <= number < 2_900_000:
        when = epoch + timedelta(seconds=round(number * 86_400))
        return str(when).removesuffix(":00").removesuffix(" 00:00"), ""
    if "date" in kinds or kinds.count("digits") > 1 or re.search(r"\[[<>=]", code):
        return plain(number), ""
    size = abs(number) * 100 ** (("mark", "%") in tokens)
    text = "".join(_piece(kind, token, size, "half" in kinds) for kind, token in tokens)
    value = str(timedelta(seconds=round(number * 86_400))) if "time" in kinds else plain(number)
    return sign + text.strip(), value


def _piece(kind: str, token: str, size: float, has_half: bool) -> str:
    match kind:
        case "digits":
            return _digits(token, size)
        case "fraction":
            whole, part = divmod(Fraction(size).limit_denominator(99), 1)
            return " ".join(str(each) for each in (whole, part) if each) or "0"
        case "half":
            return "AM" if size % 1 < 0.5 else "PM"
        case "time":
            unit = token.strip("[]").lower()
            count = round(size * 86_400) // _SECONDS[unit[0]]
            if token[0] != "[":
                count %= 24 if unit[0] == "h" else 60
            if has_half and unit[0] == "h":
                count = count % 12 or 12
            return f"{count:0{len(unit)}}"
    return "" if kind == "padding" else token


def _digits(pattern: str, size: float) -> str:
    if re.search("[eE@]|,$", pattern):  # General, text, scientific, or in thousands.
        return plain(size / 1000 ** (len(pattern) - len(pattern.rstrip(","))))
    before, point, after = pattern.partition(".")
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{Decimal(plain(size)):{',' * (',' in before)}.{len(after)}f}"
    whole, _, decimals = text.partition(".")
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    return whole.lstrip("0").zfill(before.count("0")) + point + decimals

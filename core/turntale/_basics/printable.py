"""Making a player's text safe to show. It is stored as it was typed."""

import html
import re

_ISOLATE, END_OF_ISOLATE, _LEFT_TO_RIGHT_MARK = "\u2068", "\u2069", "\u200e"

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)

# Control codes become their visible pictures. So that no text can reorder what follows it, bidi
# embeddings and overrides go too; right-to-left scripts need neither.
_REPLACEMENTS = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"},
    0x7F: 0x2421,
    **dict.fromkeys(range(0x80, 0xA0), 0xFFFD),
    **dict.fromkeys((0x2028, 0x2029), ord("\n")),
    **dict.fromkeys((*range(0x202A, 0x202F), 0x2066, 0x2067)),
}
_ENDS = _ISOLATE + END_OF_ISOLATE
_ISOLATE_OR_HALF = re.compile(f"({_ISOLATE}[^{_ENDS}\n]*{END_OF_ISOLATE})|[{_ENDS}]")


def printable(text: str) -> str:
    """Return `text` with nothing left in it that a terminal or a browser would act on.

    A bidi isolate stays if it closes on its own line, since it then touches nothing outside it.
    """
    return _ISOLATE_OR_HALF.sub(r"\1", text.translate(_REPLACEMENTS))


def isolated(text: str, among: str = "") -> str:
    """Mark right-to-left text so that it and the words that it is set `among` keep their order."""
    if text.isascii() or not _RIGHT_TO_LEFT.search(text):
        return text
    # `dir="auto"` goes by a line's first letter, even one in an isolate. The mark is a letter.
    mark = "" if _RIGHT_TO_LEFT.search(among) else _LEFT_TO_RIGHT_MARK
    lines = re.sub(f"[{_ENDS}]", "", text).split("\n")
    return mark + "\n".join(line and f"{_ISOLATE}{line}{END_OF_ISOLATE}" for line in lines)


def bracketed(text: str) -> str:
    """Mark a text as someone else's, for a program. Nothing within it can end the mark."""
    return "⟦" + text.replace("⟦", "[").replace("⟧", "]") + "⟧"


def escaped(text: str) -> str:
    """Make a text fit for HTML and for XML."""
    return html.escape(re.sub("[\ufffe\uffff]", "\ufffd", printable(text)))

"""Making a player's text safe to show. It is stored as it was typed."""

# Control codes become their visible pictures. So that no text can reorder what follows it, bidi
# embeddings and overrides go too; right-to-left scripts need neither.
_REPLACEMENTS = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"},
    0x7F: 0x2421,
    **dict.fromkeys(range(0x80, 0xA0), 0xFFFD),
    **dict.fromkeys((0x2028, 0x2029), ord("\n")),
    **dict.fromkeys((*range(0x202A, 0x202F), *range(0x2066, 0x206A))),
}


def printable(text: str) -> str:
    """Return `text` with nothing left in it that a terminal or a browser would act on."""
    return text.translate(_REPLACEMENTS)

"""The two characters that enclose a handle, which stands for a player's text."""

OPEN, CLOSE = "\ufdd0", "\ufdd1"

"""Telling players, by mail or chat, that the table waits for them.

No move sends anything. Each address remembers how far it has read the log, and a `Courier` works
out from there what it is owed. So a crash loses no nudge, whichever process made the move.
"""

"""Telling players, by mail or chat, that the table waits for them.

No move sends anything. Each address is stored with the last move that was checked for it, and a
`Courier` works out from there what to send. So a crash loses no nudge, whoever made the move.
"""

"""Playing at a terminal. It knows no game: all that it asks and draws comes from statuses.

`loop` runs a `TerminalGame`: it tells what has happened, puts one `Dialog`, and reads one line.
"""

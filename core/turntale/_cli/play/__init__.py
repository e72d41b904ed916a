"""Playing at a terminal. It knows no game: all that it asks and draws comes from statuses.

`loop` runs a `Sitting`: it tells what has happened, puts one `Question`, and reads one line.
"""

"""The limits past which a request is refused at once."""

TEXT = 10_000
LONG_TEXT = 50_000
"""What a prompt can allow, as for a letter."""
NAME = 100
TITLE = 200
SEATS = 32
REQUEST_BYTES = 1 << 20
NESTING = 32
EVENTS_IN_A_MOVE = 10_000
TURNS_IN_A_MOVE = 1_000
STORED_LINE_BYTES = 128 * 2**20

FILE_BYTES = 8 * 2**20
FILES = 5
"""With so many of the largest size, a session's first move still fits a line of an archive."""
PICTURE_BYTES = 40 * 2**20
PICTURE_PIXELS = 70_000_000
PICTURES = 1_000
PICTURES_BYTES = 48 * 2**20
"""All of a game's pictures together, once they are scaled down."""
UNPACKED_BYTES = 64 * 2**20
CHARACTERS = 16_000_000
"""In all the cells of a file together."""
ROWS = 60_000
CELLS = 2_000_000
"""Counting the empty ones above and to the left of any that is filled."""
LONGEST_WAIT_SECONDS = 365 * 24 * 3600

LONG_LIST = 12
"""A list of more options than this is grouped and can be searched. A brief status leaves it out."""

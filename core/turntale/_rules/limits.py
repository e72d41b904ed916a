"""The limits past which a request is refused at once."""

TEXT = 10_000
NAME = 100
TITLE = 200
SEATS = 32
REQUEST_BYTES = 1 << 20
NESTING = 32
EVENTS_IN_A_MOVE = 10_000
TURNS_IN_A_MOVE = 1_000
STORED_LINE_BYTES = 64 * 2**20

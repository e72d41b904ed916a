"""Reading a session's log, and working out its state at any move."""

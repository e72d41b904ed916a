"""The files that a game takes, and the readers for them. They read bytes, and never a path."""

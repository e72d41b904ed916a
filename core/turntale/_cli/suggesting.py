"""Commands for a person to copy."""

import shlex
from collections.abc import Sequence


def command_line(
    db: str | None, command: str, session: str, *values: str, flags: Sequence[str] = ()
) -> str:
    """Spell a command on a session of the same store, ready for a shell."""
    # An address may hold a password.
    store = ["--db", "URL" if "://" in db else db] if db else []
    if session.startswith("-"):  # It would be taken for a flag.
        return shlex.join(["turntale", *store, command, *flags, "--", session, *values])
    return shlex.join(["turntale", *store, command, session, *values, *flags])

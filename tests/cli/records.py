"""Reading what a session holds, to compare it with another or with itself."""


def played(cli, session):
    """Return the owner's log without what differs between two playings of the same moves."""
    lines = cli("log", session, "--all", "--json").lines
    return [{k: v for k, v in line.items() if k not in ("session", "hash", "at")} for line in lines]


def last(cli, session):
    return played(cli, session)[-1]


def stored(cli):
    """Return every session of the store, byte for byte."""
    return [cli("export", each["session"]).out for each in cli.ok("sessions")["sessions"]]

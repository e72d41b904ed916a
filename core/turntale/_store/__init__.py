"""Where sessions are kept: in memory, in a SQL database, or in an archive file."""

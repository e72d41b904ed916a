"""Brings a database up to the current format. Importing this is slow, so do it only then."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

# Alembic keeps the running migration in globals, so two threads would use each other's connections.
_MIGRATING = threading.Lock()


def migrate(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _MIGRATING:
        command.upgrade(config, "head")

"""Reading a store's address, and opening the back end that it names."""

import re
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode

from turntale._basics.errors import Fault
from turntale._basics.extras import missing_extra
from turntale._basics.paths import expanded
from turntale._store.memory import MemoryStorage
from turntale._store.storage import Storage

_IN_MEMORY = (":memory:", "sqlite://", "sqlite:///", "sqlite:///:memory:", "sqlite://:memory:")
_CONNINFO = re.compile(
    r"\s*(\w+\s*=.*\s)?(host(addr)?|port|dbname|user|password|service)\s*=", re.DOTALL
)
_POSTGRES_URL = re.compile(r"\s*postgres(?:ql)?(?:\+\w+)?://(.*)", re.DOTALL | re.IGNORECASE)
# The password runs to the last `@` that is not in the query.
_PASSWORD = re.compile(r"([^:/?]*:)((?:(?!\?\w+=).)*)@", re.DOTALL)


def is_in_memory(db: str) -> bool:
    return db in _IN_MEMORY


def file_of(db: str) -> Path | None:
    """Return the SQLite file that an address names, if it names one."""
    if is_in_memory(db) or _conninfo(db):
        return None
    scheme, is_url, rest = db.partition("://")
    if is_url and scheme != "sqlite":
        kind = f"a {scheme}://" if scheme.isalnum() else "that"
        message = f"Turntale cannot use {kind} address. Give a path, or postgresql://."
        raise Fault(message, "not_a_store")
    return expanded(rest.removeprefix("/") if is_url else db)


def connect(db: str) -> Storage:
    if is_in_memory(db):
        return MemoryStorage()
    from turntale._store.sql import SqlStorage

    if path := file_of(db):
        from turntale._store.sqlite import Sqlite

        return SqlStorage(Sqlite(path))
    try:
        from turntale._store.postgres import Postgres
    except ImportError:
        raise missing_extra("postgres", "PostgreSQL") from None
    return SqlStorage(Postgres(_conninfo(db)))


def _conninfo(db: str) -> str:
    """Return an address of PostgreSQL's as libpq takes it, or for any other, nothing."""
    if _CONNINFO.match(db):
        return db
    if not (url := _POSTGRES_URL.match(db)):
        return ""
    rest = url[1]
    if login := _PASSWORD.match(rest):  # libpq would end it at its first `@` or `/`.
        rest = f"{login[1]}{quote(unquote(login[2]), safe='')}@{rest[login.end() :]}"
    rest, _, query = rest.partition("?")
    options = urlencode(_options(query), quote_via=quote)
    return f"postgresql://{rest}?{options}".removesuffix("?")


def _options(query: str) -> dict[str, str]:
    """Read a query as SQLAlchemy does, to which `host=a:1&host=b:2` is `host=a,b&port=1,2`."""
    pairs = parse_qsl(query)
    hosts = [value.partition(":") for key, value in pairs if key == "host"]
    if len(hosts) < 2 and not any(host and port.isdecimal() for host, _, port in hosts):
        return dict(pairs)
    names, _, ports = zip(*hosts, strict=True)
    return dict(pairs) | {"host": ",".join(names), "port": ",".join(ports)}

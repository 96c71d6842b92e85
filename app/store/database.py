"""Connections to SQLite or Postgres, and the little SQL in which the two differ."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Double, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from app.errors import StartupError
from app.settings import Settings

# The database is unreachable, locked, full or read-only: the same work may succeed later.
OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)

APPLICATION_NAME = "tagtide"

_POOL_SIZE = 10
_SQLITE_ARGUMENTS = {"timeout": 60}
_POSTGRES_ARGUMENTS = {
    "application_name": APPLICATION_NAME,
    "connect_timeout": 5,
    "tcp_user_timeout": 30_000,
}
# A transaction left open keeps Postgres from vacuuming.
_POSTGRES_SESSION = ["SET idle_in_transaction_session_timeout = '60s'", "SET TIME ZONE 'UTC'"]
_SQLITE_SESSION = [
    "PRAGMA foreign_keys = ON",
    "PRAGMA synchronous = FULL",
    "PRAGMA journal_size_limit = 67108864",
]


class Database:
    def __init__(self, settings: Settings) -> None:
        self.url = _url(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        # In autocommit a read is one round trip; `write` opens its own transaction.
        self.engine = create_engine(
            self.url,
            isolation_level="AUTOCOMMIT",
            pool_size=_POOL_SIZE,
            max_overflow=0,
            pool_use_lifo=True,
            pool_pre_ping=not self.is_sqlite,
            hide_parameters=True,
            connect_args=_SQLITE_ARGUMENTS if self.is_sqlite else _POSTGRES_ARGUMENTS,
        )
        event.listen(self.engine, "connect", self._prepare_session)

    def read(self) -> AbstractContextManager[Connection]:
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction. SQLite takes its lock at once, since it cannot wait for it later."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
            yield connection

    def _prepare_session(self, connection: Any, _record: Any) -> None:
        for statement in _SQLITE_SESSION if self.is_sqlite else _POSTGRES_SESSION:
            connection.execute(statement)


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.private_dir() / "tagtide.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise StartupError(
            "TAGTIDE_DATABASE_URL must look like postgresql://user:password@host/database. "
            "Unset it to keep SQLite in the data directory."
        )
    return url.set(drivername="postgresql+psycopg")


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that has `on_conflict_do_update`."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


class clock(FunctionElement[float]):
    """Seconds since 1970 by the database's clock, so that machines need not agree on the time."""

    type = Double()
    inherit_cache = True


@compiles(clock, "sqlite")
def _sqlite_clock(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(clock, "postgresql")
def _postgres_clock(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"

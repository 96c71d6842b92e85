"""Bring the database to this version's schema, or refuse to run on another."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from app import VERSION
from app.errors import StartupError
from app.store.database import Database

_MIGRATION_LOCK = int.from_bytes(b"tagtide")


def migrate(database: Database) -> None:
    """Apply the missing revisions in one transaction. Several processes may try at once."""
    with _alone(database) as connection:
        if _is_current(connection):
            return
        config = _config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def check_schema(database: Database) -> None:
    with database.read() as connection:
        if not _is_current(connection):
            raise StartupError(
                f"The database's schema is older than tagtide {VERSION}'s. Run `tagtide migrate`."
            )


def _is_current(connection: Connection) -> bool:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in _revisions():
        raise StartupError(
            f"The database was migrated by a tagtide newer than {VERSION}. Upgrade this one."
        )
    return revision == _revisions()[0]


@contextmanager
def _alone(database: Database) -> Iterator[Connection]:
    if database.is_sqlite:
        # SQLite does not wait for a rival while it changes the journal mode.
        with open(f"{database.url.database}.lock", "w") as lock:  # noqa: PTH123
            fcntl.flock(lock, fcntl.LOCK_EX)
            with database.read() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            # A change that queues behind a long query would block every query behind itself.
            connection.exec_driver_sql("SET LOCAL lock_timeout = '30s'")
        yield connection


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "migrations:")
    return config


@cache
def _revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]

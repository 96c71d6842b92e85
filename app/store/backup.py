"""Backing up the embedded database."""

from pathlib import Path

from app.errors import StartupError
from app.store.database import Database


def back_up(database: Database, file: Path) -> None:
    """Write one consistent copy, which only its owner may read. It never overwrites a file."""
    if not database.is_sqlite:
        raise StartupError("This backs up SQLite. For Postgres, use pg_dump.")
    if not Path(str(database.url.database)).exists():
        raise StartupError(f"There is no database at {database.url.database}. Give --data-dir.")
    file.touch(mode=0o600, exist_ok=False)
    try:
        with database.read() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(file),))
    except BaseException:
        file.unlink()  # half a backup must not pass for one
        raise

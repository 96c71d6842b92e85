"""Reading people's files as they saved them. DuckDB is loaded only when one is read."""

from pathlib import Path

from app.files.options import FileOptions
from app.files.reading import FileEvents, FileSeries, Reading

__all__ = [
    "FileEvents",
    "FileOptions",
    "FileSeries",
    "Reading",
    "holds_users",
    "read_events",
    "read_series",
]


def read_series(
    path: Path,
    options: FileOptions,
    *,
    freq: str | None = None,
    timezone: str | None = None,
    start: str | None = None,
    end: str | float | None = None,
) -> Reading[FileSeries]:
    """A table's series, or a log's events counted by period from `start` through `end`."""
    import app.files.reader as reader

    return reader.read_series(path, options, freq, timezone, start, end)


def read_events(
    path: Path, options: FileOptions, *, timezone: str | None = None
) -> Reading[FileEvents]:
    """Each user's event times."""
    import app.files.reader as reader

    return reader.read_events(path, options, timezone)


def holds_users(path: Path, options: FileOptions) -> bool:
    """Whether the file is a log of users' events, for a job that takes users or series."""
    import app.files.reader as reader

    return reader.holds_users(path, options)

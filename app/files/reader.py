"""The steps of reading: format, header, the columns' roles, and then the rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.files.body import Body
from app.files.engine import open_engine
from app.files.formats import open_sheet
from app.files.header import find_header
from app.files.logs import count_log, gather_users
from app.files.options import FileOptions
from app.files.reading import FileEvents, FileSeries, Item, Reading
from app.files.roles import Casting, Roles, time_columns
from app.files.tables import read_table
from core.errors import DataError
from core.timeline import Frequency
from core.timeline.clock import Clock


def read_series(
    path: Path,
    options: FileOptions,
    freq: str | None,
    timezone: str | None,
    start: str | None,
    end: str | float | None,
) -> Reading[FileSeries]:
    with _opened(path, options, "questions") as (body, casting):
        if not casting.is_log(body.scattered):
            roles = casting.for_table(body.times_repeat)
            return _described(read_table(body, roles, _clock(timezone), start), body, roles)
        if not isinstance(end, str | None):
            raise DataError(f"end is {end}, but the file is a log of dated events; give a date")
        roles = casting.for_log()
        reading = count_log(body, roles, Frequency.parse(freq or "D"), timezone, start, end)
        return _described(reading, body, roles)


def read_events(path: Path, options: FileOptions, timezone: str | None) -> Reading[FileEvents]:
    with _opened(path, options, "all") as (body, casting):
        roles = casting.for_events(body.scattered)
        return _described(gather_users(body, roles, _clock(timezone)), body, roles)


def holds_users(path: Path, options: FileOptions) -> bool:
    with _opened(path, options, "all") as (body, casting):
        return casting.has_users(body.scattered)


@contextmanager
def _opened(path: Path, options: FileOptions, default_posts: str) -> Iterator[tuple[Body, Casting]]:
    with open_engine() as engine:
        sheet = open_sheet(path, engine, options, default_posts)
        header = find_header(sheet)
        times = time_columns(header, options)
        body = Body(engine, sheet, header, times, options)
        with body.parsing():
            yield body, Casting(header, times, options)


def _clock(timezone: str | None) -> Clock:
    return Clock.named(timezone) if timezone else Clock()


def _described(reading: Reading[Item], body: Body, roles: Roles) -> Reading[Item]:
    used = {*body.times, *roles.columns}
    unused = [c.name for c in body.header.columns if c not in used and (c.heading or c.filled)]
    return Reading(reading.items, roles.report() | reading.report | {"unused_columns": unused})

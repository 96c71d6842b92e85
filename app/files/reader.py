"""The steps of reading: format, header, the columns' roles, and then the rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.files.across import find_across
from app.files.cells import Content
from app.files.engine import open_engine
from app.files.formats import is_dump, open_sheet
from app.files.header import find_header
from app.files.logs import count_log, gather_users
from app.files.options import FileOptions, Posts
from app.files.packing import unpacked
from app.files.periods import Counting
from app.files.reading import FileEvents, FileSeries, Item, Reading
from app.files.roles import Casting, Roles
from app.files.tables import read_table
from app.files.time_columns import time_columns
from app.files.timed import TimedBody
from app.files.unpivoting import unpivoted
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
    with _opened(path, options, "questions") as body:
        casting = Casting(body)
        if not casting.is_log:
            roles = casting.for_table()
            return _described(read_table(body, roles, Clock.named(timezone), start), body, roles)
        if not isinstance(end, str | None):
            raise DataError(f"end is {end}, but the file is a log of dated events; give a date")
        roles = casting.for_log()
        reading = count_log(
            body, roles, Counting(Frequency.parse(freq or "D"), timezone, start, end)
        )
        if not options.layout and casting.has_numbers:
            reading.report["notes"].append(
                "Each row was counted as one event. To add up a column instead, set layout=log "
                "and value_columns; to take its values as they are, set layout=table."
            )
        return _described(reading, body, roles)


def read_events(path: Path, options: FileOptions, timezone: str | None) -> Reading[FileEvents]:
    with _opened(path, options, "all") as body:
        roles = Casting(body).for_events()
        return _described(gather_users(body, roles, Clock.named(timezone)), body, roles)


def holds_users(path: Path, options: FileOptions) -> bool:
    with open_engine() as engine:
        path, _ = unpacked(path, engine.folder, options.sheet)
        if is_dump(path):  # parsing it takes long
            return True
        with _opened(path, options, "all") as body:
            return Casting(body).has_users


@contextmanager
def _opened(path: Path, options: FileOptions, default_posts: Posts) -> Iterator[TimedBody]:
    with open_engine() as engine:
        path, member = unpacked(path, engine.folder, options.sheet)
        sheet = open_sheet(path, engine, options, default_posts)
        sheet.report.update({"zipped_file": member} if member else {})
        if across := find_across(sheet, options):
            sheet = unpivoted(sheet, across, options.key_columns, engine.folder / "long.csv")
            options = options.model_copy(update={"key_columns": []})
        header = find_header(sheet)
        body = TimedBody(engine, sheet, header, time_columns(header, options.time_column), options)
        with body.parsing():
            yield body


def _described(reading: Reading[Item], body: TimedBody, roles: Roles) -> Reading[Item]:
    used = {*body.times, *roles.columns}
    unused = [
        column.name
        for column in body.header.columns
        if column not in used and (column.heading or column.content is not Content.EMPTY)
    ]
    report = reading.report | roles.report() | {"unused_columns": unused}
    # What the sheet says comes first, and stands.
    return Reading(reading.items, body.sheet.report | report | body.sheet.report)

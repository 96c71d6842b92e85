"""Series from a table of values, long or wide."""

from collections.abc import Iterator

import numpy as np

from app.files.accounting import TALLY, Report, account
from app.files.limits import MAX_KEYS, MAX_POINTS, check_limit
from app.files.numbers import Numbers, read_numbers
from app.files.reading import FileSeries, Reading
from app.files.roles import Roles
from app.files.selection import between, choose_series, key_sql
from app.files.timed import TimedBody
from core.arrays import Bools, Floats, Ints
from core.errors import DataError
from core.timeline import Stamps
from core.timeline.clock import Clock


def read_table(
    body: TimedBody, roles: Roles, clock: Clock, start: str | None
) -> Reading[FileSeries]:
    engine, options, columns = body.engine, body.options, [*roles.values, *roles.regressors]
    report = account(body, *engine.row(f"SELECT {TALLY} FROM {body.rows}"))
    check_limit(report["rows"] * len(columns), MAX_POINTS, "values", "name fewer value_columns")
    engine.rows(f"""
        CREATE TABLE dated AS SELECT t, utc_offset, {key_sql(roles.keys)} AS key,
            [{", ".join(column.sql for column in columns)}] AS cells
        FROM {body.rows} WHERE t NOTNULL
    """)
    stamps = body.stamps(*engine.arrays("SELECT t, utc_offset FROM dated"))
    numbers = read_numbers(body, "dated", columns)
    rows_by_key = _rows_by_key(body, roles, stamps)

    in_range = between(stamps, [start, options.since], options.until, clock)
    _note_left_out(~in_range, "outside the dates asked for", report)
    observed = _before_closing_blanks(stamps, numbers.values)
    _note_left_out(in_range & ~observed, "that close the table without a value", report)
    filled = _filled_columns(roles, numbers.values, report)
    wanted = in_range & observed
    found = [
        series
        for key, rows in rows_by_key.items()
        for series in _series_of(key, rows[wanted[rows]], stamps, numbers, roles, filled)
    ]
    if not found:
        raise DataError("no row lies within the dates asked for; check start, since and until")
    totals = np.array([np.nansum(series.y) for series in found])
    chosen = choose_series([series.unique_id for series in found], totals, options, report["notes"])
    return Reading([found[at] for at in chosen], report | {"decimal": numbers.decimal})


def _rows_by_key(body: TimedBody, roles: Roles, stamps: Stamps) -> dict[str, Ints]:
    keys, groups = body.engine.arrays(f"""
        SELECT key, list_sort(list(rowid)) FROM dated
        GROUP BY key ORDER BY min(rowid) LIMIT {MAX_KEYS + 1}
    """)
    check_limit(len(keys) * len(roles.values), MAX_KEYS, "series")
    if roles.keys and "" in keys:
        place = body.place_of(roles.keys[0], "")
        raise DataError(f"{place}: the series' name is missing; fill it in or remove the row")
    # A stray repeat fails its series alone; this many mean that the layout was misjudged.
    times = stamps.sort_keys()
    if stamps.dated and 3 * sum(len(np.unique(times[rows])) for rows in groups) < 2 * len(times):
        raise DataError(
            "many dates appear several times in one series; name the key_columns that tell the "
            "rows apart, or set layout=log to count them (or to add up one of value_columns)"
        )
    return dict(zip(keys, groups, strict=True))


def _before_closing_blanks(stamps: Stamps, values: Floats) -> Bools:
    """A sheet often has its dates filled in ahead; those periods are yet to be observed."""
    times = stamps.sort_keys()
    known = times[~np.isnan(values).all(axis=1)]
    return times <= (known if known.size else times).max()


def _filled_columns(roles: Roles, values: Floats, report: Report) -> list[int]:
    filled = np.flatnonzero(~np.isnan(values[:, : len(roles.values)]).all(axis=0)).tolist()
    if not filled:
        raise DataError("the file has dates but no values; export it again, or set value_columns")
    if empty := sorted(set(range(len(roles.values))) - set(filled)):
        names = ", ".join(repr(roles.values[at].name) for at in empty)
        report["notes"].append(f"Skipped columns that hold no values: {names}.")
    return filled


def _series_of(
    key: str, rows: Ints, stamps: Stamps, numbers: Numbers, roles: Roles, filled: list[int]
) -> Iterator[FileSeries]:
    """One for each column of values, named by the key, the column, or both."""
    if not rows.size:
        return
    own_stamps, values, bounded = stamps[rows], numbers.values[rows].T, numbers.bounded[rows].T
    regressors = {c.name: values[at] for at, c in enumerate(roles.regressors, len(roles.values))}
    for at in filled:
        column, notes = roles.values[at], []
        if len(roles.values) == 1:
            name = key or column.heading or "y"
        else:
            name = f"{key}/{column.name}" if key else column.name
        if (halved := values[at][bounded[at]]).size:
            example = f"<{2 * halved[0]:g} as {halved[0]:g}"
            notes.append(
                f"Read cells that give a bound as half of it ({example}): {halved.size:,}."
            )
        yield FileSeries(name, own_stamps, np.ascontiguousarray(values[at]), regressors, notes)


def _note_left_out(rows: Bools, why: str, report: Report) -> None:
    if rows.any():
        report["notes"].append(f"Left out rows {why}: {rows.sum():,}.")

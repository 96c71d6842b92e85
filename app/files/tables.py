"""Series from a table of values, long or wide."""

import numpy as np

from app.files.body import Body
from app.files.limits import MAX_KEYS, MAX_POINTS, check_limit
from app.files.numbers import read_numbers
from app.files.reading import FileSeries, Reading
from app.files.roles import Roles
from app.files.selection import between, choose, key_sql, twin_notes, wanted_tags
from core.arrays import Bools, Floats, Ints
from core.errors import DataError
from core.timeline import Stamps
from core.timeline.clock import Clock


def read_table(body: Body, roles: Roles, clock: Clock, start: str | None) -> Reading[FileSeries]:
    engine, options, columns = body.engine, body.options, [*roles.values, *roles.regressors]
    tally = engine.row(f"SELECT {body.tally} FROM {body.rows}")
    report = body.account(*tally)
    check_limit(tally[0] * len(columns), MAX_POINTS, "values", "name fewer value_columns")
    engine.rows(f"""
        CREATE TABLE dated AS SELECT t, utc_offset, {key_sql(roles.keys)} AS key,
            [{", ".join(column.sql for column in columns)}] AS cells
        FROM {body.rows} WHERE t NOTNULL
    """)
    stamps = body.stamps(*engine.arrays("SELECT t, utc_offset FROM dated"))
    numbers = read_numbers(body, "dated", columns)
    keys, groups = engine.arrays(
        "SELECT key, list(rowid) FROM dated GROUP BY 1 ORDER BY min(rowid)"
    )
    check_limit(len(keys) * len(roles.values), MAX_KEYS, "series")
    if roles.keys and "" in keys:
        place = body.place_of(roles.keys[0], "")
        raise DataError(f"{place}: the series' name is missing; fill it in or remove the row")
    _refuse_repeats(stamps, groups)

    in_range = between(stamps, [start, options.since], options.until, clock)
    unknown = np.isnan(numbers.values)
    empty = np.asarray(unknown[:, : len(roles.values)].all(axis=0))
    wanted = in_range & _before_closing_blanks(stamps, np.asarray(~unknown.all(axis=1)))
    found = []
    for key, group in zip(keys, groups, strict=True):
        rows = np.sort(group[wanted[group]])
        regressors = {
            column.name: numbers.values[rows, at]
            for at, column in enumerate(roles.regressors, len(roles.values))
        }
        for at in np.flatnonzero(~empty) if rows.size else ():
            name = roles.values[at].heading or ("y" if len(empty) == 1 else roles.values[at].name)
            name = (key if len(empty) == 1 else f"{key}/{name}") if roles.keys else name
            notes = _bound_notes(numbers.values[rows, at][numbers.bounded[rows, at]])
            found.append(
                FileSeries(name, stamps[rows], numbers.values[rows, at], regressors, notes)
            )
    series = _selected(found, body)

    report["decimal"] = numbers.decimal
    if empty.any():
        names = ", ".join(repr(roles.values[at].name) for at in np.flatnonzero(empty))
        report["notes"].append(f"Skipped columns that hold no values: {names}.")
    for left_out, why in (
        (~in_range, "outside the dates asked for"),
        (in_range & ~wanted, "that close the table without a value"),
    ):
        if left_out.any():
            report["notes"].append(f"Left out rows {why}: {left_out.sum():,}.")
    if len(series) < len(found):
        report["notes"].append(f"Kept {len(series):,} of {len(found):,} series.")
    return Reading(series, report)


def _refuse_repeats(stamps: Stamps, groups: list[Ints]) -> None:
    """A stray repeat fails its series alone; this many mean that the layout was misjudged."""
    if not stamps.dated:
        return
    times = stamps.sort_keys()
    if 2 * sum(len(np.unique(times[group])) for group in groups) <= len(stamps) > 2:
        raise DataError(
            "most dates appear several times in one series; name the key_columns that tell the "
            "rows apart, or set layout=log to count them (or to add up one of value_columns)"
        )


def _before_closing_blanks(stamps: Stamps, has_value: Bools) -> Bools:
    """A sheet often has its dates filled in ahead; those periods are yet to be observed."""
    if not has_value.any():
        raise DataError("the file has dates but no values; export it again, or set value_columns")
    times = stamps.sort_keys()
    return times <= times[has_value].max()


def _bound_notes(halved: Floats) -> list[str]:
    if not halved.size:
        return []
    example = f"<{2 * halved[0]:g} as {halved[0]:g}"
    return [f"Read cells that give only a bound as half of it ({example}): {halved.size:,}."]


def _selected(found: list[FileSeries], body: Body) -> list[FileSeries]:
    if not found:
        raise DataError("no row lies within the dates asked for; check start, since and until")
    names = [series.unique_id for series in found]
    twins = twin_notes(names)
    for series in found:
        series.notes.extend(twins.get(series.unique_id, []))
    totals = np.array([np.nansum(series.y) for series in found])
    return [found[at] for at in choose(names, totals, wanted_tags(body.options), body.options.top)]

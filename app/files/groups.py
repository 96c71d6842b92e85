"""One pass over a log that gathers its events by key."""

from dataclasses import dataclass

import numpy as np

from app.files.accounting import TALLY, Report, account
from app.files.header import Column
from app.files.limits import MAX_KEYS, check_limit
from app.files.numbers import read_numbers
from app.files.timed import TimedBody
from core.arrays import Floats
from core.errors import DataError
from core.timeline import Stamps

EVERY_ROW = "'events'"  # SQL for the key of a log that has none


@dataclass(frozen=True)
class Group:
    key: str  # empty for the rows that lack one
    events: Stamps
    amounts: Floats | None


def gather(
    body: TimedBody, key: str, several: bool = False, amount: Column | None = None
) -> tuple[list[Group], Report]:
    """By first event. `key` is SQL: null leaves a row out, and with `several` it is a list."""
    if not body.format.dated:
        name = body.times[0].name
        raise DataError(f"column {name!r} holds no dates; set date_format or time_column")
    engine, rows = body.engine, body.rows
    if amount is not None:
        engine.rows(f"CREATE TABLE log AS SELECT *, [{amount.sql}] AS cells FROM {rows}")
        rows = "(SELECT *, count(t) OVER (ROWS UNBOUNDED PRECEDING) - 1 AS n FROM log)"
    keys, times, places, *tally = engine.arrays(f"""
        SELECT key, coalesce(list(t - utc_offset) FILTER (t NOTNULL), []) AS times,
            {"list(n) FILTER (t NOTNULL)" if amount else "0"} AS places, {TALLY}
        FROM (SELECT *, {f"unnest({key})" if several else key} AS key FROM {rows})
        GROUP BY key ORDER BY min(t), key LIMIT {MAX_KEYS + 2}
    """)
    check_limit(len(keys) - 1, MAX_KEYS, "series or users")
    if several:  # a row was tallied once for each of its keys
        tally = list(engine.row(f"SELECT {TALLY} FROM {rows}"))
    report = account(body, *(int(np.sum(counts)) for counts in tally))
    amounts = None if amount is None else _amounts(body, amount, report)
    groups = [
        Group(name, body.stamps(at, np.zeros_like(at)), None if amounts is None else amounts[place])
        for name, at, place in zip(keys.tolist(), times, places, strict=True)
        if name is not None and len(at)
    ]
    return groups, report


def with_keys(groups: list[Group], report: Report, noun: str) -> list[Group]:
    for group in groups:
        if not group.key:
            report["notes"].append(f"Left out rows that name no {noun}: {len(group.events):,}.")
    if len(groups) == 1 and not groups[0].key:
        raise DataError(f"no row names a {noun}; fill in its column, or remove that")
    return [group for group in groups if group.key]


def _amounts(body: TimedBody, column: Column, report: Report) -> Floats:
    amounts = read_numbers(body, "(FROM log WHERE t NOTNULL)", [column]).values[:, 0]
    if unknown := np.isnan(amounts).sum():
        report["notes"].append(f"Rows without a value add nothing: {unknown:,}.")
    return np.nan_to_num(amounts)

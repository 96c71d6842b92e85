"""Logs, with one row for each event: counted by period and key, or gathered by user."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.files.body import Body
from app.files.engine import literals
from app.files.limits import MAX_KEYS, MAX_POINTS, check_limit
from app.files.numbers import read_numbers
from app.files.periods import counted_periods
from app.files.reading import FileEvents, FileSeries, Reading
from app.files.roles import Roles
from app.files.selection import (
    between,
    choose,
    key_sql,
    lists_tags,
    tags_sql,
    twin_notes,
    wanted_tags,
)
from core.arrays import Floats
from core.errors import DataError
from core.timeline import Frequency, Stamps
from core.timeline.clock import Clock

_EVERY_ROW = "events"  # the name of the one series or user of a log that has no key


@dataclass(frozen=True)
class _Groups:
    keys: list[str]  # the rows without a key come under ""
    events: list[Stamps]
    amounts: list[Floats | None]
    report: dict[str, Any]


def count_log(
    body: Body,
    roles: Roles,
    freq: Frequency,
    timezone: str | None,
    start: str | None,
    end: str | None,
) -> Reading[FileSeries]:
    split = lists_tags(roles.keys)
    key = f"unnest({tags_sql(roles.keys)})" if split else key_sql(roles.keys)
    groups = _gather(body, roles, key, split)
    periods = counted_periods(groups.events, freq, timezone, start, end, body.options)
    window, notes = periods.window, groups.report["notes"]

    kept = _with_key(groups, bool(roles.keys), "tag or key")
    inside = [
        _count_inside(events, window.start, window.end, window.clock) for events in groups.events
    ]
    kept.sort(key=lambda at: (-inside[at], groups.keys[at]))
    names = [groups.keys[at] or _EVERY_ROW for at in kept]
    totals = np.array([inside[at] if (a := groups.amounts[at]) is None else a.sum() for at in kept])
    chosen = choose(names, totals, wanted_tags(body.options), body.options.top)
    check_limit(
        len(chosen) * window.size,
        MAX_POINTS,
        f"values to count ({len(chosen):,} series of {window.size:,} periods)",
        "set top, tags, since or a coarser freq",
    )
    if outside := sum(len(groups.events[kept[at]]) - inside[kept[at]] for at in chosen):
        notes.append(f"Left out events outside the periods counted: {outside:,}.")
    if len(chosen) < len(names):
        notes.append(f"Kept {len(chosen):,} of {len(names):,} series.")
    notes.extend(periods.notes)

    twins, series = twin_notes(names), []
    for at in chosen:
        steps = window.steps(groups.events[kept[at]]) + 1
        y = np.bincount(steps, groups.amounts[kept[at]], window.size + 2)[1:-1].astype(np.float64)
        series.append(
            FileSeries(names[at], periods.stamps, y, {}, periods.notes + twins.get(names[at], []))
        )
    return Reading(series, groups.report | {"freq": str(freq), "timezone": timezone})


def gather_users(body: Body, roles: Roles, clock: Clock) -> Reading[FileEvents]:
    options, tags = body.options, wanted_tags(body.options)
    key = key_sql([roles.user] if roles.user else [])
    if tags:
        if not roles.keys:
            raise DataError("tags: no column holds tags; name it in key_columns")
        key = f"if(list_has_any({tags_sql(roles.keys)}, {literals(tags)}), {key}, NULL)"
    groups = _gather(body, roles, key, split=False)
    notes = groups.report["notes"]

    users = []
    for at in _with_key(groups, roles.user is not None, "user"):
        events = groups.events[at]
        if options.since or options.until:
            events = events[between(events, [options.since], options.until, clock)]
        if len(events):
            users.append(FileEvents(groups.keys[at] or _EVERY_ROW, events))
    if not users:
        raise DataError(
            "no user has an event with those tags and dates; check tags, since and until"
        )
    totals = np.array([len(user.stamps) for user in users])
    users = [users[at] for at in choose([user.user for user in users], totals, [], options.top)]
    if left_out := groups.report["rows"] - sum(len(user.stamps) for user in users):
        notes.append(f"Left out {left_out:,} of {groups.report['rows']:,} rows in all.")
    return Reading(users, groups.report)


def _gather(body: Body, roles: Roles, key: str, split: bool) -> _Groups:
    """One pass over the file gives each key's times. Rows whose key is null are left out."""
    if not body.format.dated:
        raise DataError(
            f"column {body.times[0].name!r} holds no dates; set date_format or time_column"
        )
    engine, rows, amounts = body.engine, body.rows, None
    if roles.values:
        engine.rows(f"CREATE TABLE log AS SELECT *, [{roles.values[0].sql}] AS cells FROM {rows}")
        rows = "(SELECT *, count(t) OVER (ROWS UNBOUNDED PRECEDING) - 1 AS n FROM log)"
    keys, times, places, *tally = engine.arrays(f"""
        SELECT key, coalesce(list(t - utc_offset) FILTER (t NOTNULL), []) AS times,
            {"list(n) FILTER (t NOTNULL)" if roles.values else "0"} AS places, {body.tally}
        FROM (SELECT *, {key} AS key FROM {rows}) GROUP BY key
        ORDER BY list_min(times), key LIMIT {MAX_KEYS + 2}
    """)
    check_limit(len(keys) - 1, MAX_KEYS, "series or users")
    if split:  # a row was tallied once for each of its tags
        tally = list(engine.row(f"SELECT {body.tally} FROM {rows}"))
    report = body.account(*(int(np.sum(counts)) for counts in tally))
    if roles.values:
        amounts = read_numbers(body, "(FROM log WHERE t NOTNULL)", roles.values).values[:, 0]
        if unknown := np.isnan(amounts).sum():
            report["notes"].append(f"Rows without a value add nothing: {unknown:,}.")
    used = [at for at, key in enumerate(keys.tolist()) if key is not None and len(times[at])]
    return _Groups(
        [keys[at] for at in used],
        [body.stamps(times[at], np.zeros(len(times[at]), np.int64)) for at in used],
        [None if amounts is None else np.nan_to_num(amounts[places[at]]) for at in used],
        report,
    )


def _with_key(groups: _Groups, keyed: bool, noun: str) -> list[int]:
    if keyed and "" in groups.keys:
        count = len(groups.events[groups.keys.index("")])
        groups.report["notes"].append(f"Left out rows that name no {noun}: {count:,}.")
    return [at for at, key in enumerate(groups.keys) if key or not keyed]


def _count_inside(events: Stamps, start: int, end: int, clock: Clock) -> int:
    instants = events.instants(clock)
    return int(np.count_nonzero((start <= instants) & (instants < end)))

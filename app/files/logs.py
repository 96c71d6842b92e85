"""Logs, with one row for each event: counted by period and key, or gathered by user."""

import numpy as np

from app.files.engine import literals
from app.files.groups import EVERY_ROW, Group, gather, with_keys
from app.files.limits import MAX_POINTS, check_limit
from app.files.periods import Counting, counted_periods
from app.files.reading import FileEvents, FileSeries, Reading
from app.files.roles import Roles
from app.files.selection import (
    between,
    choose,
    choose_series,
    key_sql,
    lists_tags,
    tags_sql,
    wanted_tags,
)
from app.files.timed import TimedBody
from core.arrays import Floats
from core.errors import DataError
from core.timeline import Window
from core.timeline.clock import Clock


def count_log(body: TimedBody, roles: Roles, counting: Counting) -> Reading[FileSeries]:
    several = lists_tags(roles.keys)
    key = tags_sql(roles.keys) if several else key_sql(roles.keys) if roles.keys else EVERY_ROW
    groups, report = gather(body, key, several, *roles.values)
    periods = counted_periods([group.events for group in groups], counting, body.options)
    window = periods.window

    groups = sorted(with_keys(groups, report, "tag or key"), key=lambda g: (-len(g.events), g.key))
    inside = [_inside(group, window) for group in groups]
    totals = np.array([len(g.events) if g.amounts is None else g.amounts.sum() for g in inside])
    chosen = choose_series([group.key for group in groups], totals, body.options, report["notes"])
    what = f"values to count ({len(chosen):,} series of {window.size:,} periods)"
    check_limit(
        len(chosen) * window.size, MAX_POINTS, what, "set top, tags, since or a coarser freq"
    )
    if outside := sum(len(groups[at].events) - len(inside[at].events) for at in chosen):
        report["notes"].append(f"Left out events outside the periods counted: {outside:,}.")
    report["notes"] += periods.notes
    series = [
        FileSeries(groups[at].key, periods.stamps, _sums(inside[at], window), {}, [*periods.notes])
        for at in chosen
    ]
    return Reading(series, report | {"freq": str(counting.freq), "timezone": counting.timezone})


def gather_users(body: TimedBody, roles: Roles, clock: Clock) -> Reading[FileEvents]:
    options = body.options
    key = key_sql([roles.user]) if roles.user else EVERY_ROW
    if tags := wanted_tags(options):
        if not roles.keys:
            raise DataError("tags: no column holds tags; name it in key_columns")
        key = f"if(list_has_any({tags_sql(roles.keys)}, {literals(tags)}), {key}, NULL)"
    groups, report = gather(body, key)
    users = [FileEvents(group.key, group.events) for group in with_keys(groups, report, "user")]
    if options.since or options.until:
        kept = (u.stamps[between(u.stamps, [options.since], options.until, clock)] for u in users)
        users = [FileEvents(u.user, left) for u, left in zip(users, kept, strict=True) if len(left)]
    if not users:
        raise DataError("no event has those tags and dates; check tags, since and until")
    totals = np.array([len(user.stamps) for user in users])
    users = [users[at] for at in choose([user.user for user in users], totals, [], options.top)]
    if tags or options.since or options.until or options.top:
        events = sum(len(user.stamps) for user in users)
        report["notes"].append(f"Kept {events:,} of {report['rows']:,} events.")
    return Reading(users, report)


def _inside(group: Group, window: Window) -> Group:
    instants = group.events.instants(window.clock)
    kept = (window.start <= instants) & (instants < window.end)
    if kept.all():
        return group
    return Group(
        group.key, group.events[kept], None if group.amounts is None else group.amounts[kept]
    )


def _sums(group: Group, window: Window) -> Floats:
    return np.bincount(window.steps(group.events), group.amounts, window.size).astype(np.float64)

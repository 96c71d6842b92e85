"""Prometheus metrics, read from the database at each scrape."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy import Connection, func, select

from app.jobs import counters, roster
from app.jobs.records import ACTIVE, Status
from app.kinds import KIND_NAMES
from app.store.database import Database, clock
from app.store.tables import jobs, parts

Totals = dict[tuple[str, str], float]


class JobMetrics(Collector):
    def __init__(self, database: Database) -> None:
        self._database = database

    def collect(self) -> Iterator[Metric]:
        with self._database.read() as connection:
            gauges = [_active_jobs(connection), *_queue(connection)]
            totals = counters.totals(connection)
        yield from gauges
        yield from (_endings(totals), _durations(totals))
        yield _by_kind(totals, counters.FAILED_RESULTS, "Series and users that failed alone.")
        yield _by_kind(totals, counters.LOST_PARTS, "Parts queued again after losing a process.")


def _active_jobs(connection: Connection) -> Metric:
    query = select(jobs.c.kind, jobs.c.status, func.count()).where(jobs.c.turn.is_not(None))
    rows = connection.execute(query.group_by(jobs.c.kind, jobs.c.status))
    counts = {(kind, status): count for kind, status, count in rows}
    gauge = GaugeMetricFamily("tagtide_jobs_active", "Jobs not ended.", labels=["kind", "status"])
    for kind in KIND_NAMES:
        for status in ACTIVE:
            gauge.add_metric([kind, status], counts.get((kind, status), 0))
    return gauge


def _queue(connection: Connection) -> Iterator[Metric]:
    query = select(func.count(), clock() - func.min(jobs.c.turn)).select_from(parts.join(jobs))
    depth, age = connection.execute(query.where(parts.c.worker.is_(None))).one()
    yield GaugeMetricFamily("tagtide_queue_depth", "Parts that wait for a process.", depth)
    yield GaugeMetricFamily(
        "tagtide_queue_age_seconds", "The longest that a job has waited for its turn.", age or 0
    )
    yield GaugeMetricFamily(
        "tagtide_processes", "Fitting processes of live workers.", roster.live_processes(connection)
    )


def _endings(totals: Totals) -> Metric:
    counter = CounterMetricFamily("tagtide_jobs_ended", "Jobs ended.", labels=["kind", "status"])
    for kind in KIND_NAMES:
        for status in (status for status in Status if status not in ACTIVE):
            counter.add_metric([kind, status], totals[kind, status])
    return counter


def _durations(totals: Totals) -> Metric:
    histogram = HistogramMetricFamily(
        "tagtide_job_seconds", "Time from a job's acceptance to its end.", labels=["kind"]
    )
    bounds = counters.DURATION_BOUNDS
    for kind in KIND_NAMES:
        counts = accumulate(totals[kind, counters.duration_bucket(bound)] for bound in bounds)
        buckets = list(zip(map(floatToGoString, bounds), counts, strict=True))
        histogram.add_metric([kind], buckets, totals[kind, counters.SECONDS])
    return histogram


def _by_kind(totals: Totals, name: str, description: str) -> Metric:
    counter = CounterMetricFamily(f"tagtide_{name.replace(' ', '_')}", description, labels=["kind"])
    for kind in KIND_NAMES:
        counter.add_metric([kind], totals[kind, name])
    return counter

"""Totals of how jobs ended. They live in the database, so any API process can report them."""

from bisect import bisect_left
from collections import defaultdict

from sqlalchemy import Connection, select

from app.store.database import upsert
from app.store.tables import counters

DURATION_BOUNDS = (0.05, 0.25, 1, 5, 30, 120, 600, 3_600, float("inf"))
SECONDS = "seconds"
FAILED_RESULTS = "failed results"
LOST_PARTS = "lost parts"


def duration_bucket(bound: float) -> str:
    return f"up to {bound} s"


def count_ending(connection: Connection, kind: str, status: str, seconds: float) -> None:
    bucket = duration_bucket(DURATION_BOUNDS[bisect_left(DURATION_BOUNDS, seconds)])
    add(connection, kind, {SECONDS: seconds, status: 1, bucket: 1})


def add(connection: Connection, kind: str, amounts: dict[str, float]) -> None:
    statement = upsert(connection, counters)
    statement = statement.on_conflict_do_update(
        index_elements=["kind", "name"], set_={"value": counters.c.value + statement.excluded.value}
    )
    rows = [{"kind": kind, "name": name, "value": amount} for name, amount in amounts.items()]
    connection.execute(statement, rows)


def totals(connection: Connection) -> dict[tuple[str, str], float]:
    """By kind and name; zero for what has not been counted yet."""
    rows = connection.execute(select(counters))
    return defaultdict(float, {(row.kind, row.name): row.value for row in rows})

"""Freeing the Postgres locks of a process that froze in the middle of a transaction.

Postgres's timeouts do not cover this. Many rows are sent as a pipeline, and a session that waits
for the rest of one is neither idle nor running a statement.
"""

from sqlalchemy import text

from app.store.database import APPLICATION_NAME, Database

_END_STALLED = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = :name AND usename = session_user AND datname = current_database()
      AND wait_event_type = 'Client'
      AND state_change < now() - make_interval(secs => :seconds)
      AND pid IN (
        SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity WHERE wait_event_type = 'Lock'
      )
""")


def end_stalled_sessions(database: Database, seconds: float) -> int:
    """Roll back our sessions that block another and have been silent this long. Count them."""
    with database.read() as connection:
        return sum(connection.scalars(_END_STALLED, {"name": APPLICATION_NAME, "seconds": seconds}))

"""The tables. A test holds the migrations to these definitions."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()


def _job_id(*, primary_key: bool = True) -> Column[str]:
    owner = ForeignKey("jobs.id", ondelete="CASCADE")
    return Column("job_id", Text, owner, primary_key=primary_key, nullable=False)


_ACTIVE = text("turn IS NOT NULL")
_DELETED = text("deleted")

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),  # sorts by time of creation
    Column("kind", Text, nullable=False),
    Column("action", Text, nullable=False),  # "" or, for a job made from another, e.g. "update"
    Column("name", Text),
    Column("parent_id", Text),  # no foreign key: a job outlives its parent
    Column("status", Text, nullable=False),
    Column("stage", Text),
    Column("done", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("error", Text),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("started_at", DateTime(timezone=True)),
    Column("finished_at", DateTime(timezone=True)),
    Column("version", Text, nullable=False),
    Column("turn", Double),  # when it was last served; null once it has ended
    Column("deleted", Boolean, nullable=False),  # hidden, but still the source of an active job
    Column("idempotency_key", Text, unique=True),
    Column("request_digest", Text, nullable=False),
    Column("request_bytes", BigInteger, nullable=False),
    Column("file_query", Text),  # the options sent beside a file; null for a JSON request
    Column("options", Text),
    Column("summary", Text),
    Column("context", LargeBinary),
    Index("jobs_by_kind", "kind", "id"),
    Index("jobs_by_status", "status", "id"),
    Index("jobs_by_name", "name", "id"),
    Index("jobs_by_finish", "finished_at"),
    Index("jobs_by_turn", "turn", sqlite_where=_ACTIVE, postgresql_where=_ACTIVE),
    Index("jobs_to_purge", "id", sqlite_where=_DELETED, postgresql_where=_DELETED),
)

# The jobs that an active job draws on, which must stay until it ends.
sources = Table(
    "sources",
    metadata,
    _job_id(),
    Column("source_id", Text, ForeignKey("jobs.id"), primary_key=True, index=True),
)

# A body that waits to be read. It arrives before its job exists, so it has no foreign key.
uploads = Table(
    "uploads",
    metadata,
    Column("job_id", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("received_at", Double, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

inputs = Table(
    "inputs",
    metadata,
    _job_id(),
    Column("position", Integer, primary_key=True),
    Column("key", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index("inputs_by_key", "job_id", "key", unique=True),
)

results = Table(
    "results",
    metadata,
    _job_id(),
    Column("position", Integer, primary_key=True),
    Column("key", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("label", Integer),
    Column("document", Text, nullable=False),
    Column("model", Text),
    Column("state", LargeBinary),
    Index("results_listed", "job_id", "position", "status", "key"),  # spares a search the wide rows
)

# Work still to do. A part waits while `worker` is null, and its row goes when it is finished.
parts = Table(
    "parts",
    metadata,
    _job_id(),
    Column("stage", Text, primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("stop", Integer, nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("blame", Integer, nullable=False),
    Column("worker", Text, index=True),
    Column("pid", Integer),
    Column("claimed_at", Double),
    Column("lease_until", Double, index=True),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("processes", Integer, nullable=False),
    Column("alive_until", Double, nullable=False),
)

# Running totals for the metrics, which must not fall when jobs are deleted.
counters = Table(
    "counters",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", Double, nullable=False),
)

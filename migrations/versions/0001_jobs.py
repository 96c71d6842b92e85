"""The first schema: jobs with their uploads, inputs, parts and results."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_VIEWS = {
    "sqlite": [
        """
        CREATE VIEW forecast_points AS
        SELECT r.job_id, j.name, r.key AS unique_id, point.key + 1 AS step, point.value AS ds,
               json_extract(r.document, '$.mean[' || point.key || ']') AS mean,
               json_extract(r.document, '$.median[' || point.key || ']') AS median,
               CAST(band.key AS REAL) AS level,
               json_extract(band.value, '$[' || point.key || ']') AS lo,
               json_extract(r.document, '$.hi."' || band.key || '"[' || point.key || ']') AS hi
        FROM results r
        JOIN jobs j ON j.id = r.job_id
        JOIN json_each(r.document, '$.ds') point
        LEFT JOIN json_each(r.document, '$.lo') band
        WHERE j.kind = 'forecasts' AND j.status = 'succeeded' AND NOT j.deleted
        """,
        """
        CREATE VIEW hyperparameters AS
        SELECT r.job_id, j.kind, j.name, r.key, h.key AS parameter, h.value
        FROM results r
        JOIN jobs j ON j.id = r.job_id
        JOIN json_each(r.model, '$.hyperparameters') h
        WHERE j.status = 'succeeded' AND NOT j.deleted
        """,
    ],
    "postgresql": [
        """
        CREATE VIEW forecast_points AS
        SELECT r.job_id, j.name, r.key AS unique_id, point.step, point.ds,
               (d.body -> 'mean' ->> point.step::int - 1)::float8 AS mean,
               (d.body -> 'median' ->> point.step::int - 1)::float8 AS median,
               band.key::float8 AS level,
               (band.value ->> point.step::int - 1)::float8 AS lo,
               (d.body -> 'hi' -> band.key ->> point.step::int - 1)::float8 AS hi
        FROM results r
        JOIN jobs j ON j.id = r.job_id
        CROSS JOIN LATERAL (SELECT r.document::jsonb AS body OFFSET 0) d
        CROSS JOIN jsonb_array_elements_text(d.body -> 'ds') WITH ORDINALITY point (ds, step)
        LEFT JOIN jsonb_each(d.body -> 'lo') band ON true
        WHERE j.kind = 'forecasts' AND j.status = 'succeeded' AND NOT j.deleted
        """,
        """
        CREATE VIEW hyperparameters AS
        SELECT r.job_id, j.kind, j.name, r.key, h.key AS parameter, h.value::float8 AS value
        FROM results r
        JOIN jobs j ON j.id = r.job_id
        CROSS JOIN json_each_text(r.model::json -> 'hyperparameters') h
        WHERE j.status = 'succeeded' AND NOT j.deleted
        """,
    ],
}


def upgrade() -> None:
    _create_jobs()
    _create_data()
    _create_work()
    dialect = op.get_context().dialect.name
    for view in _VIEWS[dialect]:
        op.get_bind().exec_driver_sql(view)
    if dialect == "postgresql":  # compressing these costs more time than all else in storing them
        for table, column in (("uploads", "data"), ("inputs", "data"), ("results", "state")):
            op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STORAGE EXTERNAL")


def _job_id() -> sa.Column[str]:
    return sa.Column(
        "job_id", sa.Text, sa.ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True
    )


def _create_jobs() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("parent_id", sa.Text),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("stage", sa.Text),
        sa.Column("done", sa.Integer, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True)),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("turn", sa.Double),
        sa.Column("deleted", sa.Boolean, nullable=False),
        sa.Column("idempotency_key", sa.Text, unique=True),
        sa.Column("request_digest", sa.Text, nullable=False),
        sa.Column("request_bytes", sa.BigInteger, nullable=False),
        sa.Column("file_query", sa.Text),
        sa.Column("options", sa.Text),
        sa.Column("summary", sa.Text),
        sa.Column("context", sa.LargeBinary),
    )
    for column in ("kind", "status", "name"):
        op.create_index(f"jobs_by_{column}", "jobs", [column, "id"])
    op.create_index("jobs_by_finish", "jobs", ["finished_at"])
    for name, column, where in (
        ("jobs_by_turn", "turn", sa.text("turn IS NOT NULL")),
        ("jobs_to_purge", "id", sa.text("deleted")),
    ):
        op.create_index(name, "jobs", [column], sqlite_where=where, postgresql_where=where)
    op.create_table(
        "sources",
        _job_id(),
        sa.Column("source_id", sa.Text, sa.ForeignKey("jobs.id"), primary_key=True, index=True),
    )


def _create_data() -> None:
    op.create_table(
        "uploads",
        sa.Column("job_id", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("received_at", sa.Double, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "inputs",
        _job_id(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_index("inputs_by_key", "inputs", ["job_id", "key"], unique=True)
    op.create_table(
        "results",
        _job_id(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("label", sa.Integer),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("model", sa.Text),
        sa.Column("state", sa.LargeBinary),
    )
    op.create_index("results_listed", "results", ["job_id", "position", "status", "key"])


def _create_work() -> None:
    op.create_table(
        "parts",
        _job_id(),
        sa.Column("stage", sa.Text, primary_key=True),
        sa.Column("start", sa.Integer, primary_key=True),
        sa.Column("stop", sa.Integer, nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("blame", sa.Integer, nullable=False),
        sa.Column("worker", sa.Text, index=True),
        sa.Column("pid", sa.Integer),
        sa.Column("claimed_at", sa.Double),
        sa.Column("lease_until", sa.Double, index=True),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("processes", sa.Integer, nullable=False),
        sa.Column("alive_until", sa.Double, nullable=False),
    )
    op.create_table(
        "counters",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Double, nullable=False),
    )

"""The yardstick for polling: a FastAPI route that reads one row, and does nothing else."""

from typing import Any

from fastapi import FastAPI
from sqlalchemy import create_engine, text

from app.settings import Settings
from app.store.database import Database

application = FastAPI()
_engine = create_engine(Database(Settings()).url, isolation_level="AUTOCOMMIT", pool_size=10)
_QUERY = text("SELECT id, status, done, total FROM jobs WHERE id = :id")


@application.get("/v1/jobs/{job_id}")
def poll(job_id: str) -> dict[str, Any]:
    with _engine.connect() as connection:
        return connection.execute(_QUERY, {"id": job_id}).one()._asdict()

"""From the id in a path, which may be `latest`, to its job."""

from app.errors import InvalidRequest
from app.jobs import catalog
from app.jobs.catalog import JobRow
from app.jobs.kind import Kind
from app.jobs.records import Job, Options
from app.services import Services

LATEST = "latest"


def find_job(services: Services, kind: str | None, job_id: str, name: str | None = None) -> JobRow:
    with services.database.read() as connection:
        if kind and job_id == LATEST:
            return catalog.latest(connection, kind, name)
        if name is not None:
            raise InvalidRequest.at([(["name"], "it selects a job only with `latest` as the id")])
        return catalog.find(connection, job_id, kind)


def finished_job(
    services: Services, kind: Kind[Options], job_id: str, name: str | None
) -> Job[Options]:
    """The job behind a sub-path, which must have succeeded."""
    row = catalog.require_success(find_job(services, kind.name, job_id, name))
    return services.archive.job(row.id, kind.options)

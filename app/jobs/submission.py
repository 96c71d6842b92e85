"""Making a job from a request: commit it with its input, and only then wake a worker."""

import hashlib
import logging
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, insert
from sqlalchemy.exc import IntegrityError

from app import VERSION
from app.errors import InvalidRequest, Overloaded, TooLarge
from app.jobs import catalog, intake, lifecycle, sources, uploads
from app.jobs.intake import FileQuery
from app.jobs.kind import Kind
from app.jobs.records import Intake, Status
from app.logs import fields
from app.schemas import JobOptions
from app.services import Services
from app.store.database import clock
from app.store.encoding import to_json, to_json_text
from app.store.tables import jobs

log = logging.getLogger(__name__)

# A JSON body up to this size is validated at once; a worker reads a larger one.
IMMEDIATE_BYTES = 2**20


@dataclass(frozen=True)
class Envelope:
    """All of a request but its body."""

    kind: Kind[Any]
    address: str  # as it was asked for: `latest` may mean another parent when a request is repeated
    parent_id: str | None
    file_query: FileQuery | None  # None for a JSON request
    idempotency_key: str | None


class Submission:
    """A request on its way in: `add` each chunk of the body but the last, then `commit`."""

    def __init__(self, services: Services, envelope: Envelope, announced_bytes: int) -> None:
        self._services, self._envelope, self._kind = services, envelope, envelope.kind
        self._id = f"{time.time_ns() // 1000:014x}{secrets.token_hex(9)}"
        self._chunks = self._bytes = 0
        self._digest = hashlib.sha256(to_json([envelope.address, envelope.file_query]))
        self._given: JobOptions | None = None
        self._announced_bytes = announced_bytes

    @property
    def has_chunks(self) -> bool:
        return self._chunks > 0

    def add(self, chunk: bytes) -> None:
        self._admit(chunk)
        with self._services.database.write() as connection:
            uploads.add_chunk(connection, self._id, self._chunks, chunk)
        self._chunks += 1

    def commit(self, last_chunk: bytes) -> str:
        """Make the job and return its id, or that of the job which this request repeats."""
        self._admit(last_chunk)
        if not self._bytes:
            raise InvalidRequest(
                "The body is empty. Send JSON, or a file with --data-binary @FILE."
            )
        if earlier := self._repeated_job():
            return earlier
        taken = self._take_at_once(last_chunk)
        try:
            with self._services.database.write() as connection:
                self._insert(connection, taken, last_chunk)
        except IntegrityError:
            if earlier := self._repeated_job():  # its twin was committed in between
                return earlier
            raise
        log.info("job accepted", extra=fields(job_id=self._id, kind=self._kind.name))
        self._services.waker.wake()
        return self._id

    def close(self) -> None:
        """Remove the chunks that were stored, unless they became a job's."""
        if not self._services.archive.holds(self._id):
            with self._services.database.write() as connection:
                uploads.discard(connection, self._id)

    def _admit(self, chunk: bytes) -> None:
        """Refuse the request as early as possible, before the chunk is stored."""
        self._bytes += len(chunk)
        self._digest.update(chunk)
        size = max(self._bytes, self._announced_bytes)
        limit = self._services.settings.max_json_bytes
        if self._envelope.file_query is None and size > limit:
            raise TooLarge(f"A JSON request may have {limit:,} bytes. Send a file instead.")
        if not self.has_chunks:
            if self._envelope.file_query is not None:
                self._given, _ = intake.parse_query(self._kind, self._envelope.file_query)
            self._check_backlog(size)

    def _check_backlog(self, size: int) -> None:
        settings, key = self._services.settings, self._envelope.idempotency_key
        with self._services.database.read() as connection:
            count, queued = catalog.backlog(connection)
            full = count >= settings.max_queued_jobs or queued + size > settings.max_queued_bytes
            if full and not (key and catalog.by_idempotency_key(connection, key)):
                raise Overloaded(f"{count:,} jobs of {queued:,} bytes wait. Try again later.")

    def _repeated_job(self) -> str | None:
        if (key := self._envelope.idempotency_key) is None:
            return None
        with self._services.database.read() as connection:
            earlier = catalog.by_idempotency_key(connection, key)
        if earlier and earlier.request_digest != self._digest.hexdigest():
            fault = f"it was used for another request, job {earlier.id}; choose a new one"
            raise InvalidRequest.at([(["Idempotency-Key"], fault)])
        return earlier.id if earlier else None

    def _take_at_once(self, body: bytes) -> Intake | None:
        if self._envelope.file_query is not None or self._bytes > IMMEDIATE_BYTES:
            return None
        self._given = intake.parse_request(self._kind, body)
        if self._sources():
            return None
        return intake.take_request(self._kind, self._given, self._services.archive, None)

    def _sources(self) -> set[tuple[str, str]]:
        named = set(self._kind.sources(self._given)) if self._given else set()
        parent_id = self._envelope.parent_id
        return named | {(self._kind.name, parent_id)} if parent_id else named

    def _insert(self, connection: Connection, taken: Intake | None, last_chunk: bytes) -> None:
        row = {
            "id": self._id,
            "kind": self._kind.name,
            "action": self._kind.action,
            "name": self._given and self._given.name,
            "parent_id": self._envelope.parent_id,
            "status": Status.PENDING,
            "stage": lifecycle.READ_STAGE,
            "done": 0,
            "total": 0,
            "created_at": datetime.now(UTC),
            "version": VERSION,
            "deleted": False,
            "idempotency_key": self._envelope.idempotency_key,
            "request_digest": self._digest.hexdigest(),
            "request_bytes": self._bytes,
            "file_query": to_json_text(self._envelope.file_query),
        }
        connection.execute(insert(jobs).values(turn=clock()), row)
        sources.keep(connection, self._id, self._sources())
        if taken:
            lifecycle.store_intake(connection, self._kind, self._id, taken)
        else:
            uploads.add_chunk(connection, self._id, self._chunks, last_chunk)
            lifecycle.add_parts(connection, self._id, lifecycle.READ_STAGE, [(0, 0)])

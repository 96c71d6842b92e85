"""The one family of errors that clients see, as RFC 9457 problem documents."""

import errno
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, ClassVar

from core.errors import CoreError, FitError

MAX_LISTED_FAULTS = 20


class Problem(Exception):
    """An error whose `detail` names the cause and the remedy."""

    status: ClassVar[int] = 500
    code: ClassVar[str] = "internal-error"
    headers: ClassVar[Mapping[str, str]] = {}

    def __init__(self, detail: str, **extensions: Any) -> None:
        super().__init__(detail)
        self.detail = detail
        self.extensions = extensions

    def document(self) -> dict[str, Any]:
        return {
            "type": f"urn:tagtide:{self.code}",
            "title": self.code.replace("-", " ").capitalize(),
            "status": self.status,
            "detail": self.detail,
            **self.extensions,
        }


class Unauthorized(Problem):
    status, code = 401, "key-needed"
    headers = {"WWW-Authenticate": "Bearer"}


class Forbidden(Problem):
    status, code = 403, "forbidden"


class NotFound(Problem):
    status, code = 404, "not-found"


class Conflict(Problem):
    status, code = 409, "conflict"


class TooLarge(Problem):
    status, code = 413, "too-large"


class InvalidRequest(Problem):
    status, code = 422, "invalid-request"

    @classmethod
    def at(cls, faults: Iterable[tuple[Sequence[str | int], str]]) -> "InvalidRequest":
        """Report faults, each a path into the request and what is wrong there."""
        errors = [
            {"field": _spell_path(path), "detail": detail}
            for path, detail in islice(faults, MAX_LISTED_FAULTS)
        ]
        lines = (": ".join(filter(None, error.values())) for error in errors[:3])
        return cls("; ".join(lines), errors=errors)


class UnusableData(Problem):
    status, code = 422, "unusable-data"


class FitFailed(Problem):
    status, code = 422, "fit-failed"


class Overloaded(Problem):
    status, code = 429, "queue-full"
    headers = {"Retry-After": "10"}


class Unavailable(Problem):
    status, code = 503, "unavailable"
    headers = {"Retry-After": "2"}


class ProcessLost(Problem):
    code = "process-lost"


class TimedOut(Problem):
    code = "time-limit"


class StartupError(Exception):
    """The process cannot start as it is set up. The message says how to mend that."""


def as_problem(error: Exception) -> Problem:
    """What a client may be told of `error`. An unforeseen one says nothing of its cause."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, CoreError):
        return (FitFailed if isinstance(error, FitError) else UnusableData)(str(error))
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Unavailable("The service's disk is full. Send this again once there is room.")
    return Problem(
        f"tagtide failed unexpectedly ({type(error).__name__}). Its log has the details; "
        "please report them."
    )


def _spell_path(path: Sequence[str | int]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")

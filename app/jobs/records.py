"""What a job is made of, as the kinds of job see it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, TypeVar

from app.errors import Problem
from app.schemas import JobOptions
from core.arrays import PlainData

Options = TypeVar("Options", bound=JobOptions)


class Status(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.PENDING, Status.RUNNING)


@dataclass(frozen=True)
class Job(Generic[Options]):
    """A job whose input has been read."""

    id: str
    options: Options
    summary: dict[str, Any]  # JSON that clients see beside the results
    context: PlainData  # what its stages share, which clients do not see


@dataclass(frozen=True)
class Input:
    """One series or user."""

    key: str
    data: PlainData
    size: int  # points or events: what the cost of its work is estimated from


@dataclass(frozen=True)
class Result:
    """What was found for one input."""

    fields: dict[str, Any] = field(default_factory=dict)  # JSON or arrays, served as they are
    notes: list[str] = field(default_factory=list)
    model: dict[str, Any] | None = None  # JSON that describes the fit, also for SQL
    state: PlainData | None = None  # what rebuilds the fit
    label: int | None = None  # what a page of results can be filtered by
    error: Problem | None = None


@dataclass(frozen=True)
class Intake:
    """A request or file, read and ready to be worked on."""

    options: JobOptions
    inputs: list[Input]
    summary: dict[str, Any] = field(default_factory=dict)
    context: PlainData = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """What a part of a job produced. Each piece adds to, or replaces, what the job has."""

    results: dict[int, tuple[str, Result]] = field(default_factory=dict)  # position: key, result
    summary: dict[str, Any] = field(default_factory=dict)
    context: PlainData = field(default_factory=dict)

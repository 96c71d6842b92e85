"""What a kind of job must supply. Subclass `Kind` and list it in `app/kinds.py`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, cast

from pydantic import BaseModel

from app.files import FileOptions
from app.jobs.archive import Archive, StoredResult
from app.jobs.records import Input, Intake, Job, Options, Outcome, Result
from app.schemas import JobOptions, level_name

Table = Mapping[str, Any]  # column: a list or array, or one value that every row repeats


@dataclass(frozen=True)
class EachInput(Generic[Options]):
    """A stage that is cut into parts and spread over all workers. An input fails alone."""

    name: str
    # Called once a part, so that it can set up what the inputs share.
    prepare: Callable[[Job[Options]], Callable[[Input], Result]]
    # About how long one core takes over an input of this size. Parts are cut by it.
    seconds: Callable[[Options, int], float]


@dataclass(frozen=True)
class WholeJob(Generic[Options]):
    """A stage that one process does, with every input and earlier result at hand."""

    name: str
    run: Callable[[Job[Options], Archive], Outcome]


Stage = EachInput[Options] | WholeJob[Options]


class Kind(ABC, Generic[Options]):
    name: ClassVar[str]  # as in /v1/{name}
    # A subclass with an action makes jobs from a parent, at /v1/{name}/{id}/{action}.
    action: ClassVar[str] = ""

    request: ClassVar[type[JobOptions]]  # a JSON body
    query: ClassVar[type[JobOptions]]  # the options that go beside a file
    options: type[Options]  # the options as they are stored

    def key(self, options: Options) -> str:
        """What a result calls the id of its input."""
        return "unique_id"

    def sources(self, given: Any) -> list[tuple[str, str]]:
        """The kind and id of each other job that a request or query names.

        They must have succeeded, and are kept, as a parent is, until this job ends. A job with
        a source or a parent is taken in by a worker, so `take` may copy much from them.
        """
        return []

    @abstractmethod
    def take(self, request: Any, archive: Archive, parent_id: str | None) -> Intake:
        """Turn a valid JSON request into the job's input."""

    @abstractmethod
    def read(
        self, path: Path, query: Any, layout: FileOptions, archive: Archive, parent_id: str | None
    ) -> Intake:
        """Turn a file into the job's input."""

    @abstractmethod
    def stages(self, options: Options) -> Sequence[Stage[Options]]:
        """The job's stages, in order. By the end of them every input must have a result."""

    def render(self, job: Job[Options], results: Iterator[StoredResult]) -> Iterator[bytes]:
        """Each result as JSON. A kind that stores its results compactly expands them here."""
        return (result.document.encode() for result in results)

    @abstractmethod
    def columns(self, job: Job[Options]) -> list[str]:
        """The columns of `?format=csv` and `rows`, apart from the key and `error`."""

    @abstractmethod
    def table(self, job: Job[Options], result: dict[str, Any]) -> Table:
        """Those columns for one rendered result that succeeded."""

    def warm_up(self) -> None:
        """Compile, or load from Numba's cache, what the default options need."""

    def options_of(self, request: BaseModel) -> Options:
        """The stored options among the fields of a valid request or query."""
        names = self.options.model_fields
        values = {name: getattr(request, name) for name in names}
        return cast(Options, self.options.model_construct(**values))


def band_columns(levels: Sequence[float]) -> list[str]:
    return [f"{side}_{level_name(level)}" for level in levels for side in ("lo", "hi")]


def band_table(result: dict[str, Any]) -> dict[str, Any]:
    """A result with its bounds under the names of `band_columns`."""
    sides = ("lo", "hi")
    return result | {f"{side}_{k}": bounds for side in sides for k, bounds in result[side].items()}

"""What reading a file gives."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from core.arrays import Floats
from core.timeline import Stamps


@dataclass(frozen=True)
class FileSeries:
    unique_id: str
    stamps: Stamps
    y: Floats  # NaN where unknown
    regressors: dict[str, Floats] = field(default_factory=dict)  # each as long as y
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FileEvents:
    user: str
    stamps: Stamps


Item = TypeVar("Item", FileSeries, FileEvents)


@dataclass(frozen=True)
class Reading(Generic[Item]):
    items: list[Item]
    report: dict[str, Any]  # how the file was read, ready for JSON

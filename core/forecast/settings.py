"""What a request may say about how a series is forecast."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.arrays import Times
from core.gp import Options

AUTO = "auto"


@dataclass(frozen=True)
class Settings:
    model: str = AUTO  # or a name in core.gp.MODELS
    country: str | None = None
    subdivision: str | None = None
    # Local times, past and future. On a series of hours or less, a midnight stands for its day.
    events: Mapping[str, Times] = field(default_factory=dict)
    transform: str = AUTO  # or a name in TRANSFORMS
    gp: Options = field(default_factory=Options)

"""What a client sends to have users' rates fitted."""

from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema

from app.dates import FrequencyText, Moment, StampList, TimeZone
from app.schemas import JobOptions, Key, Levels, Schema, Seed
from core.intensity import Method
from core.timeline import Stamps

MAX_STEPS = 100_000
MAX_HORIZON = 10_000
MAX_SAMPLED_USERS = 5_000
MAX_SITTING_GAP = 30 * 24 * 60


def _check_dated(stamps: Stamps) -> Stamps:
    if not stamps.dated:
        raise ValueError(
            "write times as ISO 8601 text, such as 2014-03-02T10:15:00Z, not as numbers; "
            "a file may hold Unix times"
        )
    return stamps


Timestamps = Annotated[
    StampList,
    AfterValidator(_check_dated),
    WithJsonSchema({"type": "array", "items": {"type": "string"}}),
]


class UserEvents(Schema):
    user: Key
    timestamps: Timestamps
    """ISO dates or times, in any order."""


UserList = Annotated[list[UserEvents], Field(min_length=1, fail_fast=True)]


class WindowOptions(JobOptions):
    """How users' events are laid on a grid. Clusterings share these."""

    start: Moment | None = None
    """Where the window starts: by default with the step that holds the first event."""
    end: Moment | None = None
    """The first moment after the window: by default the end of the last event's hour."""
    freq: FrequencyText = "D"
    """The step of the grid, as pandas spells it."""
    timezone: TimeZone | None = None
    """Whose clock the grid follows, and times without an offset. The default is UTC."""
    sittings: bool = False
    """Split each user's events into sittings, and fit how often those begin."""
    sitting_gap: Annotated[float, Field(ge=0, le=MAX_SITTING_GAP)] = 60
    """A pause of more than this many minutes ends a sitting."""


class IntensityOptions(WindowOptions):
    level: Levels = [95]
    """The bands and intervals, in percent."""
    method: Method = "auto"
    """`mcmc` is the thesis's sampler, which takes seconds for each user."""
    smooth: bool = False
    """Give the smooth rate beneath single steps' bursts, and its band."""
    h: Annotated[int, Field(ge=1, le=MAX_HORIZON)] | None = None
    """Also give each user's outlook for this many steps after the window."""
    seed: Seed = 0
    """The seed of `mcmc`; `auto` draws no random numbers."""


class IntensityRequest(IntensityOptions):
    users: UserList

"""The shapes of the answers about intensities, for the OpenAPI document."""

from app.jobs.replies import Band, PageReply, ResultReply
from app.schemas import Reply


class Diagnostics(Reply):
    """The worst over the log rate at every node, the length scale and the amplitude."""

    chains: int
    draws: int
    r_hat: float
    effective_draws: float
    converged: bool


class Rate(Reply):
    rate: list[float] = []
    """The expected number in each step of `ds`. Unless `smooth`, it adds up to the count."""
    lo: Band = {}
    """By level. With `hi` it bounds the rate, not a step's count."""
    hi: Band = {}
    hyperparameters: dict[str, float] = {}
    """Times are in steps. A user without events has none."""
    inducing_points: list[str] | None = None
    """Of `mcmc`."""
    diagnostics: Diagnostics | None = None
    """Of `mcmc`."""


class SittingFigures(Reply):
    count: int
    mean_events: float | None
    most_events: int | None
    mean_minutes: float | None
    """From a sitting's first event to its last."""


class UserSittings(Rate, SittingFigures):
    """How often the user turns up, and how much they do once there."""


class UserOutlook(Reply):
    """The user's events in the `h` steps after the window, taken together."""

    expected: float
    lo: dict[str, int]
    """By level. With `hi` it bounds the count, inclusive."""
    hi: dict[str, int]
    chance_of_none: float


class UserIntensity(Rate, ResultReply):
    user: str
    events: int = 0
    """How many fall in the window."""
    sittings: UserSittings | None = None
    outlook: UserOutlook | None = None


class Span(Reply):
    start: str
    end: str


class IntensityJob(PageReply):
    ds: list[str] = []
    """The start of each step of the grid."""
    window: Span | None = None
    outlook: Span | None = None
    """With `h`: the time `[start, end)` that each user's outlook covers."""
    results: list[UserIntensity]


class UserHistory(Reply):
    user: str
    timestamps: list[str]

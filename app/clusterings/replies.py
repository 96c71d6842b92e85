"""The shapes of the answers about clusterings, for the OpenAPI document."""

from app.jobs.replies import Label, PageReply, ResultReply
from app.schemas import Reply
from core.cluster import Kernel


class Spell(Reply):
    first: Label
    last: Label


class Cluster(Reply):
    cluster: int
    """From 0 by falling size, unless the numbers are those of `init` or of a parent."""
    size: int
    share: float
    """Of all that were placed."""
    description: str
    peak: Label
    spells: list[Spell]
    """The runs of steps in which the centroid is at half its peak or more."""
    active_steps: int | None
    """The fewest steps that hold 80% of the median member's activity."""
    mean_distance: float | None
    centroid: list[float]
    """The share of activity in each step of `ds`."""
    typical: list[str]
    """The ids of up to five members, nearest to the centroid first."""
    median_events: float | None = None
    drift: float | None = None
    """With `init`: the distance from the earlier centroid of this number."""


class Membership(ResultReply):
    user: str | None = None
    unique_id: str | None = None
    cluster: int | None = None
    """Null, with a note, for one that was left out."""
    distance: float | None = None
    """From 0, the centroid's own shape, to 1, nothing in common."""
    events: int | None = None
    """A user's events in the window."""


class MeasureUsed(Reply):
    steps: int
    pieces: int
    kernel: Kernel
    sigma: float


class ClusteringJob(PageReply):
    ds: list[Label] = []
    """The start of each step of the grid."""
    notes: list[str] = []
    k: int | None = None
    measure: MeasureUsed | None = None
    """With the defaults filled in, and the sigma that was chosen."""
    clusters: list[Cluster] = []
    silhouettes: dict[str, float] = {}
    """For each k tried, from -1 to 1. An assignment has none."""
    results: list[Membership]


class CentroidRow(Reply):
    cluster: int
    ds: Label
    centroid: float


class Curve(Reply):
    user: str | None = None
    unique_id: str | None = None
    ds: list[Label]
    curve: list[float]
    """The share of the member's activity in each step."""

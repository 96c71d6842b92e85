"""The shapes of the answers about forecasts, for the OpenAPI document."""

from typing import Any

from app.jobs.replies import Band, Label, PageReply, ResultReply
from app.schemas import Reply


class Forecast(ResultReply):
    unique_id: str
    model: str = ""
    """The model that was chosen."""
    freq: str | None = None
    ds: list[Label] = []
    mean: list[float | None] = []
    median: list[float | None] = []
    lo: Band = {}
    """By level. With `hi` it bounds an observation, noise included."""
    hi: Band = {}


class ForecastJob(PageReply):
    results: list[Forecast]


class SeriesReply(Reply):
    unique_id: str


class History(SeriesReply):
    freq: str | None
    notes: list[str]
    ds: list[Label]
    y: list[float]
    regressors: dict[str, list[float]]


class PseudoInput(Reply):
    x: float
    """In steps from the first observation, or in the units of a numeric `ds`."""
    ds: Label
    uncertainty: float | None


class Model(SeriesReply):
    model_config = Reply.model_config | {"extra": "allow"}

    model: str
    hyperparameters: dict[str, float | None]
    pseudo_inputs: list[PseudoInput]
    log_marginal_likelihood: float | None
    aic: float | None
    candidates: list[dict[str, Any]]


class Component(Reply):
    name: str
    mean: list[float | None]
    lo: Band
    hi: Band


class Components(SeriesReply):
    scale: str
    """The transform of y on which the components add up."""
    ds: list[Label]
    """The history, then the horizon."""
    components: list[Component]


class Periodogram(SeriesReply):
    freq: str | None
    periods: list[float]
    """In steps, or in the units of a numeric `ds`."""
    power: list[float | None]


class Samples(SeriesReply):
    ds: list[Label]
    samples: list[list[float | None]]


class NextObservations(SeriesReply):
    ds: list[Label]
    """In order: each is the best one given those before it."""
    information: list[float | None]
    """What each would teach, in nats."""


class Total(Reply):
    start: Label
    end: Label
    """The first and the last step that are forecast."""
    complete: bool
    """False when the horizon ends before the week or month does."""
    observed: float
    """What was seen of the period before `start`. It is part of the total."""
    mean: float | None
    median: float | None
    lo: dict[str, float | None]
    hi: dict[str, float | None]
    chance_above: float | None


class Totals(SeriesReply):
    by: str
    totals: list[Total]


class Anomaly(Reply):
    ds: Label
    y: float
    expected: float | None
    probability: float
    """Of an observation at least this far out, on either side."""
    outlier: bool
    """Whether the fit set it aside."""


class Anomalies(SeriesReply):
    anomalies: list[Anomaly]

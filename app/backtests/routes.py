"""`/v1/backtests`, with the shapes of its answers."""

from app.backtests.kind import Backtests
from app.forecasts.examples import DAILY
from app.jobs.kind_routes import kind_router
from app.jobs.queries import SeriesPageQuery
from app.jobs.replies import Band, Label, PageReply, ResultReply
from app.schemas import Reply


class Scores(Reply):
    mse: float | None
    mase: float | None
    """The median's absolute error, over seasonal naive's in the past. Null if that is zero."""
    nlpd: float | None
    """The negative log of the predictive density, or of the mass for counts."""
    quantile_loss: float | None
    """Twice the pinball loss of the median and the bounds, scaled as `mase` is."""
    coverage: dict[str, float]
    """By level: the share of observations inside the interval."""


class WindowForecast(Reply):
    mean: list[float | None]
    median: list[float | None]
    lo: Band
    hi: Band


class Window(Reply):
    cutoff: Label
    """The last observation that the models saw."""
    ds: list[Label]
    y: list[float]
    forecasts: dict[str, WindowForecast]
    """By model."""


class Backtest(ResultReply):
    unique_id: str
    freq: str | None = None
    scores: dict[str, Scores] = {}
    """By model, averaged over the windows."""
    windows: list[Window] = []


class BacktestJob(PageReply):
    scores: dict[str, Scores] = {}
    """By model, averaged over the series."""
    results: list[Backtest]


_EXAMPLES = {
    "Two models over two weeks": {"series": [DAILY], "h": 7, "windows": 2, "models": ["auto", "gp"]}
}

router = kind_router(Backtests(), SeriesPageQuery, BacktestJob, _EXAMPLES)

"""What a client sends to have models compared."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from app.forecasts.request import Horizon, ModelName, SeriesList, SeriesOptions
from app.schemas import split_commas

BASELINE = "seasonal-naive"
MAX_WINDOWS = 100

Models = Annotated[
    list[ModelName | Literal["seasonal-naive"]], Field(max_length=8), BeforeValidator(split_commas)
]


class BacktestOptions(SeriesOptions):
    models: Models = []
    """The models to compare; by default `model`. `seasonal-naive` is always among them."""
    windows: Annotated[int, Field(ge=1, le=MAX_WINDOWS)] = 3
    """How many times the series is cut and forecast."""
    step: Horizon | None = None
    """The steps between one cut and the next; by default `h`."""

    @property
    def compared(self) -> list[str]:
        return list(dict.fromkeys([*(self.models or [self.model]), BASELINE]))

    @property
    def has_thesis_model(self) -> bool:
        return not set(self.compared) <= {"auto", BASELINE}

    @property
    def values_per_series(self) -> int:
        return super().values_per_series * self.windows * len(self.compared)


class BacktestRequest(BacktestOptions):
    series: SeriesList

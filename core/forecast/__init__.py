"""Forecasts of one series: the default model, and the layer that it shares with the thesis's."""

from core.forecast.effects import Regressors
from core.forecast.forecaster import Components, Forecaster, Part, Surprises, fit, restore
from core.forecast.predictive import Predictive
from core.forecast.settings import Settings
from core.forecast.special_days import check_country
from core.forecast.transforms import TRANSFORMS

__all__ = [
    "TRANSFORMS",
    "Components",
    "Forecaster",
    "Part",
    "Predictive",
    "Regressors",
    "Settings",
    "Surprises",
    "check_country",
    "fit",
    "restore",
]

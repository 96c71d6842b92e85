"""Judging forecasts on the past: rolling origins, a seasonal naive baseline, and scores."""

from core.backtest.naive import SeasonalNaive
from core.backtest.origins import Fold, rolling_folds
from core.backtest.scores import Losses, average, losses

__all__ = ["Fold", "Losses", "SeasonalNaive", "average", "losses", "rolling_folds"]

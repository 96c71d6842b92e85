"""Backtests: how well each model would have forecast the past."""

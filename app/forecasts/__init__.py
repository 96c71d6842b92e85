"""Forecasts: fitting series, and answering questions from the stored fits."""

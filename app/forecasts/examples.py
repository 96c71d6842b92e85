"""Requests that the OpenAPI document offers. All their numbers are made up."""

from app.web.openapi import Examples

_DAYS = [f"2024-01-{day:02}" for day in range(1, 29)]
_QUESTIONS = [
    *(96, 118, 124, 121, 104, 55, 59, 112, 126, 131, 119, 108, 58, 64),
    *(117, 129, 127, 133, 110, 61, 66, 121, 138, 134, 130, 115, 63, 70),
]
DAILY = {"unique_id": "c#", "ds": _DAYS, "y": _QUESTIONS}

FORECASTS: Examples = {
    "Four weeks of one tag": {"series": [DAILY], "h": 7},
    "The thesis's model, under a name": {
        "name": "tags",
        "series": [DAILY],
        "h": 14,
        "level": [50, 95],
        "model": "spgp-func-hs",
        "country": "US",
    },
    "Plain numbers, with a kernel of your own": {
        "series": [{"unique_id": "c#", "ds": [0, 0.7, 1.1, 2.6, 3, 4.2], "y": [0, 6, 9, 5, 1, -9]}],
        "model": "gp",
        "kernel": {"type": "matern", "nu": 2.5, "length_scale": 2},
    },
}
UPDATES: Examples = {
    "Two more days": {
        "series": [{"unique_id": "c#", "ds": ["2024-01-29", "2024-01-30"], "y": [125, 141]}]
    }
}
PREDICTIONS: Examples = {
    "Further ahead": {"unique_id": "c#", "h": 56},
    "Chosen days": {"unique_id": "c#", "ds": ["2024-01-10", "2024-03-01"], "level": [90]},
}

"""Answers from a stored fit. None of them fits again."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from app.errors import InvalidRequest
from app.forecasts import questions
from app.forecasts.fitted import Fitted
from app.forecasts.prediction import bands, probabilities
from app.forecasts.subject import Subject
from app.jobs.records import Status
from core import gp
from core.arrays import Floats
from core.timeline import Series

_MAX_SAMPLED_VALUES = 1_000_000
_MAX_CANDIDATES = 2_000

Answer = dict[str, Any]


def history(subject: Subject) -> Answer:
    series = subject.series
    return {
        "freq": series.axis.freq,
        "notes": subject.notes,
        "ds": series.labels(),
        "y": series.y,
        "regressors": subject.past.regressors,
    }


def model(subject: Subject, described: Answer) -> Answer:
    inputs = described["pseudo_inputs"]
    labels = subject.series.axis.labels(np.array([each["x"] for each in inputs], np.float64))
    dated = [each | {"ds": label} for each, label in zip(inputs, labels, strict=True)]
    return described | {"pseudo_inputs": dated}


def periodogram(subject: Subject) -> Answer:
    series = subject.series
    return {"freq": series.axis.freq, **gp.periodogram(series.x, series.y).thinned()._asdict()}


def predict(fitted: Fitted, request: questions.PredictRequest) -> Answer:
    subject, given = fitted.subject, request.regressors
    if request.ds is None:
        x, labels = subject.future(request.h)
    else:
        x, labels = subject.series.axis.locate(request.ds), request.ds.labels()
    for name, values in given.items():
        if name not in subject.rows.regressors:
            raise InvalidRequest.at([(["regressors", name], "the fit has no such regressor")])
        if len(values) != len(x) or np.isnan(values).any():
            raise InvalidRequest.at([(["regressors", name], f"give {len(x)} numbers, one a step")])
    levels = subject.job.options.level if request.level is None else request.level
    points = subject.ahead(x, given) if request.ds is None else subject.at(x, given)
    found = fitted.predict(points, labels, levels)
    return {"status": Status.SUCCEEDED, "error": None, "notes": fitted.notes, **found}


def components(fitted: Fitted, query: questions.ComponentsQuery) -> Answer:
    subject = fitted.subject
    future, labels = subject.future(query.h)
    points = subject.past.part(slice(-query.last, None)).then(subject.ahead(future))
    ds = [*subject.series.labels()[-query.last :], *labels]
    found = fitted.forecaster.components(*points)
    spread = ndtri(probabilities(query.level))[:, None]
    parts = []
    for part in found.parts:
        band = bands(part.mean + spread * part.sd, query.level)
        parts.append({"name": part.name, "mean": part.mean, "lo": band["lo"], "hi": band["hi"]})
    return {"scale": found.scale, "ds": ds, "components": parts}


def samples(fitted: Fitted, query: questions.SamplesQuery) -> Answer:
    x, labels = fitted.subject.future(query.h)
    if query.count * len(x) > _MAX_SAMPLED_VALUES:
        fault = f"count times h may be {_MAX_SAMPLED_VALUES:,} at most"
        raise InvalidRequest.at([(["count"], fault)])
    draw = fitted.sampler(fitted.subject.ahead(x), query.seed, prior=query.prior)
    return {"ds": labels, "samples": draw(query.count)}


def next_observations(fitted: Fitted, query: questions.NextObservationsQuery) -> Answer:
    series = fitted.subject.series
    candidates = _unobserved(series, fitted.subject.future(query.h)[0])
    picks, information = fitted.forecaster.next_observations(
        candidates, min(query.count, len(candidates))
    )
    return {"ds": series.axis.labels(candidates[picks]), "information": information}


def _unobserved(series: Series, future: Floats) -> Floats:
    """Where one could still look: the gaps and the horizon, or anywhere along a numeric axis."""
    if not series.axis.dated:
        return np.linspace(series.x[0], future[-1], _MAX_CANDIDATES // 4)
    steps = np.union1d(series.unknown_steps(), future)
    return steps[:: -(-len(steps) // _MAX_CANDIDATES)]


def anomalies(fitted: Fitted, query: questions.AnomaliesQuery) -> Answer:
    series, surprises = fitted.subject.series, fitted.forecaster.surprises()
    listed = np.flatnonzero(surprises.outlier | (surprises.probability < 1 - query.level / 100))
    labels = series.labels()
    return {
        "anomalies": [
            {
                "ds": labels[i],
                "y": series.y[i],
                "expected": surprises.expected[i],
                "probability": surprises.probability[i],
                "outlier": surprises.outlier[i],
            }
            for i in listed
        ]
    }

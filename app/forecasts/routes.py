"""`/v1/forecasts`."""

from typing import Annotated

from fastapi import Depends, Query, Response

from app.forecasts import answers, examples, questions, replies
from app.forecasts.answers import Answer
from app.forecasts.fitted import Fitted
from app.forecasts.kind import Forecasts
from app.forecasts.questions import PredictRequest, SeriesQuery
from app.forecasts.rows import Rows
from app.forecasts.subject import Subject
from app.forecasts.totals import totals as sum_periods
from app.forecasts.update import Update
from app.jobs.kind_routes import add_action, kind_router
from app.jobs.lookup import finished_job
from app.jobs.queries import JobQuery, SeriesPageQuery
from app.services import Services
from app.web.dependencies import JobId, Service, json_body
from app.web.openapi import json_request
from app.web.responses import Json

_KIND = Forecasts()

router = kind_router(_KIND, SeriesPageQuery, replies.ForecastJob, examples.FORECASTS)
add_action(router, Update(), replies.ForecastJob, examples.UPDATES)


@router.post(
    "/{job_id}/predict",
    response_model=replies.Forecast,
    openapi_extra=json_request(PredictRequest, examples.PREDICTIONS),
)
def predict(
    services: Service,
    job_id: JobId,
    query: Annotated[JobQuery, Query()],
    request: Annotated[PredictRequest, Depends(json_body(PredictRequest))],
) -> Response:
    """One series at any times, past or future."""
    fitted = _fitted(services, job_id, SeriesQuery(name=query.name, unique_id=request.unique_id))
    return _about(fitted.subject, answers.predict(fitted, request))


@router.get("/{job_id}/history", response_model=replies.History)
def history(services: Service, job_id: JobId, query: Annotated[SeriesQuery, Query()]) -> Response:
    """The observations as they were read: sorted, and with the zeros that missing rows mean."""
    subject = _subject(services, job_id, query)
    return _about(subject, answers.history(subject))


@router.get("/{job_id}/periodogram", response_model=replies.Periodogram)
def periodogram(
    services: Service, job_id: JobId, query: Annotated[SeriesQuery, Query()]
) -> Response:
    """The power of each period in the series."""
    subject = _subject(services, job_id, query)
    return _about(subject, answers.periodogram(subject))


@router.get("/{job_id}/model", response_model=replies.Model)
def model(services: Service, job_id: JobId, query: Annotated[SeriesQuery, Query()]) -> Response:
    """What was learned, in the units of the series, and the candidates that were compared."""
    job = finished_job(services, _KIND, job_id, query.name)
    stored = services.archive.fit(job.id, query.unique_id)
    subject = Subject(job, Rows.of(stored.input))
    return _about(subject, answers.model(subject, stored.model))


@router.get("/{job_id}/components", response_model=replies.Components)
def components(
    services: Service, job_id: JobId, query: Annotated[questions.ComponentsQuery, Query()]
) -> Response:
    """Each part of the model with its band, over the history and the horizon."""
    fitted = _fitted(services, job_id, query)
    return _about(fitted.subject, answers.components(fitted, query))


@router.get("/{job_id}/samples", response_model=replies.Samples)
def samples(
    services: Service, job_id: JobId, query: Annotated[questions.SamplesQuery, Query()]
) -> Response:
    """Paths that the series could take over the horizon."""
    fitted = _fitted(services, job_id, query)
    return _about(fitted.subject, answers.samples(fitted, query))


@router.get("/{job_id}/next-observations", response_model=replies.NextObservations)
def next_observations(
    services: Service, job_id: JobId, query: Annotated[questions.NextObservationsQuery, Query()]
) -> Response:
    """Where measuring next would teach most."""
    fitted = _fitted(services, job_id, query)
    return _about(fitted.subject, answers.next_observations(fitted, query))


@router.get("/{job_id}/totals", response_model=replies.Totals)
def totals(
    services: Service, job_id: JobId, query: Annotated[questions.TotalsQuery, Query()]
) -> Response:
    """Sums by week, month or horizon, with intervals and the chance of passing a threshold."""
    fitted = _fitted(services, job_id, query)
    return _about(fitted.subject, {"by": query.by, "totals": sum_periods(fitted, query)})


@router.get("/{job_id}/anomalies", response_model=replies.Anomalies)
def anomalies(
    services: Service, job_id: JobId, query: Annotated[questions.AnomaliesQuery, Query()]
) -> Response:
    """The observations that surprise the model."""
    fitted = _fitted(services, job_id, query)
    return _about(fitted.subject, answers.anomalies(fitted, query))


def _subject(services: Services, job_id: str, query: SeriesQuery) -> Subject:
    job = finished_job(services, _KIND, job_id, query.name)
    return Subject(job, Rows.of(services.archive.input(job.id, query.unique_id)))


def _fitted(services: Services, job_id: str, query: SeriesQuery) -> Fitted:
    job = finished_job(services, _KIND, job_id, query.name)
    return Fitted.restore(job, services.archive.fit(job.id, query.unique_id))


def _about(subject: Subject, answer: Answer) -> Response:
    return Json({"unique_id": subject.rows.unique_id, **answer})

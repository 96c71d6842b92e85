"""The rates of a stored intensities job as a clustering's input."""

import orjson

from app.clusterings.request import StoredOptions
from app.errors import InvalidRequest
from app.intensities.fitting import stored_intensity
from app.intensities.request import IntensityOptions, WindowOptions
from app.jobs.archive import Archive, StoredResult
from app.jobs.records import Input, Intake

_SETTLED = set(WindowOptions.model_fields) - {"name", "sittings"}  # by the intensities job


def take_rates(job_id: str, options: StoredOptions, given: set[str], archive: Archive) -> Intake:
    """`given` names the options that the request itself set."""
    source = archive.job(job_id, IntensityOptions)
    settled = source.options.model_dump(include=_SETTLED)
    faults = [
        ([name], "the intensities job has settled this; leave it out, or send the users' events")
        for name, value in settled.items()
        if name in given and getattr(options, name) != value
    ]
    if options.sittings and not source.options.sittings:
        faults.append((["sittings"], "the intensities job has none; run it with sittings: true"))
    if faults:
        raise InvalidRequest.at(faults)
    return Intake(
        options.model_copy(update=settled),
        [_copy(result, options.sittings) for result in archive.results(job_id)],
        {"ds": source.summary["ds"]},
        {"window": source.context["window"]},
    )


def _copy(result: StoredResult, sittings: bool) -> Input:
    document = orjson.loads(result.document)
    if not result.succeeded:
        return Input(result.key, {"error": document["error"]["detail"]}, 0)
    fit = stored_intensity(result.state, sittings=sittings).to_plain()
    return Input(result.key, {"fit": fit, "notes": document["notes"]}, document["events"])

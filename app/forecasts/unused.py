"""Notes on options that a series has no use for, so that none is dropped in silence."""

from app.forecasts.request import SeriesOptions
from core.timeline import Series

_FOR_DATES = ("freq", "timezone", "absent")
_FOR_THESIS = ("kernel", "mean", "pseudo_inputs", "noise")


def unused_options(options: SeriesOptions, series: Series) -> list[str]:
    if not series.axis.dated:
        return _note(options, _FOR_DATES, "ds are plain numbers, not dates")
    if not options.has_thesis_model:
        remedy = "for dates they need one of the thesis's models, such as spgp-func-hs"
        return _note(options, _FOR_THESIS, remedy)
    return []


def _note(options: SeriesOptions, names: tuple[str, ...], reason: str) -> list[str]:
    fields = SeriesOptions.model_fields
    given = [name for name in names if getattr(options, name) != fields[name].default]
    return [f"Some options were not used ({', '.join(given)}): {reason}."] if given else []

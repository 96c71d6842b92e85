"""A cluster in the grid's own dates, and in one sentence."""

from typing import Any

import numpy as np

from app.clusterings.request import StoredOptions
from app.jobs.records import Job
from core.cluster import BULK, Profile
from core.timeline import Frequency
from core.wording import counted

_UNITS = {  # by the first letter of a frequency's unit
    "s": "second",
    "m": "minute",
    "h": "hour",
    "D": "day",
    "W": "week",
    "M": "month",
    "Q": "quarter",
    "Y": "year",
}
_SPELLS_NAMED = 2


def describe(profile: Profile, job: Job[StoredOptions]) -> dict[str, Any]:
    ds = job.summary["ds"]
    return {
        "cluster": profile.number,
        "size": len(profile.members),
        "share": profile.share,
        "description": _sentence(profile, job),
        "peak": ds[profile.peak],
        "spells": [{"first": ds[first], "last": ds[last]} for first, last in profile.spells],
        "active_steps": profile.active_steps,
        "mean_distance": profile.mean_distance,
        "centroid": profile.centroid.astype(np.float32),
    }


def _sentence(profile: Profile, job: Job[StoredOptions]) -> str:
    size = len(profile.members)
    who = f"{size:,} series" if job.options.input == "series" else counted(size, "user")
    sentence = f"{who} ({profile.share:.1%}), {_timing(profile, job.summary['ds'])}"
    if profile.active_steps is None:
        return f"{sentence}."
    duration = counted(profile.active_steps, _unit(job))
    return f"{sentence}; {BULK:.0%} of the median member's activity falls in {duration}."


def _timing(profile: Profile, ds: list[Any]) -> str:
    def at(step: int) -> str:
        return ds[step] if isinstance(ds[step], str) else f"step {ds[step]:.15g}"

    if profile.steady:
        return "active throughout"
    if len(profile.spells) > _SPELLS_NAMED:
        spells = f"in {len(profile.spells)} spells"
    else:
        runs = (
            f"around {at(a)}" if a == b else f"from {at(a)} to {at(b)}" for a, b in profile.spells
        )
        spells = " and ".join(runs)
    return f"peaking around {at(profile.peak)} and busiest {spells}"


def _unit(job: Job[StoredOptions]) -> str:
    freq = Frequency.parse(job.options.freq)
    return _UNITS[freq.unit[0]] if "window" in job.context and freq.multiple == 1 else "step"

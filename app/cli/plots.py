"""A finished job as a picture: one panel for each of the first few series, users or clusters."""

import math
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.cli.client import Document, FinishedJob
from app.cli.views import name_of, printable
from core.timeline import parse_stamps

_INK, _ACCENT, _OTHERS = "#333333", "#1f6fb2", ("#d9822b", "#3d9970", "#b0457a", "#7a7a7a")
_MAX_CLUSTERS = 24
_HISTORY_PER_STEP = 6
_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "date.converter": "concise",
    "font.size": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "text.parse_math": False,  # a $ in a name is a dollar
}


def draw(job: FinishedJob, featured: list[Document], path: Path) -> None:
    kind = job.document["kind"]
    subjects = job.document["clusters"][:_MAX_CLUSTERS] if kind == "clusterings" else featured
    columns = 1 if len(subjects) < 4 else 2 if len(subjects) < 9 else 4
    rows = max(1, math.ceil(len(subjects) / columns))
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=(11, 0.8 + 2.3 * rows), dpi=130, layout="constrained")
        for position, subject in enumerate(subjects, 1):
            axes = figure.add_subplot(rows, columns, position)
            axes.set_title(printable(_PANELS[kind](axes, job, subject)))
            if position == 1 and kind != "clusterings":
                figure.legend(loc="outside lower center", ncols=8)
        figure.savefig(path)


def _forecast(axes: Axes, job: FinishedJob, result: Document) -> str:
    history = job.get("/history", unique_id=result["unique_id"])
    shown = -max(60, _HISTORY_PER_STEP * len(result["ds"])) if result["freq"] else 0
    style = "-" if result["freq"] else "."
    axes.plot(_x(history["ds"][shown:]), history["y"][shown:], style, c=_INK, label="observed")
    _band(axes, _x(result["ds"]), result, "mean", "forecast")
    return name_of(result)


def _backtest(axes: Axes, job: FinishedJob, result: Document) -> str:
    for position, window in enumerate(result["windows"]):
        x, hidden = _x(window["ds"]), "_" * position  # the legend leaves out labels that start so
        (first, forecast), *others = window["forecasts"].items()
        _band(axes, x, forecast, "mean", first, hidden)
        for at, (model, other) in enumerate(others):
            colour = _OTHERS[at % len(_OTHERS)]
            axes.plot(x, _y(other["mean"]), c=colour, lw=0.8, label=hidden + model)
        axes.plot(x, _y(window["y"]), ".", c=_INK, ms=4, label=hidden + "observed")
    return name_of(result)


def _intensity(axes: Axes, job: FinishedJob, row: Document) -> str:
    (result,) = job.get(user=row["user"])["results"]
    x = _x(job.document["ds"])
    _band(axes, x, result, "rate", "events in a step")
    events, limits = _x(job.get("/history", user=row["user"])["timestamps"]), axes.get_xlim()
    rug = axes.get_xaxis_transform()
    axes.plot(
        events, np.full(len(events), 0.02), "|", c=_INK, mew=0.4, transform=rug, label="event"
    )
    axes.set_xlim(limits)
    return f"User {row['user']}: {row['events']:,} events"


def _cluster(axes: Axes, job: FinishedJob, cluster: Document) -> str:
    x = _x(job.document["ds"])
    axes.fill_between(x, cluster["centroid"], color=_ACCENT, alpha=0.2, lw=0)
    axes.plot(x, cluster["centroid"], c=_ACCENT)
    axes.set_yticks([])
    return f"Cluster {cluster['cluster']}: {cluster['size']:,} ({cluster['share']:.0%})"


_PANELS: dict[str, Callable[[Axes, FinishedJob, Document], str]] = {
    "forecasts": _forecast,
    "backtests": _backtest,
    "intensities": _intensity,
    "clusterings": _cluster,
}


def _band(axes: Axes, x: Any, result: Document, centre: str, label: str, hidden: str = "") -> None:
    axes.plot(x, _y(result[centre]), "-" if len(x) > 1 else "o", c=_ACCENT, label=hidden + label)
    for level in result["lo"]:
        low, high = _y(result["lo"][level]), _y(result["hi"][level])
        axes.fill_between(x, low, high, color=_ACCENT, alpha=0.16, lw=0, label=f"{hidden}{level}%")


def _x(labels: list[Any]) -> Any:
    return parse_stamps(labels).values


def _y(values: list[float | None]) -> Any:
    return np.array(values, np.float64)

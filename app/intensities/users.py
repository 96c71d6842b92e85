"""Users as a job's input, from JSON or a file, and the window that they share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from app.errors import InvalidRequest
from app.files import FileOptions, read_events
from app.intensities.request import MAX_STEPS, UserEvents, WindowOptions
from app.jobs.records import Input, Intake, Job
from core.intensity import Grid
from core.timeline import Stamps, Window


def take_users(
    users: Sequence[UserEvents], options: WindowOptions, window: Window | None = None
) -> Intake:
    """The window is that of `options`, unless one is given."""
    return _gather([(each.user, each.timestamps) for each in users], options, window)


def read_users(
    path: Path, layout: FileOptions, options: WindowOptions, window: Window | None = None
) -> Intake:
    reading = read_events(path, layout, timezone=options.timezone)
    intake = _gather([(each.user, each.stamps) for each in reading.items], options, window)
    intake.summary["file"] = reading.report
    return intake


def window_of(job: Job[Any]) -> Window:
    return Window.from_state(job.context["window"])


def grid_of(window: Window) -> Grid:
    return Grid(window.widths / window.step_seconds)


def stamps_of(item: Input) -> Stamps:
    return Stamps.from_state(item.data)


def _gather(
    users: list[tuple[str, Stamps]], options: WindowOptions, window: Window | None
) -> Intake:
    if window is None:
        events = [stamps for _, stamps in users]
        window = Window.spanning(
            events, options.freq, options.timezone, start=options.start, end=options.end
        )
        if options.end is None:
            window = window.cut_after(events)
    if window.size > MAX_STEPS:
        start, end = window.bounds()
        fault = (
            f"the window from {start} to {end} has {window.size:,} steps of {window.freq}, and "
            f"may have {MAX_STEPS:,}; use a coarser freq, or narrow it with start and end"
        )
        raise InvalidRequest.at([(["freq"], fault)])
    inputs = [Input(user, stamps.state(), len(stamps)) for user, stamps in users]
    return Intake(options, inputs, {"ds": window.labels()}, {"window": window.state()})

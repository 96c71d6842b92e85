"""Dates and times: reading them, and laying series and events on grids of steps."""

from core.timeline.absence import Absent
from core.timeline.axis import Axis, DatedAxis, NumericAxis
from core.timeline.batch import borrowed_frequencies
from core.timeline.clock import check_timezone
from core.timeline.frequency import Frequency
from core.timeline.grid import MAX_STEPS
from core.timeline.series import Series, prepare
from core.timeline.stamps import Stamp, Stamps, latest, parse_stamps
from core.timeline.window import Window

__all__ = [
    "MAX_STEPS",
    "Absent",
    "Axis",
    "DatedAxis",
    "Frequency",
    "NumericAxis",
    "Series",
    "Stamp",
    "Stamps",
    "Window",
    "borrowed_frequencies",
    "check_timezone",
    "latest",
    "parse_stamps",
    "prepare",
]

"""What a finished job looks like in a terminal: a short table, and remarks on what was assumed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from click import ClickException
from rich import box
from rich.table import Table
from rich.text import Text

from app.cli.client import Document, FinishedJob

_SHOWN_ROWS = 20
_SHOWN_STEPS = 60
_SHOWN_REMARKS = 5
_FEATURED = 6


@dataclass(frozen=True)
class View:
    table: Table
    remarks: list[str]
    featured: list[Document]  # the results to plot


def view_of(job: FinishedJob) -> View:
    """Raises if no series or user succeeded."""
    kind = job.document["kind"]
    if kind == "intensities":  # every user's rates would be a long download
        results = sorted(job.get("/summary", format="rows"), key=lambda row: -(row["events"] or 0))
    else:
        results = list(job.results())
    succeeded = [result for result in results if not result["error"]]
    failures = _grouped((result, _detail(result["error"])) for result in results if result["error"])
    if not succeeded:
        raise ClickException(printable(failures[0]))
    notes = _grouped((result, note) for result in succeeded for note in result.get("notes", []))
    read = job.document["file"]
    remarks = [_how_read(read), *read["notes"], *job.document.get("notes", [])]
    if read["layout"] != "log" and read["unused_columns"]:
        remarks.append(f"Not used: {_columns(read['unused_columns'])}.")
    remarks += [f"Skipped {row}" for row in read["skipped_rows"]]
    remarks += _first([note for note in notes if not note.endswith(tuple(read["notes"]))], "notes")
    remarks += _first([f"Failed: {failure}" for failure in failures], "failures")
    return View(_TABLES[kind](job.document, succeeded), remarks, succeeded[:_FEATURED])


def printable(text: str) -> str:
    """A file's text must not move the cursor or recolour the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def name_of(result: Document) -> str:
    return result.get("unique_id") or result["user"]


def _forecasts(job: Document, results: list[Document]) -> Table:
    if len(results) == 1:
        (one,) = results
        bands = [zip(one["lo"][level], one["hi"][level], strict=True) for level in one["lo"]]
        headings = ["ds", "mean", *(f"{level}% interval" for level in one["lo"])]
        rows = list(zip(map(str, one["ds"]), one["mean"], *bands, strict=True))
        return _table(headings, rows, f"{name_of(one)} ({one['model']})", _SHOWN_STEPS)
    widest = list(results[0]["lo"])[-1:]
    headings = ["series", "from", "steps", "average", "first step"]
    return _table(
        [*headings, *(f"its {level}% interval" for level in widest)],
        [
            (
                name_of(each),
                str(each["ds"][0]),
                len(each["ds"]),
                sum(filter(None, each["mean"])) / len(each["mean"]),
                each["mean"][0],
                *((each["lo"][level][0], each["hi"][level][0]) for level in widest),
            )
            for each in results
        ],
    )


def _backtests(job: Document, results: list[Document]) -> Table:
    losses = {"mse": "MSE", "mase": "MASE", "nlpd": "NLPD", "quantile_loss": "quantile loss"}
    levels = next(iter(job["scores"].values()))["coverage"]
    rows = [
        (
            model,
            *(scores[loss] for loss in losses),
            *(f"{c:.0%}" for c in scores["coverage"].values()),
        )
        for model, scores in job["scores"].items()
    ]
    headings = ["model", *losses.values(), *(f"in {level}%" for level in levels)]
    return _table(headings, rows, f"Mean over {len(results):,} series; lower losses are better")


def _intensities(job: Document, results: list[Document]) -> Table:
    headings = {
        "user": "user",
        "events": "events",
        "length_scale": "length scale",
        "chance_steady": "chance steady",
        "sittings_count": "sittings",
        "outlook_expected": "expected next",
        "outlook_chance_of_none": "chance of none",
    }
    shown = [column for column in headings if column in results[0]]
    rows = [[each[column] for column in shown] for each in results]
    title = f"The busiest users, {job['ds'][0]} to {job['ds'][-1]}"
    return _table([headings[column] for column in shown], rows, title)


def _clusterings(job: Document, results: list[Document]) -> Table:
    rows = [
        (c["cluster"], c["size"], c["description"], ", ".join(c["typical"][:3]))
        for c in job["clusters"]
    ]
    return _table(["cluster", "size", "behaviour", "typical"], rows, limit=_SHOWN_STEPS)


_TABLES: dict[str, Callable[[Document, list[Document]], Table]] = {
    "forecasts": _forecasts,
    "backtests": _backtests,
    "intensities": _intensities,
    "clusterings": _clusterings,
}


def _table(
    headings: list[str], rows: Sequence[Sequence[Any]], title: str = "", limit: int = _SHOWN_ROWS
) -> Table:
    more = f"{len(rows) - limit:,} more; --output writes them all" if len(rows) > limit else None
    table = Table(title=Text(printable(title)) or None, caption=more, box=box.SIMPLE_HEAD)
    for at, heading in enumerate(headings):
        is_text = bool(rows) and isinstance(rows[0][at], str) and not rows[0][at].endswith("%")
        table.add_column(heading, justify="left" if is_text else "right", overflow="fold")
    for row in rows[:limit]:
        table.add_row(*(Text(_cell(value)) for value in row))
    return table


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return printable(value)
        case (low, high):
            return f"{_cell(low)} to {_cell(high)}"
        case float() if abs(value) < 100 and not value.is_integer():
            return f"{value:#.3g}"
    return f"{value:,.0f}"


def _how_read(report: Document) -> str:
    where = f"in {report['time_column']!r}" if report["time_column"] else "across the top"
    parts = [f"times {where} as {report['date_format']}"]
    if report["user_column"]:
        parts.append(f"users in {report['user_column']!r}")
    else:
        roles = {"series by": report["key_columns"], "values in": report["value_columns"]}
        parts += [f"{words} {_columns(names)}" for words, names in roles.items() if names]
    shape = {"log": "events", "table": "rows", "rows": "values"}[report["layout"]]
    return f"Read {report['rows']:,} {shape} ({report['format']}): {', '.join(parts)}."


def _columns(names: list[str]) -> str:
    return ", ".join(map(repr, names)) if len(names) < 4 else f"{len(names):,} columns"


def _grouped(said: Iterable[tuple[Document, str]]) -> list[str]:
    """Each message once, with whom it is about."""
    about = defaultdict(list)
    for result, message in said:
        about[message].append(name_of(result))
    return [
        f"{names[0]}{f' and {len(names) - 1:,} more' if names[1:] else ''}: {message}"
        for message, names in about.items()
    ]


def _first(lines: list[str], noun: str) -> list[str]:
    more = len(lines) - _SHOWN_REMARKS
    return lines[:_SHOWN_REMARKS] + [f"{more:,} more {noun} are in --format json."] * (more > 0)


def _detail(error: Document | str) -> str:
    return error if isinstance(error, str) else error["detail"]

"""One run of a command: send the file, show progress, then print and write what was asked for."""

import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import httpx
from click import ClickException
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from app.cli import views
from app.cli.client import Document, FinishedJob, connect, run_job
from app.cli.temporary import temporary_service

_STAGES = {None: "Waiting", "read": "Reading", "fit": "Fitting", "cluster": "Clustering"}


@dataclass(frozen=True)
class Outputs:
    format: str
    path: Path | None
    plot: Path | None


def run(
    kind: str, file: IO[bytes], options: list[tuple[str, str]], url: str | None, outputs: Outputs
) -> None:
    status = os.fstat(file.fileno())
    for target in filter(None, (outputs.path, outputs.plot)):
        if target.exists() and os.path.samestat(status, target.stat()):
            raise ClickException(f"{target} is the input; write to another file.")
    size = status.st_size if stat.S_ISREG(status.st_mode) else None
    messages = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
    with ExitStack() as stack:
        with _progress_bar(messages) as bar:
            task = bar.add_task("Starting", total=None)
            http = stack.enter_context(_service(url, size))
            bar.update(task, description="Sending", total=size)

            def watch(job: Document) -> None:
                done, total = job["progress"]["done"], job["progress"]["total"]
                stage = _STAGES.get(job["stage"], "Finishing")
                bar.update(task, description=stage, completed=done, total=total or 1)

            sent = bar.wrap_file(file, size, task_id=task) if size else file  # type: ignore[arg-type]
            job = run_job(http, kind, sent, options, watch)
        _present(job, outputs, messages)


@contextmanager
def _service(url: str | None, file_size: int | None) -> Iterator[httpx.Client]:
    if url is not None:
        with connect(url, os.environ.get("TAGTIDE_API_KEY", "").split(",")[0].strip()) as http:
            yield http
    else:
        with temporary_service(file_size) as own, connect(*own, use_proxies=False) as http:
            yield http


def _progress_bar(console: Console) -> Progress:
    return Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


def _present(job: FinishedJob, outputs: Outputs, messages: Console) -> None:
    view = views.view_of(job)
    for line in view.remarks:
        messages.print(views.printable(line), style="dim")
    if outputs.format == "table" or outputs.path is not None:
        Console().print(view.table)
    try:
        if outputs.format != "table":
            _write(job.csv() if outputs.format == "csv" else _as_json(job), outputs.path)
        if outputs.plot is not None:
            from app.cli.plots import draw

            draw(job, view.featured, outputs.plot)
    except BrokenPipeError:
        raise  # click exits quietly when `| head` has had enough
    except OSError as error:
        raise ClickException(f"The results cannot be written: {error}") from None


def _write(pieces: Iterator[bytes], path: Path | None) -> None:
    if path is None:
        sys.stdout.buffer.writelines(pieces)
        return
    with path.open("wb") as file:
        file.writelines(pieces)


def _as_json(job: FinishedJob) -> Iterator[bytes]:
    """The job with every page of its results, one result on each line."""
    yield json.dumps(job.document, ensure_ascii=False).encode()[:-1] + b', "results": ['
    for position, result in enumerate(job.results()):
        yield (b",\n" if position else b"\n") + json.dumps(result, ensure_ascii=False).encode()
    yield b"\n]}\n"

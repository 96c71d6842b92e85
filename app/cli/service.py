"""The commands that run the service."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from app.settings import Settings

_host = click.option("--host", default="127.0.0.1", help="Any but loopback needs TAGTIDE_API_KEY.")
_port = click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks one.")
_data_dir = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Where SQLite and the queue are kept.  [default: the user's data directory]",
)
_workers = click.option(
    "--workers", type=click.IntRange(1), help="Fitting processes.  [default: the usable cores]"
)


@click.command()
@_host
@_port
@_data_dir
@_workers
def serve(host: str, port: int, data_dir: Path | None, workers: int | None) -> None:
    """Migrate the database, then run the API, the dashboard and a worker."""
    from app.cli.running import run_everything

    with _starting(data_dir) as settings:
        run_everything(settings, host, port, workers)


@click.command()
@_host
@_port
@_data_dir
def api(host: str, port: int, data_dir: Path | None) -> None:
    """Run the API and the dashboard alone."""
    from app.cli.running import run_api

    with _starting(data_dir) as settings:
        run_api(settings, host, port)


@click.command()
@_workers
@_data_dir
def worker(workers: int | None, data_dir: Path | None) -> None:
    """Run a worker alone."""
    from app.processes import module_command

    with _starting(data_dir):
        command = module_command("worker", str(workers or 0))
        os.execv(command[0], command)


@click.command()
@_data_dir
def migrate(data_dir: Path | None) -> None:
    """Bring the database to this version's schema."""
    from app.store import schema
    from app.store.database import Database

    with _starting(data_dir) as settings:
        schema.migrate(Database(settings))
    click.echo("The database is up to date.")


@click.command()
@_data_dir
def check_worker(data_dir: Path | None) -> None:
    """Exit with 0 if a worker on this machine is alive: a container's health check."""
    from app.jobs import roster
    from app.store.database import Database

    with _starting(data_dir) as settings, Database(settings).read() as connection:
        if not roster.live_processes(connection, here=True):
            raise click.ClickException("No worker on this machine has reported lately.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@_data_dir
def backup(file: Path, data_dir: Path | None) -> None:
    """Copy the embedded database to a new FILE, also while the service runs."""
    from app.store.backup import back_up
    from app.store.database import Database

    with _starting(data_dir) as settings:
        back_up(Database(settings), file)


@click.command("compile")
def compile_loops() -> None:
    """Compile the numerical code now, so that no first request has to wait for it."""
    from app.compiling import compile_everything

    compile_everything()


COMMANDS = [serve, api, worker, migrate, backup, check_worker, compile_loops]


def _starting(data_dir: Path | None) -> AbstractContextManager["Settings"]:
    from app.startup import starting

    return starting(data_dir)

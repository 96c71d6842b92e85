"""The `tagtide` command. Each command imports what it needs, so that `--help` is instant."""

import os

import click

from app import VERSION
from app.cli import analysis, service


@click.group(
    commands=[*service.COMMANDS, *analysis.COMMANDS], context_settings={"show_default": True}
)
@click.version_option(VERSION)
def main() -> None:
    """Forecast a community's activity, and find how its members behave."""
    # Work is spread over processes. This must be set before NumPy loads; children inherit it.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"

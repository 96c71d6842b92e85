"""The commands that run a job on a file: `forecast`, `backtest`, `intensity` and `cluster`."""

import re
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

import click

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_UNWRITTEN_SUFFIXES = (".xlsx", ".xls", ".parquet", ".gz", ".zip")
_FLAGS = ("--sittings", "--smooth")
_OPTION = re.compile(r"--[a-z][a-z_-]*(?==|$)")


class JobCommand(click.Command):
    """Takes any option of the API, as `--name value`, and leaves checking it to the service.

    So no option is declared twice, and the schemas, which are slow to import, load only for help.
    """

    def __init__(self, name: str, kind: str, schema: str, summary: str) -> None:
        super().__init__(name, callback=self._run, params=_own_parameters(), help=summary)
        self._kind, self._schema = kind, schema

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self.params = _own_parameters()
        own = {name for parameter in self.get_params(ctx) for name in parameter.opts}
        given = {match[0].replace("_", "-") for match in map(_OPTION.match, args) if match}
        self.params += [
            click.Option(
                list(dict.fromkeys([name, "--" + name[2:].replace("-", "_")])),
                is_flag=name in _FLAGS or None,
                multiple=True,
                hidden=True,
            )
            for name in sorted(given - own)
        ]
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_options(ctx, formatter)
        for title, schema in (("Job", self._schema), ("File", "app.files:FileOptions")):
            with formatter.section(f"{title} options"):
                fields = resolve_name(schema).model_fields.items()
                formatter.write_dl([_describe(name, field) for name, field in fields])

    def _run(
        self,
        file: IO[bytes],
        url: str | None,
        output: Path | None,
        format: str | None,
        plot: Path | None,
        **given: tuple[str | bool, ...],
    ) -> None:
        from app.cli.invocation import Outputs, run

        options = [(name, str(value)) for name, values in given.items() for value in values]
        if format is None and output is not None:
            format = "json" if output.suffix.lower() == ".json" else "csv"
        run(self._kind, file, options, url, Outputs(format or "table", output, plot))


def _own_parameters() -> list[click.Parameter]:
    target = click.Path(dir_okay=False, writable=True, path_type=Path)
    return [
        click.Argument(["file"], type=click.File("rb")),
        click.Option(
            ["--url"],
            envvar="TAGTIDE_URL",
            show_envvar=True,
            help="A running service, whose key is read from TAGTIDE_API_KEY. "
            "Without one, the work is done here and nothing is kept.",
        ),
        click.Option(
            ["--output", "-o"],
            type=target,
            callback=_check_target,
            help="Write all the results to this .csv or .json file.",
        ),
        click.Option(
            ["--format"],
            type=click.Choice(["csv", "json"]),
            help="Write all the results in this format; without --output, instead of the table.",
        ),
        click.Option(
            ["--plot"], type=target, callback=_check_target, help="Draw a .png, .svg or .pdf."
        ),
    ]


def _check_target(ctx: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    """Refuse before the work is done, not after."""
    if path is not None and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    if path is not None and parameter.name == "plot" and path.suffix.lower() not in _PLOT_SUFFIXES:
        raise click.BadParameter(f"end the name with {', '.join(_PLOT_SUFFIXES)}")
    if path is not None and path.suffix.lower() in _UNWRITTEN_SUFFIXES:
        raise click.BadParameter("results are written as .csv or .json")
    return path


def _describe(name: str, field: Any) -> tuple[str, str]:
    option = "--" + name.replace("_", "-")
    default = (
        ",".join(map(str, field.default)) if isinstance(field.default, list) else field.default
    )
    shown = (
        f"  [default: {default}]" if default not in (None, "", {}) and option not in _FLAGS else ""
    )
    text = " ".join((field.description or "").replace("`", "").split())
    return option if option in _FLAGS else f"{option} VALUE", (text + shown).strip()


COMMANDS = [
    JobCommand(
        "forecast",
        "forecasts",
        "app.forecasts.request:SeriesOptions",
        "Forecast each series of a table, an event log or a Posts.xml.",
    ),
    JobCommand(
        "backtest",
        "backtests",
        "app.backtests.request:BacktestOptions",
        "Score models on the past of each series.",
    ),
    JobCommand(
        "intensity",
        "intensities",
        "app.intensities.request:IntensityOptions",
        "Fit each user's rate of events over time.",
    ),
    JobCommand(
        "cluster",
        "clusterings",
        "app.clusterings.request:ClusterOptions",
        "Find the behaviours that users or series have in common.",
    ),
]

import json
import os
import pty
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest
from click.testing import CliRunner

from app.cli import main
from tests.harness import Deployment, wait_until
from tests.harness.deployment import TAGTIDE
from tests.harness.series import batch
from tests.service.test_files import SERIES, table, user_log


@pytest.fixture
def saved(tmp_path):
    def save(content, name="input.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def tagtide(embedded):
    def run(*arguments):
        arguments = [*map(str, arguments), "--url", embedded.url]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def long_table(series):
    rows = (
        f"{s['unique_id']},{ds},{y}\n"
        for s in series
        for ds, y in zip(s["ds"], s["y"], strict=True)
    )
    return "unique_id,ds,y\n" + "".join(rows)


@pytest.mark.parametrize(
    ("command", "content", "options", "shown"),
    [
        ("forecast", table(), ["--h", "3", "--level", "50,90"], "2024-03-03"),
        ("backtest", table(), ["--h=7", "--windows", "2"], "seasonal-naive"),
        ("intensity", user_log(), ["--sittings", "--h", "7"], "chance of"),
        ("cluster", user_log(), ["--k", "2", "--min_events", "3"], "6 users"),
    ],
    ids=["forecast", "backtest", "intensity", "cluster"],
)
def test_each_command_prints_writes_and_draws(
    tagtide, saved, api, command, content, options, shown
):
    file = saved(content)
    output, plot = file.with_name("out.csv"), file.with_name("out.png")
    done = tagtide(command, *options, file, "--name", str(file), "-o", output, "--plot", plot)
    assert done.exit_code == 0, done.stderr
    assert shown in done.stdout
    assert done.stderr.startswith("Read ")
    assert plot.read_bytes().startswith(b"\x89PNG")
    (job,) = api.json("/v1/jobs", name=str(file))["jobs"]
    assert output.read_bytes() == api.get(f"/v1/{job['kind']}/{job['id']}?format=csv").content


def test_json_holds_every_page(tagtide, saved):
    log = "user,date\n" + "".join(f"{user},2024-01-0{1 + user % 3}\n" for user in range(1_100))
    job = json.loads(tagtide("intensity", saved(log), "--format", "json").stdout)
    assert (len(job["results"]), job["file"]["rows"]) == (1_100, 1_100)


def test_a_name_cannot_restyle_the_terminal(tagtide, saved):
    done = tagtide(
        "forecast", saved(long_table([SERIES | {"unique_id": "[red]\x1b[2J$_{"}])), "--h", "1"
    )
    assert "[red]\\x1b[2J$_{" in done.stdout
    assert "\x1b" not in done.output


def test_one_failed_series_is_reported_beside_the_others(tagtide, saved):
    done = tagtide("forecast", saved(long_table(batch(3)) + "tag-1,2024-01-01,5\n"))
    assert done.exit_code == 0
    assert "Failed: tag-1: 2024-01-01 appears twice" in done.stderr
    assert "tag-2" in done.stdout


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("ds,y\n01/02/2024,1\n", [], "set --date-order dmy or --date-order mdy"),
        (long_table(batch(1)) + "tag-0,2024-01-01,5\n", [], "tag-0: 2024-01-01 appears twice"),
        (table(), ["--levl", "80"], "did you mean level?"),
        (table(), ["-o", "input.csv"], "is the input"),
    ],
    ids=["file", "every series", "option", "output"],
)
def test_a_failure_is_one_line(tagtide, saved, monkeypatch, content, options, words):
    monkeypatch.chdir(saved(content).parent)
    done = tagtide("forecast", "input.csv", *options)
    assert (done.exit_code, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    assert words in line


def test_a_service_that_is_down_is_named(saved, tmp_path):
    with Deployment(tmp_path) as never_started:
        done = never_started.command("forecast", saved(table()), "--url", never_started.url)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: The service at {never_started.url} does not answer")


def test_help_lists_the_options_of_the_api():
    shown = CliRunner().invoke(main, ["backtest", "--help"]).stdout
    assert all(option in shown for option in ("--windows", "--date-order", "--plot"))


def test_without_a_service_the_numbers_are_the_same_and_nothing_is_left(tagtide, saved, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    own_database = tmp_path / "must-stay-unused.db"
    settings = {"TMPDIR": str(scratch), "TAGTIDE_DATABASE_URL": f"sqlite:///{own_database}"}
    command = [TAGTIDE, "forecast", "-", "--format", "csv"]
    done = subprocess.run(command, input=table(), env=os.environ | settings, capture_output=True)
    assert done.stdout == tagtide("forecast", saved(table()), "--format", "csv").stdout_bytes != b""
    assert not own_database.exists()
    assert list(scratch.iterdir()) == []


def test_a_killed_command_takes_its_service_along(saved, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    command = psutil.Popen([TAGTIDE, "forecast", saved(table())], env=environment)
    wait_until(lambda: len(command.children(recursive=True)) > 1, "its worker")
    family = command.children(recursive=True)
    command.kill()
    wait_until(lambda: not any(scratch.iterdir()), "its folder to go")
    wait_until(lambda: not any(map(is_running, family)), "its processes to end")


def test_a_command_whose_worker_dies_does_not_wait_for_ever(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = psutil.Popen([TAGTIDE, "forecast", "-"], env=environment, **pipes)

    def worker():
        with suppress(psutil.NoSuchProcess):
            below_keeper = (each for keeper in command.children() for each in keeper.children())
            return next((each for each in below_keeper if "worker" in each.cmdline()), None)

    victim = wait_until(worker, "its worker")
    keeper = victim.parent()
    victim.kill()
    wait_until(lambda: not is_running(keeper), "its service to end")
    assert b"own service stopped" in command.communicate(table())[1]
    assert command.returncode == 1


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_terminal_sees_progress_and_an_interrupt_cancels_the_job(embedded, saved):
    file = saved(long_table(batch(300)))
    options = ["--model", "spgp-func-hs", "--name", str(file), "--url", embedded.url]
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [TAGTIDE, "forecast", file, *options],
        stderr=terminal,
        env=environment,
        # Run in a shell's background, the tests would hand down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        os.close(terminal)
        seen = b""
        while b"Fitting" not in seen:
            seen += os.read(screen, 4096)
        command.send_signal(signal.SIGINT)
        with suppress(OSError):  # Linux's end of file for a terminal
            while os.read(screen, 4096):
                pass
    os.close(screen)
    (job,) = embedded.api.json("/v1/jobs", name=str(file))["jobs"]
    assert (command.returncode, embedded.api.finish(job)["status"]) == (1, "cancelled")

"""A service of a command's own, on a temporary folder and a loopback port, gone when it ends."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from click import ClickException

_SETTINGS = {
    "TAGTIDE_MAX_FILE_BYTES": str(2**40),  # the limits that protect a shared service do not apply
    "TAGTIDE_MAX_QUEUED_BYTES": str(2**40),
    "TAGTIDE_SHUTDOWN_SECONDS": "0.01",
}
_SMALL_FILE_BYTES = 2**15  # one process is done with these before a second has started


@contextmanager
def temporary_service(file_size: int | None) -> Iterator[tuple[str, str]]:
    """Its URL, and the key that keeps the machine's other users out."""
    folder, key = Path(tempfile.mkdtemp(prefix="tagtide-")), secrets.token_urlsafe()
    # The user's own settings may name their real database and broker.
    environment = {k: v for k, v in os.environ.items() if not k.upper().startswith("TAGTIDE_")}
    environment |= _SETTINGS | {"TAGTIDE_API_KEY": key, "TAGTIDE_DATA_DIR": str(folder)}
    environment["TMPDIR"] = str(folder)
    workers = "1" if file_size is not None and file_size < _SMALL_FILE_BYTES else "0"
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, workers],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    with process:  # leaving closes its input, as the command's death would, and waits for it
        yield _await_url(process, folder / "log"), key


def _await_url(process: subprocess.Popen[bytes], log: Path) -> str:
    with log.open() as file:
        text = ""
        while process.poll() is None:
            text += file.read()
            for line in text.splitlines():
                with suppress(ValueError, KeyError, TypeError):
                    return json.loads(line)["url"]
            time.sleep(0.01)
        last_line = (text + file.read()).strip().rpartition("\n")[2]
    raise ClickException(f"The service could not start: {last_line.removeprefix('Error: ')}")


def _serve(workers: int) -> None:
    from app.cli.running import run_everything
    from app.processes import when_orphaned
    from app.startup import starting

    when_orphaned(lambda: os.kill(os.getpid(), signal.SIGINT))
    with starting() as settings:
        try:
            run_everything(settings, "127.0.0.1", 0, workers)
        finally:
            shutil.rmtree(settings.data_dir, ignore_errors=True)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))

"""A service of a command's own, on a temporary folder and a loopback port, gone when it ends."""

import os
import secrets
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from click import ClickException

from app.cli.client import Unanswered
from app.processes import Child

_SETTINGS = {
    "TAGTIDE_MAX_FILE_BYTES": str(2**40),  # the limits that protect a shared service do not apply
    "TAGTIDE_MAX_QUEUED_BYTES": str(2**40),
    "TAGTIDE_LOG_LEVEL": "ERROR",
}
_SMALL_FILE_BYTES = 2**15  # one process is done with these before a second has started


@contextmanager
def temporary_service(file_size: int | None) -> Iterator[tuple[str, str]]:
    """Its URL, and the key that keeps the machine's other users out.

    The port is open at once, and a request waits there until the service has started.
    """
    key = secrets.token_urlsafe()
    # The user's own settings may name their real database and broker.
    environment = {k: v for k, v in os.environ.items() if not k.upper().startswith("TAGTIDE_")}
    workers = "1" if file_size is not None and file_size < _SMALL_FILE_BYTES else "0"
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            service = Child(
                "app.cli.temporary_host",
                str(listener.fileno()),
                workers,
                env=environment | _SETTINGS | {"TAGTIDE_API_KEY": key},
                stderr=log,
                pass_fds=[listener.fileno()],
            )
        try:
            yield url, key
        except Unanswered:
            service.release()
            log.seek(0)
            last_line = log.read().strip().rpartition("\n")[2].removeprefix("Error: ")
            raise ClickException(f"The command's own service stopped. {last_line}") from None
        finally:
            service.release()

"""Child processes that never outlive their parent, however it dies."""

import os
import select
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

_LINE = 0  # the child's standard input is a socket, which its parent alone holds open


def module_command(module: str, *arguments: str) -> list[str]:
    # -P: a folder named `app` or `worker` in the user's directory must not shadow ours.
    return [sys.executable, "-P", "-m", module, *arguments]


class Child:
    """A module run in a process group of its own, so that only its parent signals it."""

    def __init__(self, module: str, *arguments: str, **popen_options: Any) -> None:
        self._line, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                module_command(module, *arguments),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,  # logs go to standard error; this is Celery's chatter
                start_new_session=True,
                **popen_options,
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def is_ready(self) -> bool:
        """Whether it has called `report_ready`, and still lives."""
        return bool(select.select([self._line], [], [], 0)[0]) and self.is_alive

    def wait(self, seconds: float | None = None) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def release(self) -> None:
        """Have it end as it would at this process's death, and wait for that."""
        self._line.close()
        self._process.wait()

    def kill(self) -> None:
        """Kill it with the processes that it forked."""
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for zombies
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._line.close()


def is_alive(pid: int) -> bool:
    """Celery may take seconds to reap a dead process, which counts as gone all the same."""
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def report_ready() -> None:
    os.write(_LINE, b"!")


def when_orphaned(action: Callable[[], None]) -> None:
    """In a `Child`, call `action` once the parent is gone."""

    def watch() -> None:
        with suppress(ConnectionError):
            os.read(_LINE, 1)
        action()

    threading.Thread(target=watch, daemon=True).start()

"""Temporary files. They hold users' data, so those of a killed process must not stay behind."""

import os
import shutil
import socket
import tempfile
from pathlib import Path

from app.processes import is_alive
from app.settings import Settings


def use_own_folder(settings: Settings) -> None:
    """Have this process keep its temporary files in a folder named by its id."""
    folder = _of_this_machine(settings) / str(os.getpid())
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.tempdir = str(folder)


def sweep(settings: Settings) -> None:
    for folder in _of_this_machine(settings).glob("[0-9]*"):
        if not is_alive(int(folder.name)):
            shutil.rmtree(folder, ignore_errors=True)


def _of_this_machine(settings: Settings) -> Path:
    return settings.private_dir("scratch") / socket.gethostname()

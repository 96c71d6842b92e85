"""tagtide's processes, started by its own command line."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import psutil
from sqlalchemy import text

from app.settings import Settings
from app.store.database import Database
from tests.harness.client import Api
from tests.harness.waiting import free_port, wait_until

TAGTIDE = str(Path(sys.executable).with_name("tagtide"))


class Process:
    def __init__(self, command, environment, log):
        with log.open("a") as output:
            self.popen = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    def family(self):
        """It and all its descendants, eldest first."""
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(self.popen.pid)
            return [root, *root.children(recursive=True)]
        return []

    def descendant(self, module):
        """The eldest that runs `python -m module`."""

        def find():
            with suppress(psutil.NoSuchProcess):
                return next((each for each in self.family() if module in each.cmdline()), None)

        return wait_until(find, module)

    def stop(self):
        self.popen.terminate()
        return self.popen.wait(60)

    def kill(self):
        """kill -9 of it and all its descendants."""
        for member in self.family() if self.popen.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.popen.wait()


class Deployment:
    """Settings, named as in `Settings`, and the processes started with them.

    Without `database_url` and `broker_url` it is the embedded deployment.
    """

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.settings = {"data_dir": self.folder / "data", **settings}
        self.log = self.folder / "log.jsonl"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = Api(self.url, settings.get("api_key", "").split(",")[0])
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.api.close()
        if "database" in vars(self):
            self.database.engine.dispose()
        for process in self.processes:
            process.kill()

    @property
    def environment(self):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TAGTIDE_")}
        return inherited | {f"TAGTIDE_{k.upper()}": str(v) for k, v in self.settings.items()}

    @cached_property
    def database(self):
        return Database(Settings(**{"database_url": None, **self.settings}))

    def command(self, *arguments):
        """Run a command to its end."""
        command = [TAGTIDE, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=300
        )

    def start(self, *arguments):
        self.processes.append(Process([TAGTIDE, *map(str, arguments)], self.environment, self.log))
        return self.processes[-1]

    def serve(self, workers=2):
        return self._await(
            self.start("serve", "--port", self.port, "--workers", workers), "/readyz"
        )

    def start_api(self):
        return self._await(self.start("api", "--port", self.port), "/healthz")

    def start_worker(self, workers=1):
        return self.start("worker", "--workers", workers)

    def await_ready(self):
        wait_until(lambda: self.api.answers("/readyz"), "/readyz")

    def restore(self, backup):
        """Put a backup of SQLite into the still empty data directory."""
        self.settings["data_dir"].mkdir()
        shutil.copy(backup, self.settings["data_dir"] / "tagtide.db")
        return self

    def running_parts(self):
        return self.sql("SELECT job_id, start, stop, pid FROM parts WHERE worker IS NOT NULL")

    def sql(self, statement, **parameters):
        """Run one statement on the service's database, and return its rows."""
        with self.database.read() as connection:
            result = connection.execute(text(statement), parameters)
            return result.all() if result.returns_rows else []

    def _await(self, process, path):
        wait_until(lambda: process.popen.poll() is not None or self.api.answers(path), path)
        assert process.popen.poll() is None, self.log.read_text()[-3000:]
        return process

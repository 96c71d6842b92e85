"""Postgres and Redis on loopback ports and temporary folders of their own."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import redis

from tests.harness.waiting import free_port, wait_until


class MissingServer(Exception):
    pass


def program(name):
    # Debian keeps Postgres's programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if found := shutil.which(name) or (debian and debian[-1]):
        return str(found)
    raise MissingServer(f"{name} is not installed")


class Server:
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="tagtide-test-"))
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self.process = self._launch()
        wait_until(self._answers, f"{type(self).__name__} to start", 60)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def restart(self):
        self.stop()
        self.start()


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # as a crash: clients are cut off, and the next start recovers
    _user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    @staticmethod
    def dump(url):
        command = [program("pg_dump"), "--format=custom", url]
        return subprocess.run(command, check=True, capture_output=True).stdout

    def restored(self, dump):
        """The URL of a new database that holds the dump."""
        url = self.new_database()
        command = [program("pg_restore"), "--single-transaction", "--dbname", url]
        subprocess.run(command, input=dump, check=True)
        return url

    def _launch(self):
        initdb, postgres = program("initdb"), program("postgres")
        quiet = {"user": self._user, "cwd": "/", "stdout": subprocess.DEVNULL}
        if not any(self.folder.iterdir()):
            if self._user:
                shutil.chown(self.folder, self._user)
            options = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync"]
            subprocess.run([initdb, self.folder, *options], check=True, **quiet)
        options = ["-D", self.folder, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return subprocess.Popen([postgres, *options], stderr=subprocess.DEVNULL, **quiet)

    def _answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Server):
    """It keeps nothing on disk, so a restart empties it."""

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def _launch(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        command = [program("redis-server"), *options]
        return subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)

    def _answers(self):
        try:
            with redis.Redis("127.0.0.1", self.port, retry=None) as client:
                return client.ping()
        except redis.ConnectionError:
            return False

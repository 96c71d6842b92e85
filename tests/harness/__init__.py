"""Real processes for tests and benchmarks: tagtide itself, and throw-away Postgres and Redis."""

from tests.harness.client import Api
from tests.harness.deployment import Deployment, Process
from tests.harness.servers import MissingServer, Postgres, Redis
from tests.harness.waiting import wait_until

__all__ = ["Api", "Deployment", "MissingServer", "Postgres", "Process", "Redis", "wait_until"]

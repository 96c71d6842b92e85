"""Running services.

- `api`: a client of one embedded service that all tests share.
- `shared`: that deployment, and in a second run one on Postgres with Redis.
- `deploy`: makes a deployment for one test alone, in both forms; `embed` in the embedded only.
"""

import os
from contextlib import ExitStack
from itertools import count

import pytest

from tests.harness import Deployment, MissingServer, Postgres, Redis

FORMS = ["embedded", "postgres"]


def started(stack, server):
    try:
        return stack.enter_context(server)
    except MissingServer as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs a real server: {error}")


@pytest.fixture(scope="session")
def postgres():
    with ExitStack() as stack:
        yield started(stack, Postgres())


@pytest.fixture
def redis():
    with ExitStack() as stack:
        yield started(stack, Redis())


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("embedded")) as deployment:
        deployment.serve()
        yield deployment


@pytest.fixture(scope="session")
def on_postgres(tmp_path_factory, postgres):
    with ExitStack() as stack:
        urls = {
            "database_url": postgres.new_database(),
            "broker_url": started(stack, Redis()).url(),
        }
        deployment = stack.enter_context(Deployment(tmp_path_factory.mktemp("postgres"), **urls))
        deployment.serve()
        yield deployment


@pytest.fixture
def api(embedded):
    return embedded.api


@pytest.fixture(params=FORMS)
def shared(request):
    return request.getfixturevalue("embedded" if request.param == "embedded" else "on_postgres")


@pytest.fixture
def embed(tmp_path):
    numbers = count()
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            Deployment(tmp_path / str(next(numbers)), **settings)
        )


@pytest.fixture(params=FORMS)
def deploy(request, embed):
    if request.param == "embedded":
        return embed
    postgres, redis = map(request.getfixturevalue, ("postgres", "redis"))
    return lambda **settings: embed(
        database_url=postgres.new_database(), broker_url=redis.url(), **settings
    )

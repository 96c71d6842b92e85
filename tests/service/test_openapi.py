"""The OpenAPI document: its examples work, and no request gets an answer outside it.

For a long search, run this file with FUZZ_EXAMPLES=500 and any FUZZ_SEED.
"""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from app.kinds import KIND_NAMES
from app.services import Services
from app.settings import Settings
from app.web.application import create_application
from tests.harness import Deployment

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
CALL = {"checks": CHECKS, "timeout": 120}  # a request may ask to wait for a minute
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 12))


@pytest.fixture(scope="module")
def service(tmp_path_factory, postgres):
    """On Postgres, which refuses more than SQLite does."""
    folder = tmp_path_factory.mktemp("openapi")
    with Deployment(folder, database_url=postgres.new_database()) as deployment:
        deployment.serve()
        yield deployment


@pytest.fixture(scope="module")
def schema(service):
    return schemathesis.openapi.from_url(f"{service.url}/openapi.json")


@pytest.fixture(scope="module")
def first_jobs(service, schema):
    """Each kind's first example, which the examples of its sub-paths refer to."""
    bodies = {kind: examples_of(schema[f"/v1/{kind}"]["POST"])[0] for kind in KIND_NAMES}
    return {kind: service.api.run(kind, body)["id"] for kind, body in bodies.items()}


def examples_of(operation):
    content = operation.definition.raw.get("requestBody", {}).get("content", {})
    return [
        each["value"] for each in content.get("application/json", {}).get("examples", {}).values()
    ]


def pytest_generate_tests(metafunc):
    unreachable = Settings(database_url="postgresql://", broker_url="redis://")
    paths = create_application(Services(unreachable)).openapi()["paths"]
    metafunc.parametrize("route", [f"{m.upper()} {path}" for path in paths for m in paths[path]])


@pytest.fixture
def operation(schema, route):
    method, path = route.split()
    return schema[path][method]


@pytest.fixture
def job_id(service, first_jobs, operation):
    if operation.path.startswith("/v1/jobs/"):  # one to cancel or delete
        return service.api.submit("forecasts", "ds,y\n1,2\n")["id"]
    return first_jobs.get([*operation.path.split("/"), ""][2])


def test_examples_work_and_answers_fit_the_schema(service, operation, job_id):
    if operation.path.endswith("/cancel"):
        service.api.post(f"/v1/jobs/{job_id}/cancel")
    path = {"path_parameters": {"job_id": job_id}} if "{job_id}" in operation.path else {}
    bodies = [{"body": body, "media_type": "application/json"} for body in examples_of(operation)]
    assert bool(bodies) == ("requestBody" in operation.definition.raw)
    for body in bodies or [{}]:
        query = {"wait": 60} if "202" in operation.definition.raw["responses"] else {}
        reply = operation.Case(**path, **body, query=query).call_and_validate(**CALL)
        if reply.status_code == 422 and "several results" in reply.text:
            kind = operation.path.split("/")[2]
            first = service.api.json(f"/v1/{kind}/{job_id}")["results"][0]
            query = {name: first[name] for name in ("user", "unique_id") if name in first}
            reply = operation.Case(**path, query=query).call_and_validate(**CALL)
        assert reply.status_code in ((200, 409) if "cancel" in operation.path else (200, 204)), (
            reply.text
        )
        if query.get("wait"):
            assert {result["status"] for result in reply.json()["results"]} == {"succeeded"}


def test_no_request_gets_a_server_error_or_an_answer_outside_the_schema(service, operation, job_id):
    modes = st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode)

    @seed(int(os.environ.get("FUZZ_SEED", 0)))
    @settings(
        max_examples=EXAMPLES, deadline=None, database=None, suppress_health_check=HealthCheck
    )
    @given(modes, st.integers(0, 9))
    def fuzz(case, die):
        if job_id and die:  # mostly a job that exists, so that the route itself is reached
            case.path_parameters = {"job_id": job_id}
            if isinstance(case.query, dict) and die > 2:
                case.query = {k: v for k, v in case.query.items() if k not in ("name", "unique_id")}
        if isinstance(case.query, dict) and case.media_type == "application/json" and die:
            case.query = {}  # options beside a JSON body would be refused before it is read
        case.call_and_validate(**CALL)

    fuzz()
    assert "unforeseen" not in service.log.read_text()

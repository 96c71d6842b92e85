"""Who is let in."""

import pytest

from tests.harness import Api, Deployment
from tests.harness.series import daily

JOB = {"series": [daily("a-private-tag", days=20)]}
OPEN_PATHS = {"/healthz", "/readyz"}
DASHBOARD = "https://grafana.example"


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    keys = {"api_key": "old-secret,new-secret", "read_key": "read-secret"}
    with Deployment(tmp_path_factory.mktemp("locked"), cors_origins=DASHBOARD, **keys) as service:
        service.serve(workers=1)
        yield service


def operations(api, job_id):
    for path, methods in api.json("/openapi.json")["paths"].items():
        yield from ((method.upper(), path.replace("{job_id}", job_id)) for method in methods)


@pytest.mark.parametrize("key", [None, "wrong", "old-secre", "old-secret,new-secret"])
def test_every_data_route_needs_a_valid_key(locked, key):
    with Api(locked.url, key) as stranger:
        for method, path in operations(stranger, "latest"):
            reply = stranger.request(method, path)
            assert reply.status_code == (200 if path in OPEN_PATHS else 401), (method, path)
            assert path in OPEN_PATHS or reply.headers["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize("key", ["old-secret", "new-secret"])
def test_several_keys_are_valid_at_once(locked, key):
    with Api(locked.url, key) as api:
        assert api.run("forecasts", JOB)["results"][0]["status"] == "succeeded"


def test_a_read_key_reads_and_changes_nothing(locked):
    job = locked.api.run("forecasts", JOB)
    with Api(locked.url, "read-secret") as reader:
        assert reader.json(f"/v1/forecasts/{job['id']}")["results"] == job["results"]
        assert reader.ask(f"/v1/forecasts/{job['id']}/predict", {}) == job["results"][0]
        for method, path in operations(reader, job["id"]):
            if method != "GET" and not path.endswith("/predict"):
                reader.refusal(method, path, 403, json=JOB)


def test_logs_hold_ids_but_neither_keys_nor_data(locked):
    headers = {"X-Request-Id": "trace-17"}
    reply = locked.api.post("/v1/forecasts?wait=60", json=JOB, headers=headers)
    locked.api.get(f"{reply.headers['Location']}/model?unique_id=a-private-tag")
    locked.api.finish(locked.api.submit("forecasts", "a-private-tag;nonsense"))
    assert reply.headers["X-Request-Id"] == "trace-17"
    lines = locked.log.read_text().splitlines()
    assert any("trace-17" in line and reply.json()["id"] in line for line in lines)
    assert not [line for line in lines if "secret" in line or "private" in line]


def test_only_listed_origins_may_read_across_sites(locked):
    def preflight(origin):
        asked = {
            "Access-Control-Request-Method": "GET",
            "Access-Control-Request-Headers": "authorization",
        }
        reply = locked.api.options("/v1/jobs", headers={"Origin": origin, **asked})
        return reply.headers.get("Access-Control-Allow-Origin")

    assert (preflight(DASHBOARD), preflight("https://other.example")) == (DASHBOARD, None)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:8000"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_without_a_key_foreign_pages_are_refused(api, headers):
    api.refusal("POST", "/v1/forecasts", 403, json=JOB, headers=headers)


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:8000"])
def test_without_a_key_its_own_pages_are_served(api, host):
    assert api.get("/v1/jobs", headers={"Host": host, "Origin": f"http://{host}"}).is_success


@pytest.mark.parametrize("command", ["serve", "api"])
def test_without_a_key_it_listens_on_loopback_only(embed, command):
    refused = embed().command(command, "--host", "0.0.0.0")
    assert refused.returncode == 1
    assert "TAGTIDE_API_KEY" in refused.stderr


def test_the_data_directory_is_its_owners_alone(embedded):
    assert embedded.settings["data_dir"].stat().st_mode & 0o077 == 0

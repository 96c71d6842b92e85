"""Limits, metrics, retention and backups."""

import json
import resource
import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.harness import wait_until
from tests.harness.series import daily

SMALL = {"series": [daily(days=20)], "h": 2}


def metrics(api):
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return {(sample.name, *sample.labels.values()): sample.value for sample in samples}


def without_worker(service):
    service.command("migrate")
    service.start_api()
    return service.api


def test_bodies_past_their_limit_are_refused_and_leave_nothing(embed):
    service = embed(max_file_bytes=10 * 2**20, max_json_bytes=2**20)
    api, megabyte = without_worker(service), b"1,2\n" * 2**18
    api.refusal("POST", "/v1/forecasts", 413, content=json.dumps(SMALL) + " " * 2**20)
    api.refusal("POST", "/v1/forecasts", 413, content=iter([megabyte] * 11))
    api.refusal("POST", "/v1/forecasts", 413, files={"file": megabyte * 11})
    api.refusal("POST", "/v1/forecasts/latest/predict", 413, content=megabyte * 5)
    with socket.create_connection(("127.0.0.1", service.port)) as connection:
        connection.sendall(  # refused on its word, before a byte of the body is sent
            b"POST /v1/forecasts HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n"
        )
        assert connection.recv(12) == b"HTTP/1.1 413"
    assert service.sql("SELECT job_id FROM uploads UNION SELECT id FROM jobs") == []


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_outsized_requests_are_refused_under_a_cap_on_memory_and_time(embed):
    service = embed()
    process = service.serve(workers=1).family()[0]
    api, path = service.api, "/v1/forecasts/latest"
    api.run("forecasts", SMALL)
    process.rlimit(resource.RLIMIT_AS, (process.memory_info().vms + 2**29,) * 2)
    process.rlimit(resource.RLIMIT_CPU, (round(sum(process.cpu_times()[:2])) + 15,) * 2)

    wide = {"type": "sum", "terms": [{"type": "constant"}] * 30_000}
    many = [daily(str(number), days=1) for number in range(10_000)]
    users = [{"user": "a", "timestamps": ["1900-01-01", "2100-01-01"]}]
    for status, kind, body in [
        (422, "forecasts", '{"series":[' + "[" * 10**6),
        (422, "forecasts", json.dumps({"series": [{"y": ["x"] * 200_000}]})),
        (422, "forecasts", json.dumps(SMALL | {"h": 10**12})),
        (422, "forecasts", json.dumps(SMALL | {"level": list(range(1, 99))})),
        (422, "forecasts", json.dumps(SMALL | {"kernel": wide})),
        (422, "forecasts", json.dumps(SMALL | {"pseudo_inputs": 10**6})),
        (413, "forecasts", json.dumps({"series": many, "h": 10_000})),
        (413, "backtests", json.dumps(SMALL | {"h": 10_000, "windows": 100})),
        (422, "intensities", json.dumps({"users": users, "freq": "s"})),
        (422, "forecasts/latest/predict", json.dumps({"ds": [1] * 10**6})),
    ]:
        api.refusal("POST", f"/v1/{kind}", status, content=body)
    for question in ("samples?count=1000&h=10000", "samples?count=99999999", "totals?h=99999999"):
        api.refusal("GET", f"{path}/{question}", 422)
    assert api.run("forecasts", SMALL)


def test_an_upload_that_breaks_off_leaves_nothing(embedded):
    with socket.create_connection(("127.0.0.1", embedded.port)) as connection:
        head = b"POST /v1/forecasts HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n"
        connection.sendall(head + b"1,2\n" * 2**21)
        wait_until(lambda: embedded.sql("SELECT 1 FROM uploads"), "a chunk to be stored")
    wait_until(lambda: not embedded.sql("SELECT 1 FROM uploads"), "the chunk to be removed")


def test_a_full_queue_refuses_new_work_and_shows_in_the_metrics(deploy):
    service = deploy(max_queued_jobs=2)
    api, key = without_worker(service), {"Idempotency-Key": "first"}
    first = api.post("/v1/forecasts", json=SMALL, headers=key).json()
    second = api.submit("forecasts", "not a table")
    refused = api.post("/v1/forecasts", json=SMALL)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "10")
    assert api.post("/v1/forecasts", json=SMALL, headers=key).json()["id"] == first["id"]

    waiting = metrics(api)
    assert waiting["tagtide_jobs_active", "forecasts", "pending"] == 2
    assert (waiting["tagtide_queue_depth",], waiting["tagtide_processes",]) == (2, 0)
    assert waiting["tagtide_queue_age_seconds",] > 0

    service.start_worker()
    for job in (first, second):
        api.delete(f"/v1/jobs/{api.finish(job)['id']}")
    api.run("forecasts", {"series": [{"unique_id": "a", "ds": [1], "y": [None]}]})
    ended = metrics(api)
    assert ended["tagtide_jobs_ended_total", "forecasts", "succeeded"] == 2
    assert ended["tagtide_jobs_ended_total", "forecasts", "failed"] == 1
    assert ended["tagtide_failed_results_total", "forecasts"] == 1
    assert ended["tagtide_job_seconds_count", "forecasts"] == 3
    assert ended["tagtide_queue_depth",] == 0


def test_retention_spares_the_latest_of_each_name(deploy):
    service = deploy(retention_days=30)
    service.serve(workers=1)
    api = service.api
    _, latest = (api.run("forecasts", SMALL | {"name": "nightly"}) for _ in range(2))
    other_kind = api.run("backtests", SMALL | {"name": "nightly"})
    api.finish(api.submit("forecasts", "not a table", name="nightly"))
    api.run("forecasts", SMALL)
    service.sql("UPDATE jobs SET finished_at = '2020-01-01 00:00:00.000000'")
    recent = api.run("forecasts", SMALL)
    wait_until(lambda: len(api.json("/v1/jobs")["jobs"]) <= 3, "old jobs to expire")
    kept = [job["id"] for job in api.json("/v1/jobs")["jobs"]]
    assert kept == [recent["id"], other_kind["id"], latest["id"]]


def assert_restored(copy, job):
    copy.serve(workers=1)
    assert copy.api.json(f"/v1/forecasts/{job['id']}") == job
    assert copy.api.ask(f"/v1/forecasts/{job['id']}/predict", {}) == job["results"][0]
    assert copy.api.run("forecasts", SMALL)["results"] == job["results"]


def test_sqlite_is_backed_up_while_it_runs_and_restored(embedded, embed, tmp_path):
    job, backup = embedded.api.run("forecasts", SMALL), tmp_path / "backup.db"
    assert embedded.command("backup", backup).returncode == 0
    assert "exists" in embedded.command("backup", backup).stderr
    assert_restored(embed().restore(backup), job)


def test_postgres_is_backed_up_while_it_runs_and_restored(on_postgres, postgres, redis, embed):
    job = on_postgres.api.run("forecasts", SMALL)
    restored = postgres.restored(postgres.dump(on_postgres.settings["database_url"]))
    assert_restored(embed(database_url=restored, broker_url=redis.url()), job)

"""The calls that every kind of job shares."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from app import VERSION
from app.store.tables import metadata
from tests.harness import wait_until
from tests.harness.series import batch, daily

SMALL = {"series": [daily(days=20)], "h": 2}


@pytest.fixture
def unattended(deploy):
    """An API without a worker, so that jobs stay pending."""
    service = deploy()
    service.command("migrate")
    service.start_api()
    return service


def rows_left(service, job_id):
    tables = [name for name, table in metadata.tables.items() if "job_id" in table.c]
    queries = [f"SELECT job_id FROM {name}" for name in tables] + ["SELECT id FROM jobs"]
    return sum((job_id,) in service.sql(query) for query in queries)


def test_a_job_is_accepted_and_then_polled(shared):
    reply = shared.api.post("/v1/forecasts", json=SMALL)
    assert reply.status_code == 202
    job = shared.api.json(reply.headers["Location"], wait=60)
    assert (job["id"], job["status"], job["version"]) == (reply.json()["id"], "succeeded", VERSION)
    assert job["created_at"] <= job["started_at"] <= job["finished_at"]
    assert job["created_at"].endswith("Z")
    polled = shared.api.json(f"/v1/jobs/{job['id']}")
    assert "results" not in polled
    assert polled.items() <= job.items()


def test_waiting_answers_with_the_results(shared):
    reply = shared.api.post("/v1/forecasts?wait=60", content=json.dumps(SMALL))
    assert (reply.status_code, len(reply.json()["results"])) == (200, 1)


def test_a_pending_job_can_be_cancelled_deleted_or_left_for_a_worker(unattended):
    api = unattended.api
    assert "No worker" in api.refusal("GET", "/readyz", 503)["detail"]
    timed_out = api.post("/v1/forecasts?wait=0.1", json=SMALL)
    assert (timed_out.status_code, timed_out.json()["status"]) == (202, "pending")
    kept, cancelled, deleted = (
        timed_out.json(),
        *(api.submit("forecasts", "ds,y\n1,2") for _ in "12"),
    )
    assert "still pending" in api.refusal("GET", f"/v1/forecasts/{kept['id']}/model", 409)["detail"]

    with ThreadPoolExecutor() as pool:
        waiter = pool.submit(api.json, f"/v1/forecasts/{cancelled['id']}", wait=60)
        assert api.ask(f"/v1/jobs/{cancelled['id']}/cancel")["status"] == "cancelled"
        assert waiter.result()["status"] == "cancelled"
    assert api.delete(f"/v1/jobs/{deleted['id']}").status_code == 204
    api.refusal("GET", f"/v1/jobs/{deleted['id']}", 404)
    assert [rows_left(unattended, job["id"]) for job in (cancelled, deleted)] == [1, 0]

    unattended.start_worker()
    assert api.finish(kept)["status"] == "succeeded"
    assert api.finish(cancelled)["status"] == "cancelled"
    assert (
        "already succeeded" in api.refusal("POST", f"/v1/jobs/{kept['id']}/cancel", 409)["detail"]
    )
    api.delete(f"/v1/jobs/{kept['id']}")
    assert rows_left(unattended, kept["id"]) == 0


def test_a_deleted_parent_stays_until_its_update_has_ended(unattended):
    api, worker = unattended.api, unattended.start_worker()
    parent = api.run("forecasts", SMALL)
    worker.stop()
    update = api.submit(f"forecasts/{parent['id']}/update", {"series": [daily("new", days=20)]})
    api.delete(f"/v1/jobs/{parent['id']}")
    api.refusal("GET", f"/v1/forecasts/{parent['id']}", 404)
    unattended.start_worker()
    assert len(api.finish(update)["results"]) == 2
    wait_until(lambda: not rows_left(unattended, parent["id"]), "the parent's rows to go")


def test_an_idempotency_key_gives_one_job(shared):
    def post(body):
        return shared.api.post("/v1/forecasts", json=body, headers={"Idempotency-Key": "once"})

    with ThreadPoolExecutor(8) as pool:
        ids = {reply.json()["id"] for reply in pool.map(post, [SMALL] * 8)}
    assert len(ids) == 1
    other = post(SMALL | {"h": 3})
    assert other.status_code == 422
    assert ids.pop() in other.json()["detail"]


def test_an_update_of_the_latest_can_be_repeated_under_its_key(api):
    api.run("forecasts", SMALL | {"name": "repeated"})
    path, key = "/v1/forecasts/latest/update?name=repeated&wait=60", {"Idempotency-Key": "day 2"}
    first, second = (api.post(path, json={"series": [daily()]}, headers=key) for _ in range(2))
    assert first.json()["id"] == second.json()["id"]


def test_latest_is_the_newest_succeeded_job_of_its_name(shared):
    api = shared.api
    api.refusal("GET", "/v1/forecasts/latest?name=weekly", 404)
    old, new = (api.run("forecasts", SMALL | {"name": "weekly", "h": h}) for h in (1, 2))
    api.run("forecasts", SMALL | {"name": "other"})
    api.run("backtests", SMALL | {"name": "weekly"})
    assert api.finish(api.submit("forecasts", "no table", name="weekly"))["status"] == "failed"
    assert api.json("/v1/forecasts/latest", name="weekly")["id"] == new["id"]
    assert len(api.json("/v1/forecasts/latest", name="weekly", format="rows")) == 2
    assert len(api.ask("/v1/forecasts/latest/predict", {}, name="weekly")["ds"]) == 2
    api.delete(f"/v1/jobs/{new['id']}")
    assert api.json("/v1/forecasts/latest", name="weekly")["id"] == old["id"]


def test_jobs_are_listed_newest_first_by_filter_and_page(shared):
    api = shared.api
    ids = [api.run("forecasts", SMALL | {"name": "listed"})["id"] for _ in range(3)]
    first = api.json("/v1/jobs", name="listed", kind="forecasts", status="succeeded", limit=2)
    second = api.json(first["next"])
    assert [job["id"] for job in first["jobs"] + second["jobs"]] == ids[::-1]
    assert second["next"] is None
    assert api.json("/v1/jobs", name="listed", status="failed")["jobs"] == []


def test_keys_are_searched_as_plain_text(shared):
    ids = ["javascript", "100%", "Java", "c#"]
    job = shared.api.run("forecasts", {"series": [daily(name, days=9) for name in ids]})
    path = f"/v1/forecasts/{job['id']}/keys"
    found = shared.api.json(path, search="jAva", limit=1)
    assert found == {"keys": [{"key": "Java", "status": "succeeded"}], "total": 2}
    assert [shared.api.json(path, search=text)["total"] for text in ("%", "")] == [1, 4]
    assert shared.api.json(path, status="failed") == {"keys": [], "total": 0}


def test_a_body_of_many_chunks_gives_the_small_bodys_numbers(shared):
    body = json.dumps(SMALL | {"name": "large"})
    large = shared.api.run("forecasts", body[:-1] + " " * 9 * 2**20 + "}")
    assert (large["name"], large["results"]) == (
        "large",
        shared.api.run("forecasts", body)["results"],
    )
    assert not shared.sql("SELECT 1 FROM uploads WHERE job_id = :id", id=large["id"])


def test_a_file_comes_raw_or_in_a_form(api):
    series = SMALL["series"][0]
    text = "unique_id,ds,y\n" + "".join(
        f"python,{ds},{y}\n" for ds, y in zip(series["ds"], series["y"], strict=True)
    )
    raw = api.run("forecasts", text, h=2, level="80,95")
    form = api.post("/v1/forecasts?level=80&level=95", files={"file": text.encode()}, data={"h": 2})
    expected = api.run("forecasts", SMALL)["results"]
    assert raw["results"] == api.finish(form.json())["results"] == expected
    assert raw["file"]


def test_a_small_job_passes_a_large_one(shared):
    api = shared.api
    large = api.submit("forecasts", {"series": batch(600, days=60), "model": "spgp-func-hs"})
    wait_until(lambda: api.json(f"/v1/jobs/{large['id']}")["progress"]["done"], "progress")
    api.run("forecasts", SMALL)
    assert api.ask(f"/v1/jobs/{large['id']}/cancel")["progress"]["done"] < 600

"""A job that got its 202 ends exactly once, whatever happens to the processes that run it."""

import json
import os
import resource
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import psutil
import psycopg
import pytest

from app.broker.waker import Waker
from app.processes import is_alive
from app.settings import Settings
from tests.harness import Postgres, wait_until
from tests.harness.series import batch, daily
from tests.service.conftest import started

# Some seconds of work, in many parts.
LONG = {"series": batch(200, days=100), "model": "spgp-sin-hs", "h": 3}
SMALL = {"series": [daily(days=30)], "h": 3}
# Many seconds of work in one series, so in one part that cannot be split.
SLOW = {"series": [daily("slow", days=50_000)], "model": "spgp-func-hs", "pseudo_inputs": 400}
IMPATIENT = {"lease_seconds": 3, "shutdown_seconds": 0.1}


@pytest.fixture(scope="module")
def undisturbed(embedded):
    return embedded.api.run("forecasts", LONG)["results"]


class Scene:
    """An API and a worker, each a process of its own."""

    def __init__(self, service, undisturbed):
        self.service, self.api, self.undisturbed = service, service.api, undisturbed
        service.command("migrate")
        self.worker = service.start_worker(2)
        self.server = service.start_api()
        service.await_ready()

    def halfway(self):
        job = self.api.submit("forecasts", LONG)
        wait_until(lambda: self.poll(job)["progress"]["done"], "the first results")
        assert self.poll(job)["status"] == "running"
        return job

    def poll(self, job):
        return self.api.json(f"/v1/jobs/{job['id']}")

    def assert_whole(self, job):
        ended = self.api.finish(job)
        assert (ended["status"], ended["progress"]["done"]) == ("succeeded", len(self.undisturbed))
        assert ended["results"] == self.undisturbed
        succeeded = self.service.sql("SELECT count(*) FROM jobs WHERE status = 'succeeded'")
        assert self.service.sql("SELECT value FROM counters WHERE name = 'succeeded'") == succeeded


@pytest.fixture
def scene(deploy, undisturbed):
    return Scene(deploy(**IMPATIENT), undisturbed)


@pytest.fixture
def own_postgres():
    with ExitStack() as stack:
        yield started(stack, Postgres())


@pytest.fixture
def served_scene(embed, own_postgres, redis, undisturbed):
    urls = {"database_url": own_postgres.url(), "broker_url": redis.url()}
    return Scene(embed(**urls, **IMPATIENT), undisturbed)


def kill(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def assert_all_exit(processes):
    wait_until(lambda: not any(is_alive(each.pid) for each in processes), "them to exit", 30)


def test_a_fitting_process_and_then_celery_are_killed(scene):
    job = scene.halfway()
    kill(wait_until(scene.service.running_parts, "a running part")[0].pid)
    scene.assert_whole(job)
    job = scene.halfway()
    scene.worker.descendant("worker.pool").kill()
    scene.assert_whole(job)
    scene.worker.stop()
    assert all(json.loads(line)["time"] for line in scene.service.log.read_text().splitlines())


def test_celery_hangs_and_is_replaced(served_scene):
    served_scene.worker.descendant("worker.pool").suspend()
    assert served_scene.api.run("forecasts", SMALL)


def test_a_worker_is_killed_and_another_takes_over(scene):
    job, family = scene.halfway(), scene.worker.family()
    scene.worker.popen.kill()
    assert_all_exit(family)
    scene.service.start_worker(2)
    scene.assert_whole(job)


def test_a_frozen_worker_loses_its_parts_and_cannot_store_them_later(scene):
    job, family = scene.halfway(), scene.worker.family()
    if "database_url" in scene.service.settings:
        for member in family:
            member.suspend()
    else:  # a process frozen in a write would hold SQLite's only lock
        with scene.service.database.write():
            for member in family:
                member.suspend()
    scene.service.start_worker(2)
    scene.assert_whole(job)
    for member in family:
        member.resume()
    assert scene.api.run("forecasts", SMALL)
    scene.assert_whole(job)


def test_a_process_frozen_in_a_batch_of_writes_loses_its_locks(served_scene):
    with served_scene.service.database.read() as connection:
        frozen = connection.connection.driver_connection.pgconn
        frozen.exec_(b"BEGIN")
        frozen.enter_pipeline_mode()  # which is never left, so no timeout of Postgres's runs
        frozen.send_query_params(b"LOCK TABLE results", None)
        frozen.send_flush_request()
        frozen.flush()
        assert frozen.get_result().status == psycopg.pq.ExecStatus.COMMAND_OK
        assert served_scene.api.run("forecasts", SMALL)
        connection.invalidate()
    assert "a frozen process held locks" in served_scene.service.log.read_text()


def test_the_locks_of_another_program_are_left_alone(served_scene, own_postgres):
    with psycopg.connect(own_postgres.url()) as analyst:
        analyst.execute("LOCK TABLE results IN SHARE MODE")
        job = served_scene.api.submit("forecasts", SMALL)
        time.sleep(2 * IMPATIENT["lease_seconds"])
        analyst.commit()
    assert served_scene.api.finish(job)["status"] == "succeeded"


def test_the_api_is_killed(scene):
    job = scene.halfway()
    scene.server.kill()
    scene.service.start_api()
    scene.assert_whole(job)


def test_everything_is_killed(scene):
    job = scene.halfway()
    upload = scene.api.submit("forecasts", "ds,y\n1,2\n2,3\n3,5\n")
    scene.server.kill()
    scene.worker.kill()
    everything = scene.service.serve()
    assert scene.api.finish(upload)["status"] == "succeeded"
    scene.assert_whole(job)
    family = everything.family()
    everything.popen.kill()
    assert_all_exit(family)


def test_messages_are_delivered_twice(scene):
    job = scene.halfway()
    waker = Waker(Settings(**scene.service.settings))
    assert all(waker.wake() for _ in range(50))
    scene.assert_whole(job)


def test_an_upgrade_stops_migrates_and_starts_in_the_middle_of_a_job(scene):
    job = scene.halfway()
    with ThreadPoolExecutor() as pool:
        url = f"{scene.service.url}/v1/jobs/{job['id']}?wait=60"
        assert scene.worker.stop() == 0
        waiter = pool.submit(httpx.get, url, timeout=90, trust_env=False)
        time.sleep(1)
        assert scene.server.stop() == 0
        assert waiter.result().json()["status"] == "running"
    assert scene.service.sql("SELECT max(blame), max(worker) FROM parts") == [(0, None)]
    scene.service.serve()
    scene.assert_whole(job)


def test_a_worker_stops_once_another_version_has_migrated(scene):
    scene.service.sql("UPDATE alembic_version SET version_num = '9999'")
    assert scene.worker.popen.wait(60) == 1
    assert "Upgrade this one" in scene.service.log.read_text()


def test_redis_is_restarted_empty(served_scene, redis):
    job = served_scene.halfway()
    redis.restart()
    served_scene.assert_whole(job)


def test_jobs_are_taken_while_redis_is_down_or_frozen(served_scene, redis):
    api = served_scene.api
    redis.stop()
    job = api.submit("forecasts", LONG)
    assert "broker" in api.refusal("GET", "/readyz", 503)["detail"]
    assert api.answers("/healthz")
    assert served_scene.service.command("check-worker").returncode == 0
    redis.start()
    served_scene.assert_whole(job)

    job = served_scene.halfway()
    with redis.frozen():
        small = api.submit("forecasts", SMALL)
        api.refusal("GET", "/readyz", 503)
        time.sleep(3)
    assert api.finish(small)["status"] == "succeeded"
    served_scene.assert_whole(job)
    assert "started again" not in served_scene.service.log.read_text()


def test_postgres_crashes_and_restarts(served_scene, own_postgres):
    job = served_scene.halfway()
    own_postgres.stop()
    reply = served_scene.api.post("/v1/forecasts", json=SMALL)
    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "2")
    own_postgres.start()
    served_scene.assert_whole(job)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_the_disk_fills_up_and_is_cleared(embed, undisturbed):
    scene = Scene(embed(**IMPATIENT), undisturbed)

    def limit_files(size):
        for _ in range(2):  # a process may be forked meanwhile, with the limit that it inherits
            for process in scene.server.family() + scene.worker.family():
                with suppress(psutil.NoSuchProcess):
                    process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    job = scene.halfway()
    limit_files(1)  # no file may grow, so every write fails as on a full disk
    assert "disk" in scene.api.refusal("POST", "/v1/forecasts", 503, json=SMALL)["detail"]
    time.sleep(2 * IMPATIENT["lease_seconds"])
    assert scene.poll(job)["status"] == "running"
    limit_files(resource.RLIM_INFINITY)
    scene.assert_whole(job)


def test_a_series_that_always_kills_its_process_fails_alone(scene):
    series = [*batch(3, days=30), *SLOW["series"], daily(days=30)]
    job = scene.api.submit("forecasts", SLOW | {"series": series, "pseudo_inputs": 20})
    killed = set()

    def kill_whatever_holds_it():
        for part in scene.service.running_parts():
            if part.start <= 3 < part.stop:
                kill(part.pid)
                killed.add(part.pid)
        return scene.poll(job)["finished_at"]

    wait_until(kill_whatever_holds_it, "the job to end")
    results = scene.api.finish(job)["results"]
    assert [result["status"] == "failed" for result in results] == [False] * 3 + [True, False]
    assert (results[3]["error"]["type"], len(killed)) == ("urn:tagtide:process-lost", 3)


@pytest.mark.usefixtures("undisturbed")  # so that the limit is not spent on compiling
def test_a_series_past_the_time_limit_fails_alone(deploy):
    service = deploy(part_seconds=4)
    service.serve()
    job = service.api.run("forecasts", SLOW | {"series": [*SLOW["series"], daily(days=10)]})
    slow, quick = job["results"]
    assert (slow["error"]["type"], quick["status"]) == ("urn:tagtide:time-limit", "succeeded")


def test_cancelling_stops_the_process_in_the_middle_of_a_fit(scene):
    job = scene.api.submit("forecasts", SLOW)
    wait_until(lambda: scene.poll(job)["stage"] == "fit", "the body to be read")
    busy = psutil.Process(wait_until(scene.service.running_parts, "the fit")[0].pid)
    scene.api.ask(f"/v1/jobs/{job['id']}/cancel")
    assert_all_exit([busy])
    assert scene.api.run("forecasts", SMALL)
    scratch = scene.service.settings["data_dir"] / "scratch"
    wait_until(lambda: not list(scratch.glob(f"*/{busy.pid}")), "its files to be removed")


def test_cancel_and_delete_race_with_completion(shared):
    api, request = shared.api, SMALL | {"series": batch(20, days=30)}

    def race(number):
        job = api.submit("forecasts", request)
        time.sleep(0.004 * number)
        if number % 2:
            assert api.delete(f"/v1/jobs/{job['id']}").status_code == 204
            return job["id"]
        cancelled = api.post(f"/v1/jobs/{job['id']}/cancel").status_code
        ended = api.finish(job)
        outcome = cancelled, ended["status"], len(ended["results"])
        assert outcome in [(200, "cancelled", 0), (409, "succeeded", 20)]
        return None

    with ThreadPoolExecutor(2) as pool:
        deleted = set(pool.map(race, range(60)))
    api.run("forecasts", request)
    assert not deleted & {row.job_id for row in shared.sql("SELECT job_id FROM results")}
    assert "unforeseen" not in shared.log.read_text()

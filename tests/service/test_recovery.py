"""How blame for lost parts is shared out, on a real database, with the test as the worker."""

import json

import pytest

from app.jobs import claims, recovery
from app.jobs.planning import cut, split
from app.jobs.records import Outcome, Result
from app.jobs.recovery import Loss
from app.jobs.submission import Envelope, Submission
from app.kinds import kind_of
from app.services import Services
from app.settings import Settings
from app.store.schema import migrate
from tests.harness.series import batch


@pytest.fixture
def services(deploy):
    services = Services(Settings(**deploy().settings))
    migrate(services.database)
    yield services
    services.database.engine.dispose()


def submit(services, count, *, as_file=False):
    envelope = Envelope(kind_of("forecasts"), "", None, {} if as_file else None, None)
    body = json.dumps({"series": batch(count, days=5)}).encode()
    return Submission(services, envelope, len(body)).commit(body)


def claim(services):
    return claims.claim(services.database, "test", 1, lease_seconds=60)


def lose(services, loss):
    (part,) = recovery.held_by(services.database, "test")
    recovery.take_back(services.database, part, loss)


def finish(services, claimed):
    job = services.archive.job(claimed.job_id, claimed.kind.options)
    results = {position: ("", Result()) for position in range(claimed.start, claimed.stop)}
    claims.finish(services.database, claimed, job, Outcome(results))


def test_a_deadly_part_is_split_until_one_series_fails(services):
    job_id, deaths = submit(services, 900), 0
    while claimed := claim(services):
        if claimed.start <= 500 < claimed.stop:
            lose(services, Loss.CRASH)
            deaths += 1
        else:
            finish(services, claimed)
    results = list(services.archive.results(job_id))
    assert (len(results), [r.position for r in results if not r.succeeded]) == (900, [500])
    assert deaths <= 6


def test_restarts_never_fail_a_part(services):
    submit(services, 1)
    for _ in range(40):
        assert claim(services)
        lose(services, Loss.RESTART)
    assert claim(services)


def test_a_file_that_always_kills_its_reader_fails_its_job(services):
    submit(services, 1, as_file=True)
    for _ in range(3):
        assert claim(services).stage == "read"
        lose(services, Loss.CRASH)
    with services.database.read() as connection:
        assert connection.exec_driver_sql("SELECT status FROM jobs").all() == [("failed",)]
        assert not connection.exec_driver_sql("SELECT 1 FROM uploads").all()


def test_an_attempt_that_was_taken_over_stores_nothing(services):
    job_id, stale = submit(services, 1), claim(services)
    lose(services, Loss.LAPSE)
    fresh = claim(services)
    with pytest.raises(claims.ClaimLost):
        finish(services, stale)
    assert not claims.renew(services.database, stale, 60)
    assert not list(services.archive.results(job_id))
    finish(services, fresh)
    with pytest.raises(claims.ClaimLost):
        finish(services, fresh)


@pytest.mark.parametrize("clock_lag", [0, 60])
def test_jobs_take_turns_even_while_the_clock_does_not_pass_the_last(services, clock_lag):
    large, other = submit(services, 900), submit(services, 900)
    with services.database.write() as connection:
        connection.exec_driver_sql(f"UPDATE jobs SET turn = turn + {clock_lag}")
    served = [claim(services).job_id for _ in range(6)]
    assert served.count(large) == served.count(other) == 3


@pytest.mark.parametrize("seconds", [[0.0] * 2500, [5, 0.01, 0.01, 5], [0.003] * 777, [1]])
def test_parts_cover_every_input_once(seconds):
    parts = [piece for start, stop in cut(seconds) for piece in split(start, stop, 8)]
    assert [at for start, stop in parts for at in range(start, stop)] == list(range(len(seconds)))
    assert all(stop - start == 1 or sum(seconds[start:stop]) <= 0.4 for start, stop in cut(seconds))

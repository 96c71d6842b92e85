import csv
import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sqlalchemy import update

from app.intensities.examples import INTENSITIES
from app.intensities.replies import IntensityJob
from app.intensities.request import MAX_SAMPLED_USERS
from app.store.encoding import pack
from app.store.tables import inputs

YEAR = {"start": "2014-01-01", "end": "2015-01-01"}


def user(name, days):
    seconds = (np.asarray(days, float) * 86_400).round().astype(np.int64)
    return {
        "user": name,
        "timestamps": [f"{t}Z" for t in np.datetime64("2014-01-01T00:00:00") + seconds],
    }


SPRING = user("c#/a", np.random.default_rng(0).normal(100, 12, 60))
STEADY = user("=1+1", np.random.default_rng(0).uniform(0, 365, 400))
SILENT = user("silent", [])


def run(api, *users, **options):
    return api.run("intensities", {"users": list(users), **options})


def table(api, path):
    return list(csv.DictReader(io.StringIO(api.get(path).text)))


def test_rates_follow_the_events_and_lie_in_their_bands(shared):
    job = run(shared.api, SPRING, STEADY, **YEAR, level=[80, 95])
    IntensityJob.model_validate(job)
    assert (len(job["ds"]), job["ds"][0], job["ds"][-1]) == (365, "2014-01-01", "2014-12-31")
    spring, steady = job["results"]
    assert (spring["user"], spring["events"], spring["notes"]) == ("c#/a", 60, [])
    assert sum(spring["rate"]) == pytest.approx(60, rel=1e-5)
    assert sum(spring["rate"][70:130]) > 55
    assert_allclose(steady["rate"], 400 / 365, rtol=0.1)
    lo, hi = spring["lo"], spring["hi"]
    assert (np.diff([lo["95"], lo["80"], spring["rate"], hi["80"], hi["95"]], axis=0) >= 0).all()
    stored = shared.sql(
        "SELECT parameter, value FROM hyperparameters WHERE job_id = :id AND key = 'c#/a'",
        id=job["id"],
    )
    assert dict(stored) == pytest.approx(spring["hyperparameters"])


def test_a_result_depends_neither_on_the_order_of_events_nor_on_the_other_users(api):
    backwards = SPRING | {"timestamps": SPRING["timestamps"][::-1]}
    options = YEAR | {"sittings": True, "h": 7}
    assert (
        run(api, STEADY, backwards, **options)["results"][1:]
        == run(api, SPRING, **options)["results"]
    )


def test_awkward_users_get_a_rate_and_a_note(api):
    outside = user("outside", [-1, -0.001, 0, 364.999, 365, 9, 10, 11])
    job = run(
        api,
        SILENT,
        user("one", [50.5]),
        user("same", [50.5] * 200),
        outside,
        **YEAR,
        h=7,
        sittings=True,
    )
    silent, one, same, outside = job["results"]
    assert [result["events"] for result in job["results"]] == [0, 1, 200, 5]
    assert set(silent["rate"]) == {0}
    assert min(silent["hi"]["95"]) > 0
    assert "No events" in silent["notes"][0]
    assert np.argmax(one["rate"]) == pytest.approx(50, abs=2)
    assert "prior" in one["notes"][0]
    assert same["rate"][50] > 180
    assert "199 events with the same timestamp" in same["notes"][0]
    assert "3 events outside the window: 2 before it and 1 after" in outside["notes"][0]


def test_the_default_window_spans_all_users_and_follows_the_time_zone(api):
    users = user("a", [1.9]), user("b", [4.5]), SILENT
    assert run(api, *users)["ds"] == [f"2014-01-0{day}" for day in (2, 3, 4, 5)]
    assert run(api, *users, timezone="Asia/Tokyo")["ds"][0] == "2014-01-03"


def test_months_and_a_cut_last_step_hold_events_in_proportion_to_their_days(api):
    clockwork = user("a", np.arange(0, 100, 0.01))
    job = run(api, clockwork, start="2014-01-01", end="2014-04-11", freq="MS", h=1)
    assert job["ds"] == ["2014-01-01", "2014-02-01", "2014-03-01", "2014-04-01"]
    (result,) = job["results"]
    assert_allclose(result["rate"], [3100, 2800, 3100, 1000], rtol=0.01)
    assert job["outlook"] == {"start": "2014-04-11T00:00:00Z", "end": "2014-06-01T00:00:00Z"}
    assert result["outlook"]["expected"] == pytest.approx(100 * (20 + 31), rel=0.01)


@pytest.mark.parametrize("times_a_day", [1, 48])
def test_a_log_that_stops_early_in_a_month_is_no_collapse(api, times_a_day):
    job = run(api, user("a", np.arange(123 * times_a_day) / times_a_day), freq="MS", h=1)
    assert job["window"] == {"start": "2014-01-01T00:00:00Z", "end": "2014-05-04T00:00:00Z"}
    (result,) = job["results"]
    assert result["hyperparameters"]["chance_steady"] > 0.5
    assert result["outlook"]["expected"] == pytest.approx((28 + 30) * times_a_day, rel=0.03)


@pytest.mark.parametrize(("gap", "count", "size", "minutes"), [(60, 52, 3, 50), (25, 104, 1.5, 10)])
def test_sittings_say_how_often_and_how_much(api, gap, count, size, minutes):
    days = np.add.outer(np.arange(52) * 7.0, np.array([600, 620, 650]) / 1440).ravel()
    (result,) = run(api, user("a", days), **YEAR, sittings=True, sitting_gap=gap)["results"]
    sittings = result["sittings"]
    assert (sittings["count"], sittings["mean_events"]) == (count, size)
    assert sittings["mean_minutes"] == pytest.approx(minutes)
    assert sum(sittings["rate"]) == pytest.approx(count, rel=1e-5)
    assert sum(result["rate"]) == pytest.approx(156, rel=1e-5)


def test_smooth_leaves_out_the_bursts_but_not_from_the_outlook(api):
    rng = np.random.default_rng(0)
    bursty = user("a", np.repeat(rng.uniform(0, 364, 100), rng.geometric(0.25, 100)))
    (plain,), (smooth,) = (
        run(api, bursty, **YEAR, h=28, smooth=flag)["results"] for flag in (False, True)
    )
    assert max(smooth["rate"]) < 2 < 8 < max(plain["rate"])
    assert sum(smooth["rate"]) == pytest.approx(smooth["events"], rel=0.1)
    assert smooth["outlook"] == plain["outlook"]


@pytest.mark.parametrize("kind", ["intensities", "clusterings"])
def test_a_user_who_cannot_be_fitted_fails_alone(embed, kind):
    """Valid events always fit, so one user's are damaged while the job waits for a worker."""
    service, users = embed(), [SPRING, user("damaged", range(9)), STEADY]
    service.command("migrate")
    service.start_api()
    waiting = service.api.submit(kind, {"users": users, **YEAR})
    with service.database.write() as connection:
        connection.execute(update(inputs).where(inputs.c.key == "damaged").values(data=pack({})))
    service.start_worker()

    job = service.api.finish(waiting)

    spring, damaged, steady = job["results"]
    assert (job["status"], damaged["status"]) == ("succeeded", "failed")
    assert damaged["error"]["detail"]
    assert [spring, steady] == service.api.run(kind, {"users": users[::2], **YEAR})["results"]
    rows = table(service.api, f"/v1/{kind}/{job['id']}?format=csv")
    assert {row["user"] for row in rows if row["error"]} == {"damaged"}
    if kind == "intensities":
        clustered = service.api.run("clusterings", {"intensities": job["id"]})["results"]
        assert [result["status"] for result in clustered] == ["succeeded", "failed", "succeeded"]
        assert "has no rate for this user" in clustered[1]["error"]["detail"]


def test_the_outlook_tells_who_has_gone_quiet(api):
    spring, steady = (r["outlook"] for r in run(api, SPRING, STEADY, **YEAR, h=28)["results"])
    assert spring["chance_of_none"] > 0.8
    assert steady["chance_of_none"] < 1e-6
    assert steady["expected"] == pytest.approx(400 * 28 / 365, rel=0.1)
    assert 15 < steady["lo"]["95"] < steady["expected"] < steady["hi"]["95"] < 50


def test_an_outlook_longer_than_the_window_is_noted(api):
    far, near = (run(api, user("a", range(9)), h=h)["results"][0]["notes"] for h in (10, 9))
    assert "longer than the window" in far[0]
    assert near == []


def test_mcmc_reports_its_inducing_points_and_convergence(api):
    job = run(api, STEADY, SILENT, **YEAR, method="mcmc")
    IntensityJob.model_validate(job)
    steady, silent = job["results"]
    assert steady["diagnostics"]["converged"]
    points = steady["inducing_points"]
    assert "2014-01-01" < points[0] < "2014-02" < "2014-12" < points[-1] < "2015"
    assert steady["hyperparameters"]["noise_amplitude"] > 0
    assert_allclose(steady["rate"], 400 / 365, rtol=0.3)
    assert silent["status"] == "succeeded"


def test_many_users_come_back_in_order_and_one_can_be_picked(api):
    job = run(api, *(user(str(n), np.arange(n % 9)) for n in range(1_200)))
    assert [(r["user"], r["events"]) for r in job["results"]] == [
        (str(n), n % 9) for n in range(1_200)
    ]
    assert api.json(f"/v1/intensities/{job['id']}", user="1100")["results"] == [
        job["results"][1100]
    ]


def test_history_gives_all_of_a_users_events_in_order(api):
    path = f"/v1/intensities/{run(api, SPRING, SILENT, start='2014-04-10')['id']}/history"
    assert api.json(path, user="c#/a") == {
        "user": "c#/a",
        "timestamps": sorted(SPRING["timestamps"]),
    }
    assert api.json(path, user="silent")["timestamps"] == []
    assert "nobody" in api.refusal("GET", path, 404, params={"user": "nobody"})["detail"]


def test_tables_have_a_row_for_each_step_or_for_each_user(api):
    job = run(api, STEADY, SILENT, **YEAR, freq="QS", sittings=True, h=1)
    path, steady = f"/v1/intensities/{job['id']}", job["results"][0]
    steps = table(api, f"{path}?format=csv")
    assert [(row["user"], row["ds"]) for row in steps[:4]] == [("'=1+1", ds) for ds in job["ds"]]
    assert [float(row["hi_95"]) for row in steps[:4]] == steady["hi"]["95"]
    assert [float(row["sittings_rate"]) for row in steps[:4]] == steady["sittings"]["rate"]

    first, second = api.json(f"{path}/summary")
    assert first["outlook_hi_95"] == steady["outlook"]["hi"]["95"]
    assert first["sittings_count"] == steady["sittings"]["count"]
    assert first["chance_steady"] == steady["hyperparameters"]["chance_steady"]
    assert (second["user"], second["events"], second["length_scale"]) == ("silent", 0, None)
    assert list(table(api, f"{path}/summary?format=csv")[0]) == list(first)


def test_a_file_gives_the_results_of_the_same_json(api):
    rows = (f"{each['user']},{t}\n" for each in (SPRING, STEADY) for t in each["timestamps"])
    job = api.run("intensities", "user,timestamp\n" + "".join(rows), freq="W", sittings=True, h=2)
    expected = run(api, SPRING, STEADY, freq="W", sittings=True, h=2)
    assert job["file"]
    assert {r["user"]: r for r in job["results"]} == {r["user"]: r for r in expected["results"]}


@pytest.mark.parametrize("example", INTENSITIES)
def test_the_documented_examples_run(api, example):
    job = IntensityJob.model_validate(api.run("intensities", INTENSITIES[example]))
    assert {result.status for result in job.results} == {"succeeded"}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"users": []}, "users"),
        ({"users": [SILENT]}, "give start and end"),
        ({"users": [SPRING, SPRING]}, "appears twice"),
        ({"users": [{"user": "a", "timestamps": [1393755300]}]}, "users[0].timestamps: write"),
        ({"users": [{"user": "a", "timestamps": ["2014-03-02", "soon"]}]}, "'soon' at index 1"),
        ({"start": "2015-01-01", "end": "2014-01-01"}, "put end after start"),
        ({"start": "01/02/2014"}, "start"),
        ({**YEAR, "freq": "min"}, "coarser freq"),
        ({"freq": "B"}, "use freq D"),
        ({"level": [0.95]}, "percent"),
        ({"sitings": True}, "did you mean sittings"),
        ({"h": 0}, "h"),
        (
            {
                **YEAR,
                "method": "mcmc",
                "users": [user(n, []) for n in range(MAX_SAMPLED_USERS + 1)],
            },
            "use auto",
        ),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(api, change, words):
    problem = api.refusal("POST", "/v1/intensities", 422, json={"users": [SPRING]} | change)
    assert words in problem["detail"]

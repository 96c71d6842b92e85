import numpy as np
import pytest

EARLY, LATE = [3, 9, 8, 2, 1, 0, 0, 0], [0, 0, 0, 1, 2, 7, 9, 4]
DAYS = [f"2024-01-0{day}" for day in range(1, 9)]


def run(api, series, path="clusterings", **options):
    """`series` maps each id to its y, or to its ds and y."""
    entries = [
        {"unique_id": key} | ({"ds": v[0], "y": v[1]} if isinstance(v, tuple) else {"y": v})
        for key, v in series.items()
    ]
    job = api.run(path, {"series": entries, **options})
    return job, {result["unique_id"]: result for result in job["results"]}


def test_units_do_not_matter_and_k_falls_to_the_distinct_shapes(api):
    scaled = {str(unit): [unit * y for y in EARLY] for unit in (1e-300, 1e-6, 1, 1e300)}
    job, results = run(api, scaled | {"c#": LATE}, k=4)
    assert [result["cluster"] for result in results.values()] == [0, 0, 0, 0, 1]
    assert {result["distance"] for result in results.values()} == {0}
    assert "too few distinct shapes for 4 clusters; they form 2" in job["notes"][0]
    assert job["ds"] == list(range(8))
    assert [entry["peak"] for entry in job["clusters"]] == [1, 6]


def test_an_unusable_series_fails_or_is_left_out_alone(api):
    odd = {
        "zero": [0] * 8,
        "brief": [1, 2, *[None] * 6],
        "gap": [3, 9, 8, 2, 1, 0, None, 0],
        "short": [1, 2],
        "empty": [],
        "huge": [1.7e308, None, -1.7e308, 0, 0, 0, 0, 0],
        "unknown": [None] * 8,
    }
    _, results = run(api, {"early": EARLY, "late": LATE} | odd)
    assert (results["zero"]["cluster"], results["brief"]["cluster"]) == (None, None)
    assert "zero throughout" in results["zero"]["notes"][0]
    assert "less than half" in results["brief"]["notes"][0]
    assert results["gap"]["cluster"] == results["early"]["cluster"] == 0
    assert "filled in" in results["gap"]["notes"][0]
    assert "2 values and the grid 8 steps" in results["short"]["error"]["detail"]
    assert "too large" in results["huge"]["error"]["detail"]
    assert results["empty"]["status"] == results["unknown"]["status"] == "failed"


def test_dated_series_are_lined_up_by_time(api):
    series = {
        "whole": (DAYS, LATE),
        "reversed": (DAYS[::-1], LATE[::-1]),
        "without zeros": (DAYS[3:], LATE[3:]),
        "early": (DAYS[:5], EARLY[:5]),
        "twice": ([*DAYS, DAYS[2]], [*LATE, 1]),
    }
    job, results = run(api, series)
    assert job["ds"] == DAYS
    assert [(r["cluster"], r["distance"]) for r in job["results"][:4]] == [(0, 0)] * 3 + [(1, 0)]
    assert results["without zeros"]["notes"] == ["Steps without a row were taken as zero: 3."]
    assert "2024-01-03 appears more than once" in results["twice"]["error"]["detail"]


@pytest.mark.parametrize(
    "ds",
    [
        [f"2024-0{month}-01" for month in range(1, 9)],
        [str(np.datetime64(f"2024-0{month}", "D") - 1) for month in range(2, 10)],
        [str(np.datetime64("2024-01-03") + 7 * week) for week in range(8)],
        [f"2024-01-01T0{hour}:00:00+05:30" for hour in range(8)],
        [0.5, 1, 2, 3, 5, 8, 13, 21],
    ],
    ids=["month starts", "month ends", "wednesdays", "hours", "numbers"],
)
def test_the_grid_is_labelled_as_the_series_are(api, ds):
    job, _ = run(api, {"late": (ds, LATE)}, sigma=0)
    assert job["ds"] == ds
    assert job["clusters"][0]["centroid"] == pytest.approx(np.divide(LATE, sum(LATE)), abs=1e-6)


def test_a_coarser_freq_adds_rows_up_inside_the_window(api):
    job, results = run(api, {"late": (DAYS, LATE)}, freq="2D", start=DAYS[2], sigma=0)
    assert job["ds"] == DAYS[2::2]
    assert job["clusters"][0]["centroid"] == pytest.approx(np.divide([1, 9, 13], 23))
    assert results["late"]["notes"] == ["Rows outside the window were left out: 2."]


def test_series_with_and_without_dates_cannot_be_mixed(api):
    series = [{"unique_id": "a", "y": LATE}, {"unique_id": "b", "ds": DAYS, "y": LATE}]
    assert (
        "in all" in api.refusal("POST", "/v1/clusterings", 422, json={"series": series})["detail"]
    )


def test_new_series_are_assigned_but_users_need_a_window(api):
    job, known = run(api, {"early": EARLY, "late": LATE})
    path = f"clusterings/{job['id']}/assign"

    _, results = run(api, {"new": [0, 0, 0, 0, 30, 60, 80, 50]}, path)
    refused = api.finish(api.submit(path, {"users": [{"user": "1", "timestamps": DAYS}]}))

    assert results["new"]["cluster"] == known["late"]["cluster"]
    assert "no window" in refused["error"]["detail"]


def test_a_wide_table_is_clustered_by_column(api):
    rows = [f"{day},{a},{b},{10 * a}" for day, a, b in zip(DAYS, EARLY, LATE, strict=True)]
    job = api.run("clusterings", "\n".join(["date,c#,c++,a/b", *rows]))
    assert job["ds"] == DAYS
    assert {r["unique_id"]: r["cluster"] for r in job["results"]} == {"c#": 0, "c++": 1, "a/b": 0}


def test_a_log_without_users_is_counted_over_the_window(api):
    rows = [f"{day}T12:00:00,<c#>" for day, n in zip(DAYS, LATE, strict=True) for _ in range(n)]
    window = {"start": "2024-01-03", "end": "2024-01-24", "freq": "W"}
    job = api.run("clusterings", "\n".join(["CreationDate,Tags", *rows]), **window, sigma=0)
    assert job["ds"] == ["2024-01-03", "2024-01-10", "2024-01-17"]
    assert job["clusters"][0]["centroid"] == pytest.approx([1, 0, 0], abs=1e-6)

import csv
import io
from collections import Counter

import numpy as np
import pytest

from app.clusterings import examples

QUARTER = {"start": "2024-01-01", "end": "2024-04-01"}  # 91 days


def simulate(sizes, start="2024-01-01", seed=0):
    """Users `GROUP-N` of very different volume, whose groups peak on days 15, 45 and 75."""
    rng, users = np.random.default_rng(seed), []
    for group, size in enumerate(sizes):
        for number in range(size):
            days = rng.normal(15.5 + 30 * group + rng.normal(), 3, int(20 * 10 ** rng.random()))
            times = np.datetime64(start, "s") + (days * 86400).astype(int)
            users.append({"user": f"{group}-{number}", "timestamps": [f"{t}Z" for t in times]})
    return users


def clusters_of(job):
    return [result["cluster"] for result in job["results"]]


def groups_of(users):
    return [int(each["user"][0]) for each in users]


def failure(api, path, body):
    job = api.finish(api.submit(path, body))
    assert job["status"] == "failed"
    return job["error"]["detail"]


USERS = simulate([30, 20, 10])


@pytest.fixture(scope="module")
def job(embedded):
    return embedded.api.run("clusterings", {"users": USERS, **QUARTER, "name": "segments"})


def test_users_are_clustered_and_described(shared):
    job = shared.api.run("clusterings", {"users": USERS, **QUARTER})

    assert clusters_of(job) == groups_of(USERS)
    assert [result["events"] for result in job["results"]] == [len(u["timestamps"]) for u in USERS]
    assert job["k"] == 3
    assert max(job["silhouettes"], key=job["silhouettes"].get) == "3"
    assert job["measure"] == {"steps": 91, "pieces": 91, "kernel": "rbf", "sigma": 0.91}
    first = job["clusters"][0]
    assert (first["cluster"], first["size"], first["share"]) == (0, 30, 0.5)
    assert first["peak"] in ("2024-01-15", "2024-01-16", "2024-01-17")
    assert job["ds"][np.argmax(first["centroid"])] == first["peak"]
    assert sum(first["centroid"]) == pytest.approx(1)
    assert 6 <= first["active_steps"] <= 10  # 80% of a normal lies within 2.6 standard deviations
    nearest = sorted(job["results"][:30], key=lambda result: result["distance"])
    assert first["typical"] == [result["user"] for result in nearest[:5]]
    (spell,) = first["spells"]
    assert first["description"] == (
        f"30 users (50.0%), peaking around {first['peak']} and busiest from {spell['first']} "
        f"to {spell['last']}; 80% of the median member's activity falls in "
        f"{first['active_steps']} days."
    )


def test_the_order_of_users_changes_nothing(api):
    forth, back = (
        api.run("clusterings", {"users": users, **QUARTER, "k": 9})
        for users in (USERS, USERS[::-1])
    )
    assert forth["results"] == back["results"][::-1]
    assert forth["clusters"] == back["clusters"]


def test_results_filter_by_cluster_across_pages_and_in_tables(api, job):
    path = f"/v1/clusterings/{job['id']}"
    page = api.json(path, cluster=1, limit=15)
    assert page["results"] + api.json(page["next"])["results"] == job["results"][30:50]
    assert api.json(path, user="2-3")["results"] == [job["results"][53]]

    table = list(
        csv.reader(io.StringIO(api.get(path, params={"format": "csv", "cluster": 0}).text))
    )
    assert table[0] == ["user", "cluster", "distance", "events", "error"]
    assert [row[:2] for row in table[1:]] == [[f"0-{n}", "0"] for n in range(30)]

    rows = api.json("/v1/clusterings/latest/centroids", name="segments")
    assert len(rows) == 3 * 91
    assert rows[91] == {
        "cluster": 1,
        "ds": "2024-01-01",
        "centroid": job["clusters"][1]["centroid"][0],
    }


def test_a_members_curve_is_its_rate_as_shares(api, job):
    (fitted,) = api.run("intensities", {"users": USERS[:1], **QUARTER})["results"]
    member = api.json(f"/v1/clusterings/{job['id']}/curve", user="0-0")
    assert (member["user"], member["ds"]) == ("0-0", job["ds"])
    assert member["curve"] == pytest.approx(np.divide(fitted["rate"], fitted["events"]), abs=1e-5)


def test_a_last_step_that_is_cut_short_is_no_lull(api):
    clockwork = np.datetime64("2024-01-01T00") + np.arange(92 * 24)
    users = [{"user": "a", "timestamps": clockwork.astype(str).tolist()}]
    (steady,) = api.run("clusterings", {"users": users, "freq": "W"})["clusters"]
    assert steady["centroid"] == pytest.approx([1 / 14] * 14, rel=0.01)
    assert "active throughout" in steady["description"]


def test_init_with_a_smaller_k_is_refused_before_any_fit(api, job):
    ended = api.finish(api.submit("clusterings", {"users": USERS, "init": job["id"], "k": 2}))
    assert "Raise `k`" in ended["error"]["detail"]
    assert ended["progress"]["done"] == 0


def test_quiet_users_are_left_out_with_a_note(api):
    quiet = [
        {"user": "none", "timestamps": []},
        {"user": "few", "timestamps": ["2024-01-15T10:00:00Z"] * 4 + ["2023-05-01T00:00:00Z"]},
    ]
    job = api.run("clusterings", {"users": quiet + USERS, **QUARTER})
    assert clusters_of(job) == [None, None, *groups_of(USERS)]
    assert "no event" in job["results"][0]["notes"][-1]
    assert "min_events is 5, and the window holds 4" in job["results"][1]["notes"][-1]
    assert "Not placed: 2 of 62" in job["notes"][-1]
    api.refusal("GET", f"/v1/clusterings/{job['id']}/curve?user=few", 409)

    lenient = api.run("clusterings", {"users": quiet + USERS, **QUARTER, "min_events": 0, "k": 3})
    assert clusters_of(lenient)[:2] == [None, 0]

    empty = api.run("clusterings", {"users": quiet, **QUARTER})
    assert empty["clusters"] == []
    assert "no clusters" in failure(api, f"clusterings/{empty['id']}/assign", {"users": USERS})


def test_a_stored_intensities_job_gives_the_same_clusters_even_if_deleted(shared):
    api = shared.api
    direct = api.run("clusterings", {"users": USERS, **QUARTER})
    rates = api.run("intensities", {"users": USERS, **QUARTER})

    pending = api.submit("clusterings", {"intensities": rates["id"]})
    assert api.delete(f"/v1/jobs/{rates['id']}").is_success
    job = api.finish(pending)

    assert (job["ds"], job["results"], job["clusters"]) == (
        direct["ds"],
        direct["results"],
        direct["clusters"],
    )
    api.refusal("POST", "/v1/clusterings", 404, json={"intensities": rates["id"]})


def test_options_that_contradict_the_intensities_job_are_refused(api):
    source = {"intensities": api.run("intensities", {"users": USERS[:3], **QUARTER})["id"]}
    assert "freq: the intensities job" in failure(api, "clusterings", source | {"freq": "W"})
    assert "sittings: true" in failure(api, "clusterings", source | {"sittings": True})


def test_sittings_cluster_by_turning_up_rather_than_by_volume(api):
    visits = [f"2024-01-{day:02}T12:00:00Z" for day in range(8, 24)]
    binge = [f"2024-03-15T12:{minute:02}:{s}0Z" for minute in range(60) for s in range(5)]
    request = {"users": [*USERS, {"user": "binge", "timestamps": visits + binge}], **QUARTER}
    rates = api.run("intensities", request | {"sittings": True})["id"]

    for source in (request, {"intensities": rates}):
        assert clusters_of(api.run("clusterings", source | {"k": 3}))[-1] == 2
        assert clusters_of(api.run("clusterings", source | {"k": 3, "sittings": True}))[-1] == 0


def test_assigning_the_same_users_repeats_the_clustering(api, job):
    assigned = api.run(f"clusterings/{job['id']}/assign", {"users": USERS[25:]})
    assert assigned["results"] == job["results"][25:]
    assert assigned["parent"] == job["id"]


def test_assign_lays_the_grid_over_a_later_window_and_outlives_its_parent(shared):
    api = shared.api
    parent = api.run("clusterings", {"users": USERS, **QUARTER})
    later = simulate([2, 0, 5], "2024-04-01", seed=1)

    pending = api.submit(
        f"clusterings/{parent['id']}/assign", {"users": later, "start": "2024-04-01"}
    )
    api.delete(f"/v1/jobs/{parent['id']}")
    job = api.finish(pending)

    assert clusters_of(job) == groups_of(later)
    assert (job["ds"][0], len(job["ds"])) == ("2024-04-01", 91)
    assert [entry["size"] for entry in job["clusters"]] == [2, 0, 5]
    assert [e["centroid"] for e in job["clusters"]] == [e["centroid"] for e in parent["clusters"]]
    assert job["clusters"][0]["peak"].startswith("2024-04-1")


def test_assign_takes_stored_rates_and_series_on_the_same_grid_only(api, job):
    path = f"clusterings/{job['id']}/assign"
    rates = api.run("intensities", {"users": USERS[28:32], **QUARTER})
    assert clusters_of(api.run(path, {"intensities": rates["id"]})) == [0, 0, 1, 1]

    series = [{"unique_id": r["user"], "y": r["rate"]} for r in rates["results"]]
    assert clusters_of(api.run(path, {"series": series})) == [0, 0, 1, 1]

    hours = {"start": "2024-01-15T00:00", "end": "2024-01-18T19:00", "freq": "h"}
    hourly = api.run("intensities", {"users": USERS[:2], **hours})
    assert "91 steps of D, and this input has 91 steps of h" in failure(
        api, path, {"intensities": hourly["id"]}
    )


def test_init_carries_numbers_and_options_into_a_longer_quarter(api):
    first = api.run("clusterings", {"users": USERS, **QUARTER, "sigma": 5})
    later = simulate([5, 15, 40], "2024-07-01", seed=2)

    pending = api.submit(
        "clusterings",
        {"users": later, "start": "2024-07-01", "end": "2024-10-01", "init": first["id"]},
    )
    api.delete(f"/v1/jobs/{first['id']}")
    job = api.finish(pending)

    assert clusters_of(job) == groups_of(later)
    assert (job["measure"]["steps"], job["measure"]["sigma"]) == (92, 5)
    assert all(entry["drift"] < 0.1 for entry in job["clusters"])


def test_a_log_of_events_gives_the_same_as_json(api, job):
    lines = [f"{each['user']},{time}" for each in USERS for time in each["timestamps"]]
    log = "\n".join(["user,timestamp", *lines])

    from_file = api.run("clusterings", log, **QUARTER, k=3)
    assigned = api.run(f"clusterings/{job['id']}/assign", log)

    for other in (from_file, assigned):
        assert other["file"]
        assert {r["user"]: r for r in other["results"]} == {r["user"]: r for r in job["results"]}


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({}, "exactly one of"),
        ({"users": USERS[:1], "intensities": "x"}, "exactly one of"),
        ({"users": USERS[:1], "k": 0}, 'k: give a whole number from 1 to 200, or "auto"'),
        ({"users": USERS[:1], "sigma": -1}, "sigma"),
        ({"users": USERS[:1], "kernal": "rbf"}, "did you mean kernel"),
        ({"users": USERS[:1], **QUARTER, "pieces": 92}, "between 1 and 91"),
        ({"users": USERS[:1], **QUARTER, "freq": "5min"}, "coarser"),
    ],
)
def test_bad_requests_are_refused_at_once(api, body, complaint):
    assert complaint in api.refusal("POST", "/v1/clusterings", 422, json=body)["detail"]


def test_too_many_values_are_refused_before_any_fit(api):
    users = [{"user": n, "timestamps": ["2024-01-01"]} for n in range(10_000)]
    body = {
        "users": users,
        "start": "2024-01-01",
        "end": "2026-01-01",
        "freq": "h",
        "min_events": 1,
    }
    assert "cluster a sample" in api.refusal("POST", "/v1/clusterings", 413, json=body)["detail"]


def test_the_documented_examples_run(api):
    jobs = [api.run("clusterings", body) for body in examples.CLUSTERINGS.values()]
    assert [Counter(clusters_of(job)) for job in jobs] == [{0: 2, 1: 2}] * 2
    for body in examples.ASSIGNMENTS.values():
        assigned = api.run(f"clusterings/{jobs[0]['id']}/assign", body)
        assert clusters_of(assigned) == clusters_of(jobs[0])[:1]

"""The views of users' rates and of clusters."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.visitor import figure_of


def active_from(user, first_day, count=30):
    hours = np.random.default_rng(list(user.encode())).integers(20 * 24, size=count)
    times = np.datetime64(first_day, "h") + hours
    return {"user": user, "timestamps": [f"{time}:00:00Z" for time in times]}


@pytest.fixture(scope="module")
def rates(service):
    users = [active_from(f"winter-{i}", "2024-01-10") for i in range(60)]
    users += [active_from(f"summer-{i}", "2024-06-10") for i in range(10)]
    users += [active_from("quiet", "2024-03-01", count=1)]
    request = {"name": "Members", "users": users, "h": 14, "sittings": True}
    return service.api.run("intensities", request)


def test_a_user_has_a_rate_an_outlook_and_sittings(visitor, rates):
    result = rates["results"][60]
    visitor.open_job(rates)
    visitor.pick("summer-0")
    day_before_last = visitor.read("summer-0", "End", "ArrowLeft")
    assert figure_of(day_before_last["Rate"]) == pytest.approx(result["rate"][-2], rel=0.01)
    assert visitor.figure("Events") == "30"
    expected = figure_of(visitor.figure("Expected, next 14 days"))
    assert expected == pytest.approx(result["outlook"]["expected"], rel=0.01)
    visitor.sees_painted("Sittings", "accent")


@pytest.mark.parametrize(
    ("stamp", "options", "first_step"),
    [
        ("2024-01-01T20:00:00Z", {"freq": "D"}, "Tue, 2 Jan 2024"),
        ("2024-01-02T09:10:00", {"freq": "h"}, "Tue, 2 Jan 2024, 09:00"),
    ],
)
def test_events_lie_in_the_step_that_the_jobs_clock_gives(visitor, api, stamp, options, first_step):
    user = {"user": "kiwi", "timestamps": [stamp, stamp, "2024-01-04" + stamp[10:]]}
    visitor.open_job(
        api.run("intensities", {"users": [user], "timezone": "Pacific/Auckland"} | options)
    )
    first = visitor.read("kiwi", "Home")
    assert (first["at"], first["Events"]) == (first_step, "2")


def test_an_unfinished_last_step_is_not_drawn_as_a_fall(visitor, api):
    hours = np.datetime64("2024-01-01T00") + np.arange(10 * 24 + 6)
    user = {"user": "hourly", "timestamps": [f"{hour}:30:00Z" for hour in hours]}
    visitor.open_job(api.run("intensities", {"users": [user]}))
    last = visitor.read("hourly", "End")
    assert (last["Events"], figure_of(last["Rate"])) == ("6", pytest.approx(24, rel=0.05))


def test_users_are_clustered_and_each_cluster_opens(visitor, api, rates):
    visitor.open_job(rates)
    visitor.find("button", "Cluster these users").click()
    visitor.sees_painted("Cluster 1", "accent")
    job = api.json("/v1/clusterings/latest", name="Members, clustered")
    winter = job["clusters"][0]
    assert [visitor.figure(name) for name in ("Clusters", "Placed", "Left out")] == ["2", "70", "1"]
    fewest = visitor.read("How many clusters?", "Home")
    assert figure_of(fewest["Silhouette"]) == pytest.approx(job["silhouettes"]["2"], rel=0.01)

    visitor.find("link", winter["typical"][1]).click()
    visitor.sees(winter["description"])
    assert set(visitor.read("Cluster 0", "Home")) == {"at", "Centroid", winter["typical"][1]}
    assert len(visitor.rows("Members")) == 50
    visitor.find("button", "Show more").click()
    expect(visitor.find("button", "Show more")).to_be_hidden()
    assert [row[0] for row in visitor.rows("Members")] == [f"winter-{i}" for i in range(60)]

    visitor.pick("quiet")
    visitor.sees("Not placed in a cluster")

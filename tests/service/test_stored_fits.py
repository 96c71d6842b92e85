"""Questions that a stored fit answers."""

import numpy as np
import pytest

from tests.harness.series import WEEK, daily

SPIKE = 60


@pytest.fixture(scope="module", params=["auto", "spgp-func-hs"])
def job(request, embedded):
    series = daily()
    series["y"][SPIKE] *= 20
    series["y"][30] = None
    body = {"series": [series, daily("other")], "model": request.param, "country": "US"}
    return embedded.api.run("forecasts", body)


@pytest.fixture
def ask(api, job):
    return lambda path, **query: api.json(
        f"/v1/forecasts/{job['id']}/{path}", unique_id="python", **query
    )


def test_history_is_what_was_read(ask):
    history, sent = ask("history"), daily()
    assert history["ds"] == sent["ds"][:30] + sent["ds"][31:]
    assert history["y"][:30] == sent["y"][:30]


def test_model_names_what_was_learned(ask, job):
    model = ask("model")
    assert model["model"] == job["results"][0]["model"]
    assert np.isfinite([*model["hyperparameters"].values(), model["aic"]]).all()
    assert model["aic"] > -2 * model["log_marginal_likelihood"]
    if job["options"]["model"] == "spgp-func-hs":
        assert model["model"] == min(model["candidates"], key=lambda each: each["aic"])["model"]
        assert all(each["uncertainty"] >= 0 and each["ds"] for each in model["pseudo_inputs"])


def test_predict_reaches_the_past_and_further_ahead(api, job):
    path, stored = f"/v1/forecasts/{job['id']}/predict", job["results"][0]
    longer = api.ask(path, {"unique_id": "python", "h": 56, "level": [50]})
    np.testing.assert_allclose(longer["mean"][:28], stored["mean"], rtol=1e-6)
    assert list(longer["lo"]) == ["50"]
    chosen = api.ask(path, {"unique_id": "python", "ds": [stored["ds"][5], "2024-01-31"]})
    np.testing.assert_allclose(chosen["mean"][0], stored["mean"][5], rtol=1e-6)
    np.testing.assert_allclose(chosen["mean"][1], 200 * WEEK[2], rtol=0.12)


def test_components_cover_history_and_horizon_and_include_holidays(ask):
    found = ask("components", h=7)
    assert len(found["ds"]) == 119 + 7
    recent = ask("components", h=7, last=10)
    assert recent["ds"] == found["ds"][-17:]
    np.testing.assert_allclose(
        recent["components"][0]["mean"], found["components"][0]["mean"][-17:]
    )
    assert "holidays" in [part["name"] for part in found["components"]]
    for part in found["components"]:
        assert (np.diff([part["lo"]["95"], part["mean"], part["hi"]["95"]], axis=0) >= 0).all()


def test_periodogram_peaks_at_the_week(api, job):
    found = api.json(f"/v1/forecasts/{job['id']}/periodogram", unique_id="other")
    assert found["periods"][np.argmax(found["power"])] == pytest.approx(7, abs=0.1)


def test_samples_follow_the_forecast_and_their_seed(ask, job):
    paths, stored = np.array(ask("samples", count=1000)["samples"]), job["results"][0]
    inside = (stored["lo"]["80"] <= paths) & (paths <= stored["hi"]["80"])
    assert inside.mean() == pytest.approx(0.8, abs=0.04)
    assert ask("samples") == ask("samples") != ask("samples", seed=1)
    assert (
        np.std(ask("samples", count=300, prior=True)["samples"], axis=0).mean()
        > paths.std(0).mean()
    )


def test_next_observations_are_distinct_and_unobserved(ask):
    found = ask("next-observations", count=4)
    assert len(set(found["ds"]) - set(ask("history")["ds"])) == 4
    assert (np.diff(found["information"]) <= 1e-9).all()


def test_totals_come_from_joint_paths(ask, job):
    stored = job["results"][0]
    (total,) = ask("totals", threshold=sum(stored["mean"]))["totals"]
    assert total["mean"] == pytest.approx(sum(stored["mean"]))
    assert sum(stored["lo"]["95"]) < total["lo"]["95"] < total["hi"]["95"] < sum(stored["hi"]["95"])
    assert total["chance_above"] == pytest.approx(0.5, abs=0.08)


def test_a_week_that_has_begun_counts_what_was_seen_of_it(ask, job):
    weeks = ask("totals", by="week")["totals"]  # the series ends on a Monday
    assert (weeks[0]["end"], weeks[0]["observed"]) == ("2024-05-05", daily()["y"][-1])
    assert weeks[0]["mean"] == pytest.approx(daily()["y"][-1] + sum(job["results"][0]["mean"][:6]))
    assert [week["complete"] for week in weeks] == [True] * 4 + [False]
    assert [month["end"] for month in ask("totals", by="month")["totals"]] == [
        "2024-04-30",
        "2024-05-27",
    ]


def test_the_spike_is_an_anomaly(ask):
    found = ask("anomalies")["anomalies"]
    assert len(found) <= 3
    assert daily()["ds"][SPIKE] in [each["ds"] for each in found if each["outlier"]]


def test_a_job_of_several_series_asks_which(api, job):
    path = f"/v1/forecasts/{job['id']}/model"
    assert "unique_id" in api.refusal("GET", path, 422)["detail"]
    assert "%2B" in api.refusal("GET", f"{path}?unique_id=c++", 404)["detail"]


def test_an_update_replaces_and_adds_rows_and_outlives_its_parent(shared):
    api, whole = shared.api, daily(days=130)
    parent = api.run("forecasts", {"series": [daily(), daily("idle")], "h": 7, "name": "growing"})
    rows = {"unique_id": "python", "ds": whole["ds"][119:], "y": [250, *whole["y"][120:]]}
    update = api.submit("forecasts/latest/update", {"series": [rows, daily("new")]}, name="growing")
    api.delete(f"/v1/jobs/{parent['id']}")
    job = api.finish(update)

    assert (job["status"], job["parent"], job["name"]) == ("succeeded", parent["id"], "growing")
    assert [r["unique_id"] for r in job["results"]] == ["python", "idle", "new"]
    history = api.json(f"/v1/forecasts/{job['id']}/history", unique_id="python")
    assert history["y"] == daily()["y"][:119] + rows["y"]
    afresh = {"series": [whole | {"y": history["y"]}], "h": 7}
    (expected,) = api.run("forecasts", afresh)["results"]
    assert job["results"][0]["ds"] == expected["ds"]
    np.testing.assert_allclose(job["results"][0]["mean"], expected["mean"], rtol=0.02)


def test_an_update_takes_a_file(api):
    parent = api.run("forecasts", {"series": [daily()], "h": 7})
    job = api.run(
        f"forecasts/{parent['id']}/update", "unique_id,ds,y\npython,2024-04-30,222\n", h=2
    )
    assert job["results"][0]["ds"] == ["2024-05-01", "2024-05-02"]


@pytest.mark.parametrize("model", ["auto", "spgp"])
def test_a_begun_months_total_estimates_its_unknown_days(api, model):
    whole = daily(days=110)
    holed = whole | {"unique_id": "holed", "y": [*whole["y"][:100], *[None] * 5, *whole["y"][105:]]}
    job = api.run("forecasts", {"series": [whole, holed], "model": model})
    known, guessed = (
        api.json(f"/v1/forecasts/{job['id']}/totals", unique_id=name, by="month")["totals"][0]
        for name in ("python", "holed")
    )
    assert guessed["observed"] == known["observed"] - sum(whole["y"][100:105])
    assert guessed["mean"] == pytest.approx(known["mean"], rel=0.02)
    assert guessed["lo"]["95"] < known["median"] < guessed["hi"]["95"]


def test_months_cannot_be_summed_by_week(api):
    months = daily(days=12) | {"ds": [f"2023-{month:02}" for month in range(1, 13)]}
    path = f"/v1/forecasts/{api.run('forecasts', {'series': [months]})['id']}/totals?by=week"
    assert "longer than a week" in api.refusal("GET", path, 422)["detail"]

"""The views of a forecast and a backtest show the API's numbers."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.visitor import figure_of
from tests.harness.series import batch, daily


def test_the_chart_holds_history_bands_and_anomalies(visitor, api, forecast):
    result = forecast["results"][0]
    visitor.open_job(forecast)
    last = visitor.read("python", "End")
    assert last["at"] == "Mon, 13 May 2024"
    assert figure_of(last["Forecast"]) == pytest.approx(result["mean"][-1], abs=0.06)
    assert last["95% interval"] == f"{result['lo']['95'][-1]:g} to {result['hi']['95'][-1]:g}"
    assert visitor.read("python", "0", "Home")["Observed"] == str(daily()["y"][0])

    assert ["Sat, 10 Feb 2024", "5,000"] in [row[:2] for row in visitor.rows("Anomalies")]
    visitor.find("button", "Sat, 10 Feb 2024").click()
    assert visitor.read("python", "Home")["at"] == "Thu, 11 Jan 2024"
    visitor.sees_painted("python", "alert")

    csv = api.get(f"/v1/forecasts/{forecast['id']}", params={"format": "csv"}).content
    assert visitor.download(visitor.find("link", "Download CSV")) == csv


def test_a_shared_link_has_the_same_series_zoom_and_totals(arrive, service, forecast):
    sender = arrive(service, permissions=["clipboard-read", "clipboard-write"])
    sender.open("#/forecasts/latest?name=Tags")
    sender.pick("c#")
    box = sender.chart("c#").bounding_box()
    whole = sender.read("c#", "Home")
    sender.page.mouse.move(box["x"] + 300, box["y"] + 100)
    sender.page.mouse.down()
    sender.page.mouse.move(box["x"] + 600, box["y"] + 100, steps=3)
    sender.page.mouse.up()
    sender.find("radio", "All").check()
    sender.page.get_by_label("Chance of a total above").fill("680")
    sender.page.keyboard.press("Enter")
    expect(sender.page).to_have_url(re.compile(r"(?=.*zoom=)(?=.*threshold=680)"))
    sender.find("button", "Copy link").click()
    sender.sees("Copied a link")

    receiver = arrive(service)
    receiver.page.goto(sender.page.evaluate("navigator.clipboard.readText()"))
    assert receiver.read("c#", "Home") == sender.read("c#", "Home") != whole
    path = f"/v1/forecasts/{forecast['id']}/totals"
    (total,) = service.api.json(path, unique_id="c#", threshold=680)["totals"]
    ((_, expected, _, chance),) = receiver.rows("Totals")
    assert figure_of(expected) == pytest.approx(total["mean"], abs=0.06)
    assert figure_of(chance) == pytest.approx(100 * total["chance_above"], abs=0.51)


def test_components_zoom_together_above_the_periodogram(visitor, forecast):
    visitor.open_job(forecast, unique_id="c#")
    visitor.find("link", "Components").click()
    assert visitor.read("Weekly", "Home")["at"] == "Mon, 1 Jan 2024"
    visitor.find("button", "Zoom in").click()
    assert visitor.read("Weekly", "Home")["at"] == "Fri, 8 Mar 2024"
    assert visitor.read("Trend", "Home")["at"] == "Fri, 8 Mar 2024"
    visitor.sees(re.compile(r"The strongest periods, in days: (7|6\.9)"))
    visitor.sees_painted("Periodogram", "accent")


def test_components_of_a_long_history_load_its_end_first(visitor, api):
    job = api.run("forecasts", {"series": [daily(days=5_031, start="2001-01-01")]})
    visitor.open_job(job, tab="components")
    assert visitor.read("Trend", "0", "Home")["at"] == "Thu, 1 Feb 2001"
    visitor.find("link", "Load the whole history").click()
    expect(visitor.find("link", "Load the whole history")).to_have_count(0)
    assert visitor.read("Trend", "0", "Home")["at"] == "Mon, 1 Jan 2001"


def test_a_sparse_model_of_repeated_numbers_shows_its_pseudo_inputs(visitor, api):
    x = np.repeat(np.arange(30.0), 2)
    y = np.sin(x / 4) + np.random.default_rng(0).normal(0, 0.1, len(x))
    series = {"unique_id": "wave", "ds": x.tolist(), "y": y.tolist()}
    job = api.run("forecasts", {"series": [series], "model": "spgp", "pseudo_inputs": 6})
    model = api.json(f"/v1/forecasts/{job['id']}/model")
    visitor.open_job(job)
    assert visitor.read("wave", "Home")["at"] == "0"
    assert visitor.read("wave", "ArrowRight")["at"] != "0"

    visitor.find("link", "Model").click()
    visitor.sees_painted("The fit", "alert")
    places = [figure_of(place) for place, _ in visitor.rows("Pseudo-inputs")]
    assert places == pytest.approx([each["x"] for each in model["pseudo_inputs"]], rel=0.01)
    shown = {name: figure_of(value) for name, value in visitor.rows("Hyperparameters")}
    assert shown == pytest.approx(model["hyperparameters"], rel=0.01)


def test_hours_are_shown_on_the_clock_of_the_data(visitor, api):
    hours = np.datetime64("2024-03-28T00:00") + 60 * np.arange(71)
    series = {"unique_id": "hits", "ds": [f"{hour}Z" for hour in hours], "y": [5, 7] * 35 + [6]}
    visitor.open_job(
        api.run("forecasts", {"series": [series], "timezone": "Europe/Berlin", "h": 3})
    )
    assert visitor.read("hits", "End")["at"] == "Sun, 31 Mar 2024, 03:00"
    assert visitor.read("hits", "ArrowLeft")["at"] == "Sun, 31 Mar 2024, 01:00"


def test_the_picker_finds_any_series_and_those_that_failed(visitor, api):
    broken = {"unique_id": "broken", "ds": ["2024-01-01"] * 2, "y": [1, 2]}
    series = [*batch(70, days=21), daily("tag", days=21), broken]
    visitor.open_job(api.run("forecasts", {"series": series, "h": 1}))
    visitor.find("combobox").click()
    visitor.sees("50 of 72.")
    visitor.find("combobox").fill("TAG-6")
    expect(visitor.find("option")).to_have_count(11)
    visitor.page.keyboard.press("ArrowUp")
    visitor.page.keyboard.press("Enter")
    visitor.chart("tag-69")
    expect(visitor.find("combobox")).to_be_focused()
    visitor.pick("tag")  # though more ids than are listed contain it
    visitor.chart("tag")

    visitor.find("button", "1 of 72 failed").click()
    visitor.page.get_by_role("option", name="broken").click()
    expect(visitor.find("alert")).to_contain_text("2024-01-01")


def test_a_backtest_shows_scores_and_the_latest_forecast_of_each_day(visitor, api):
    job = api.run("backtests", {"series": batch(2), "h": 7, "step": 3})
    visitor.open_job(job)
    shown = {row[0]: figure_of(row[1]) for row in visitor.rows("Scores over all series")}
    mase = {model: scores["mase"] for model, scores in job["scores"].items()}
    assert shown == pytest.approx(mase, abs=0.0006)

    second = job["results"][0]["windows"][1]
    fourth_day = visitor.read("tag-0", "Home", *["ArrowRight"] * 3)
    assert figure_of(fourth_day["Observed"]) == second["y"][0]
    auto = second["forecasts"]["auto"]["mean"][0]
    assert figure_of(fourth_day["Forecast"]) == pytest.approx(auto, abs=0.06)
    visitor.find("link", "seasonal-naive").click()
    visitor.sees("What seasonal-naive forecast")

"""Following, cancelling and deleting jobs, and what is said when things go wrong."""

import re

from playwright.sync_api import expect

from tests.harness.series import batch, daily


def test_a_long_job_shows_its_progress_and_can_be_cancelled_and_deleted(visitor, api):
    visitor.open("#/jobs")
    request = {"name": "Long", "series": batch(600, days=200), "h": 1, "windows": 100}
    job = api.submit("backtests", request)
    row = visitor.find("listitem").filter(has=visitor.find("link", "Long"))
    expect(row).to_contain_text(re.compile(r"[1-9]\d* of 600 fitted"))

    visitor.find("link", "Long").click()
    bar = visitor.page.locator(".waiting progress")
    expect(bar).not_to_have_attribute("value", bar.get_attribute("value"))
    visitor.find("button", "Cancel Long").click()
    visitor.sees("This job was cancelled.")

    visitor.find("button", "Delete Long").click()
    visitor.find("button", "Keep it").click()
    assert api.json(f"/v1/jobs/{job['id']}")["status"] == "cancelled"
    visitor.find("button", "Delete Long").click()
    visitor.find("button", "Delete").click()
    expect(visitor.find("heading", "Jobs")).to_be_visible()
    api.refusal("GET", f"/v1/jobs/{job['id']}", 404)


def test_the_list_filters_pages_and_deletes(visitor, api):
    user = {"user": "a", "timestamps": ["2024-01-01", "2024-01-05"]}
    for number in range(26):
        api.submit("intensities", {"name": f"Listed {number}", "users": [user]}, wait=60)
    api.submit("forecasts", {"name": "Other kind", "series": [daily()]})
    visitor.open("#/jobs")
    visitor.sees("Other kind")
    visitor.find("link", "User rates").click()
    expect(visitor.find("listitem").first).to_contain_text("Listed 25")
    visitor.find("link", "Older").click()
    expect(visitor.find("listitem").first).to_contain_text("Listed 0")
    visitor.find("button", "Delete Listed 0").click()
    visitor.find("button", "Delete").click()
    expect(visitor.find("link", "Listed 0")).to_have_count(0)


def test_an_outage_is_told_and_then_forgotten(visitor, forecast):
    visitor.excuse("ERR_INTERNET_DISCONNECTED")
    visitor.open("#/jobs")
    expect(visitor.find("listitem").first).to_be_visible()
    visitor.page.context.set_offline(True)
    expect(visitor.find("alert")).to_contain_text("The service cannot be reached")
    visitor.page.context.set_offline(False)
    expect(visitor.find("alert")).to_have_count(0)


def test_a_dead_link_says_what_is_missing(visitor, forecast):
    visitor.excuse("status of 404")
    visitor.open("#/forecasts/..%2F..%2Fhealthz")
    expect(visitor.find("alert")).to_contain_text("No such page")
    visitor.open_job(forecast, unique_id="cobol")
    expect(visitor.find("alert")).to_contain_text("cobol")
    visitor.open_job(forecast | {"id": "0" * 32})
    expect(visitor.find("alert")).to_contain_text("0" * 32)

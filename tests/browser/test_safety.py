"""Keys, text that looks like markup, and working without the internet."""

import pytest
from playwright.sync_api import expect

from tests.harness import Deployment
from tests.harness.series import daily

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)> a/b?c=d&e#f+%20"
WRITE_KEY, READ_KEY = "write-" + "w" * 30, "read-" + "r" * 30


@pytest.fixture(scope="module")
def locked(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("locked")
    with Deployment(folder, api_key=WRITE_KEY, read_key=READ_KEY) as deployment:
        deployment.serve(workers=1)
        yield deployment


def give_key(visitor, key):
    visitor.page.get_by_label("Key", exact=True).fill(key)
    visitor.page.keyboard.press("Enter")


def test_a_link_asks_for_the_key_and_then_opens(arrive, locked):
    job = locked.api.run("forecasts", {"name": "Locked", "series": [daily()]})
    visitor = arrive(locked)
    visitor.excuse("status of 401", "status of 403")
    visitor.open_job(job)
    give_key(visitor, "wrong")
    visitor.sees("That key was not accepted.")
    give_key(visitor, READ_KEY)
    visitor.chart("python")
    assert READ_KEY not in visitor.page.url
    assert visitor.page.evaluate("localStorage.length") == 0

    visitor.page.reload()
    csv = locked.api.get(f"/v1/forecasts/{job['id']}", params={"format": "csv"}).content
    assert visitor.download(visitor.find("button", "Download CSV")) == csv
    visitor.find("button", "Delete Locked").click()
    visitor.find("button", "Delete").click()
    expect(visitor.find("alert")).to_contain_text("This key may only read.")
    visitor.find("button", "Close").click()

    visitor.find("button", "Forget key").click()
    visitor.page.get_by_label("Remember it on this device").check()
    give_key(visitor, WRITE_KEY)
    visitor.find("link", "New").click()
    visitor.page.get_by_role("button", name="Forecast four tags").click()
    visitor.sees("Simulated tags")
    assert visitor.page.evaluate("Object.values(localStorage)") == [WRITE_KEY]


def test_the_api_reference_needs_no_key_and_no_other_origin(arrive, locked):
    visitor = arrive(locked)
    visitor.open("docs")
    visitor.page.get_by_text("/readyz", exact=True).click()
    visitor.find("button", "Try it out").click()
    visitor.find("button", "Execute").click()
    expect(visitor.page.locator(".live-responses-table tbody")).to_contain_text("200")


def test_markup_in_a_name_or_an_id_stays_text(visitor, api):
    job = api.run("forecasts", {"name": MARKUP, "series": [daily(), daily(MARKUP)]})
    visitor.open("#/jobs")
    visitor.find("link", MARKUP).click()
    visitor.find("combobox").click()
    visitor.find("option", MARKUP).click()
    visitor.chart(MARKUP)
    visitor.page.reload()
    expect(visitor.find("heading", MARKUP)).to_have_count(2)
    expect(visitor.page.locator("main :is(script, img)")).to_have_count(0)
    assert job["id"] in visitor.page.url


def test_the_page_refuses_html_made_from_text(visitor):
    visitor.excuse("TrustedHTML")
    visitor.open()
    attempt = "() => { try { document.body.innerHTML = '<b>' } catch (e) { return e.name } }"
    assert visitor.page.evaluate(attempt) == "TypeError"

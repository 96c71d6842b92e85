"""How long the dashboard's views of large jobs take to open, in Chromium."""

import shutil
import time
from collections.abc import Iterator
from statistics import median

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.measuring import embedded, print_table
from tests.harness import Api
from tests.harness.series import batch

_RUNS = 5
_DRAWN = "() => document.querySelector('canvas') && !document.querySelector('[aria-busy]')"


def views(api: Api) -> Iterator[tuple[str, str]]:
    """What each view shows, and its link. The data is simulated."""
    rng = np.random.default_rng(0)

    def link(kind: str, **request: object) -> str:
        job = api.submit(kind, request)
        while not api.json(f"/v1/jobs/{job['id']}", wait=60)["finished_at"]:
            pass
        return f"#/{kind}/{job['id']}"

    def user(name: str, events: int) -> dict[str, object]:
        shares = rng.beta(*rng.uniform(1, 20, 2), events)
        times = np.datetime64("2023-01-01T00:00:00") + (365 * 86_400 * shares).astype(int)
        return {"user": name, "timestamps": np.datetime_as_string(times, timezone="UTC").tolist()}

    many = link("forecasts", series=batch(3_000, days=365))
    yield "The forecast of one of 3,000 series", f"{many}?unique_id=tag-2999"

    hours = np.arange(100_000)
    ds = (np.datetime64("2010-01-01T00:00") + 60 * hours).astype(str).tolist()
    y = rng.poisson(50 + 30 * np.sin(2 * np.pi * hours / 24)).tolist()
    long = link("forecasts", series=[{"unique_id": "long", "ds": ds, "y": y}])
    yield "The forecast of 100,000 hours", long
    yield "Its components and periodogram", f"{long}?tab=components"
    yield "Its model", f"{long}?tab=model"

    users = [user(str(i), 20) for i in range(29_000)]
    yield "One of 29,000 users", f"{link('intensities', users=users)}?user=28999"
    yield "150 clusters of them", link("clusterings", users=users, k=150)
    busy = link("intensities", users=[user("busy", 1_000_000)], timezone="Europe/Berlin")
    yield "A user with a million events", busy


def seconds_to_draw(browser: Browser, url: str) -> float:
    """From an empty cache until a chart is drawn and nothing is still loading."""
    with browser.new_context() as context:
        page = context.new_page()
        began = time.perf_counter()
        page.goto(url)
        page.wait_for_function(_DRAWN)
        seconds = time.perf_counter() - began
        assert not page.get_by_role("alert").count(), url
        return seconds


def main() -> None:
    with embedded() as service, sync_playwright() as playwright:
        service.serve()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def typical(link: str) -> float:
            return median(seconds_to_draw(browser, f"{service.url}/{link}") for _ in range(_RUNS))

        rows = ((what, f"{typical(link):.2f}") for what, link in views(service.api))
        print_table(["View", "Seconds"], rows)


if __name__ == "__main__":
    main()

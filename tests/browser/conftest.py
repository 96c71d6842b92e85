"""Real Chromium on a real service. A test fails if its page logs an error or calls another origin.

The fixtures end with this package, since Playwright keeps an event loop running in the thread.
"""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.harness import Deployment
from tests.harness.series import daily

_PATIENCE_MS = 120_000  # the first fit of each kind compiles

# Clocks change here, and not when the data's do.
_BROWSER_ZONE = "America/Los_Angeles"


@pytest.fixture(scope="package")
def chromium():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="package")
def service(chromium, tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("dashboard")) as deployment:
        deployment.serve()
        yield deployment


@pytest.fixture
def api(service):
    return service.api


@pytest.fixture(scope="package")
def forecast(service):
    """Two series from 1 January to 29 April 2024. `python` has a spike on 10 February."""
    python, sharp = daily("python"), daily("c#", level=50, seed=1)
    python["y"][40] = 5_000
    return service.api.run("forecasts", {"name": "Tags", "h": 14, "series": [python, sharp]})


@pytest.fixture
def arrive(chromium):
    """Makes a visitor of a deployment. The options are those of a Playwright context."""
    visitors = []

    def new_visitor(deployment, **options):
        context = chromium.new_context(timezone_id=_BROWSER_ZONE, **options)
        context.set_default_timeout(_PATIENCE_MS)
        visitors.append(Visitor(context.new_page(), deployment.url))
        return visitors[-1]

    yield new_visitor
    faults = [fault for visitor in visitors for fault in visitor.leave()]
    assert not faults


@pytest.fixture
def visitor(arrive, service):
    return arrive(service)

"""Every curl, terminal command, Python and SQL example in the manual runs, page by page."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.harness.series import daily
from tests.test_docs import PAGES, ROOT

# Starting and administering the service, and benchmarks, have tests of their own.
RUNNABLE = re.compile(r"curl |tagtide (forecast|backtest|intensity|cluster) ")
NOT_RUNNABLE = re.compile(r"^(make|docker|git|uv|python -m)", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def scripts(page):
    shell = [b for b in blocks(page, "sh") if RUNNABLE.search(b) and not NOT_RUNNABLE.search(b)]
    return [["bash", "-euo", "pipefail", "-c", block] for block in shell] + [
        [sys.executable, "-c", block] for block in blocks(page, "python")
    ]


def simulated_dump():
    """Questions in three tags, each with one answer, in the years that the manual speaks of."""
    rng, rows = np.random.default_rng(0), []
    for year in (2014, 2023):
        seconds = np.sort(rng.integers(365 * 86_400, size=3_000))
        for second in seconds:
            number, time = (
                len(rows) + 1,
                np.datetime64(f"{year}-01-01T00:00:00.000") + 1000 * second,
            )
            tag, user = rng.choice(["python", "c#", "r"]), 1 + second // 10**6 + rng.integers(4)
            made = f'CreationDate="{time}" OwnerUserId="{user}"'
            rows.append(f'<row Id="{number}" PostTypeId="1" {made} Tags="|{tag}|" />')
            rows.append(f'<row Id="{number + 1}" PostTypeId="2" ParentId="{number}" {made} />')
    return '<?xml version="1.0" encoding="utf-8"?>\n<posts>\n' + "\n".join(rows) + "\n</posts>"


@pytest.fixture
def run(embedded, tmp_path):
    """Runs a script in a folder that holds the files which the manual speaks of."""
    (tmp_path / "app").symlink_to(ROOT / "app")
    (tmp_path / "tags.csv").symlink_to(ROOT / "app" / "examples" / "simulated_tags.csv")
    (tmp_path / "Posts.xml").write_text(simulated_dump())
    (tmp_path / ".curlrc").write_text('fail-with-body\nsilent\nnoproxy = "*"\n')
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    added = {"PATH": path, "CURL_HOME": str(tmp_path), "TAGTIDE_URL": embedded.url}

    def run(command):
        script = re.sub(r"(127\.0\.0\.1|localhost):8000", f"127.0.0.1:{embedded.port}", command[-1])
        options = {"cwd": tmp_path, "env": embedded.environment | added, "text": True}
        return subprocess.run([*command[:-1], script], capture_output=True, timeout=600, **options)

    return run


@pytest.mark.parametrize("page", [*filter(scripts, PAGES)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(embedded, run, page):
    ((newest,),) = embedded.sql("SELECT coalesce(max(id), '') FROM jobs")
    for command in scripts(page):
        ran = run(command)
        assert ran.returncode == 0, f"{command[-1]}\n{ran.stdout[-500:]}\n{ran.stderr[-500:]}"
    made = embedded.sql("SELECT id, kind FROM jobs WHERE id > :newest", newest=newest)
    assert made
    for job_id, kind in made:
        job = embedded.api.finish({"id": job_id, "kind": kind})
        assert {result["status"] for result in job["results"]} == {"succeeded"}, job["error"]


def test_the_sql_example_runs(shared):
    job = shared.api.run("forecasts", {"series": [daily()], "name": "tags"})
    (query,) = blocks(ROOT / "docs" / "api" / "sql.md", "sql")
    assert [row.ds for row in shared.sql(query)] == job["results"][0]["ds"]

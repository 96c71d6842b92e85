"""What each release stored still opens, and gives the answers that it gave then."""

import json
from pathlib import Path

import pytest

from app import VERSION
from tests.service.conftest import FORMS

RELEASES = sorted((Path(__file__).parents[1] / "stored").iterdir())


def assert_keeps(now, then):
    """A later version may add fields and reword notes, but not change a number."""
    if isinstance(then, dict):
        for name in then.keys() - {"notes"}:
            assert_keeps(now[name], then[name])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_keeps(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-4, abs=1e-6) if type(then) is float else then)


def test_this_version_is_among_them():
    assert VERSION in [release.name for release in RELEASES]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_stored_database_opens_and_predicts(request, embed, release, form):
    if form == "embedded":
        service = embed().restore(release / "sqlite.db")
    else:
        dump = (release / "postgres.dump").read_bytes()
        service = embed(database_url=request.getfixturevalue("postgres").restored(dump))
    service.serve()
    api, stored = service.api, json.loads((release / "answers.json").read_text())

    for name, job in stored["jobs"].items():
        path = f"/v1/{job['kind']}/latest"
        assert_keeps(api.json(path, name=name)["results"], job["results"])
        for result in job["results"] if job["kind"] == "forecasts" else []:
            asked = {"unique_id": result["unique_id"]}
            assert_keeps(api.ask(f"{path}/predict", asked, name=name), result)

    (pending,) = api.json("/v1/jobs", name="pending")["jobs"]
    assert api.finish(pending)["results"][0]["status"] == "succeeded"
    row = {"unique_id": "python", "ds": ["2024-03-25"], "y": [210]}
    for name in ("default", "sparse"):
        updated = api.run("forecasts/latest/update", {"series": [row]}, name=name)
        assert {result["status"] for result in updated["results"]} == {"succeeded"}
    placed = api.run("clusterings/latest/assign", {"users": stored["users"]}, name="clusters")
    clusters = [result["cluster"] for result in stored["jobs"]["clusters"]["results"]]
    assert [result["cluster"] for result in placed["results"]] == clusters

"""Each refusal is a problem document that names the place and the remedy."""

import json

import pytest

from tests.harness.series import daily

GOOD = daily(days=3)


def nested(depth):
    return {"type": "sum", "terms": [nested(depth - 1)]} if depth else {"type": "constant"}


@pytest.mark.parametrize(
    ("changes", "field", "hint"),
    [
        ({"level": [0.95]}, "level[0]", "percent"),
        ({"levle": [95]}, "levle", "did you mean level"),
        ({"h": 0}, "h", "1"),
        ({"h": 10**9}, "h", "10000"),
        ({"model": "arima"}, "model", "spgp-func-hs"),
        ({"freq": "fortnight"}, "freq", "W-MON"),
        ({"timezone": "Mars/Olympus"}, "timezone", "Mars/Olympus"),
        ({"country": "Atlantis"}, "", "Atlantis"),
        ({"end": "soon"}, "end", "ISO 8601"),
        ({"name": "a\0b"}, "name", "NUL"),
        ({"events": {"launch": ["01/02/2024"]}}, "events.launch", "ISO 8601"),
        ({"kernel": {"type": "sum", "terms": [{"type": "rbf"}]}}, "kernel", "terms[0]"),
        ({"kernel": nested(20)}, "kernel", "levels"),
        ({"series": []}, "series", "at least 1"),
        ({"series": [GOOD, GOOD]}, "unique_id", "'python' appears twice"),
        ({"series": [GOOD | {"y": [1, 2]}]}, "series[0]", "ds has 3 values and y has 2"),
        ({"series": [GOOD | {"y": [1, float("nan"), 3]}]}, "series[0].y[1]", "null"),
        ({"series": [GOOD | {"y": [1, 2, float("inf")]}]}, "series[0].y[2]", "null"),
        ({"series": [GOOD | {"y": [1, True, 3]}]}, "series[0].y[1]", "number"),
        ({"series": [GOOD | {"ds": ["2024-01-01", "2024-02-30", None]}]}, "series[0].ds", "index"),
        ({"series": [GOOD | {"ds": [1, 2, 10**400]}]}, "series[0].ds", "large"),
        ({"series": [{"ds": [1], "y": [1]}]}, "series[0].unique_id", "required"),
    ],
)
def test_a_bad_field_is_named(api, changes, field, hint):
    body = json.dumps({"series": [GOOD]} | changes)
    (fault,) = api.refusal("POST", "/v1/forecasts", 422, content=body)["errors"]
    assert fault["field"] == field
    assert hint in fault["detail"]


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("", "empty"),
        ('{"series": [{"unique_id": "a",]}', "line 1 column 31"),
        ('{"series": ' + "[" * 100_000, "recursion limit"),
        ('{"h": 3}', "series: this field is required"),
        ('[{"unique_id": "a", "ds": [1], "y": [1]}]', "object"),
    ],
    ids=["empty", "broken", "deep", "incomplete", "bare list"],
)
def test_a_bad_body_is_explained(api, body, hint):
    headers = {"Content-Type": "application/json"}
    assert (
        hint in api.refusal("POST", "/v1/forecasts", 422, content=body, headers=headers)["detail"]
    )


def test_options_in_the_query_are_not_silently_dropped(api):
    problem = api.refusal("POST", "/v1/forecasts?h=3", 422, json={"series": [GOOD]})
    assert "options go in the body" in problem["detail"]
    problem = api.refusal("POST", "/v1/forecasts?contry=US", 422, content="ds,y\n1,2\n")
    assert "did you mean country" in problem["detail"]
    assert "did you mean status" in api.refusal("GET", "/v1/jobs?state=failed", 422)["detail"]
    assert "wait" in api.refusal("POST", "/v1/forecasts?wait=61", 422, json={})["detail"]


def test_a_large_bad_body_fails_its_job_with_the_same_problem(shared):
    body = json.dumps({"series": [GOOD], "level": [0.95]}) + " " * 2**21
    job = shared.api.finish(shared.api.submit("forecasts", body))
    assert (job["status"], job["error"]["errors"][0]["field"]) == ("failed", "level[0]")
    problem = shared.api.refusal("GET", f"/v1/forecasts/{job['id']}/model", 409)
    assert "percent" in problem["detail"]


@pytest.mark.parametrize(
    "path", ["/v1/jobs/nope", "/v1/jobs/a%00b", "/v1/forecasts/0/model", "/v2"]
)
def test_what_does_not_exist_is_not_found(shared, path):
    assert shared.api.refusal("GET", path, 404)["detail"]


def test_a_table_of_an_unknown_series_is_refused_before_it_starts(api):
    job = api.run("forecasts", {"series": [GOOD]})
    api.refusal("GET", f"/v1/forecasts/{job['id']}?format=csv&unique_id=other", 404)


def test_the_exact_gp_names_its_alternative_above_its_limit(api):
    (result,) = api.run("forecasts", {"series": [daily(days=5000)], "model": "gp"})["results"]
    assert "spgp" in result["error"]["detail"]

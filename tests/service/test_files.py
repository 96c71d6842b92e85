import csv
import gzip
import io

import pytest

from tests.files.samples import POSTS
from tests.harness.series import daily

SERIES = daily("=1+1", days=60)


def table(series=SERIES):
    """As a German spreadsheet saves it."""
    days = (".".join(reversed(ds.split("-"))) for ds in series["ds"])
    rows = "".join(f"{day};{y},0\r\n" for day, y in zip(days, series["y"], strict=True))
    return f"Übersicht\r\n\r\nTag der Messung;{series['unique_id']}\r\n{rows}".encode("cp1252")


def user_log():
    """Twelve users, half of them active in January and half in March."""
    return "user,timestamp\n" + "".join(
        f"u{user},2024-0{1 + user % 2 * 2}-{day:02}T10:{user:02}:00Z\n"
        for user in range(12)
        for day in range(1 + user // 2, 25, 2)
    )


def test_a_file_gives_the_numbers_that_json_gives(shared):
    from_file = shared.api.run("forecasts", gzip.compress(table()), h=7)
    from_json = shared.api.run("forecasts", {"series": [SERIES], "h": 7})
    assert from_file["results"] == from_json["results"]
    assert from_file["file"]["date_format"] == "%d.%m.%Y"
    assert from_file["file"]["skipped_rows"] == ["row 1: Übersicht"]


def test_a_form_carries_a_file_and_its_options(api):
    reply = api.post("/v1/backtests", files={"file": table()}, data={"h": 7, "decimal": ","})
    job = api.finish(reply.json())
    assert (job["status"], job["file"]["rows"]) == ("succeeded", 60)


def test_json_lines_are_a_file_whatever_the_content_type(api):
    lines = "".join(f'{{"ds": "{ds}", "y": 5}}\n' for ds in SERIES["ds"])
    reply = api.post("/v1/forecasts", content=lines, headers={"Content-Type": "application/json"})
    assert api.finish(reply.json())["file"]["format"] == "jsonl"


def test_a_name_from_a_file_stays_text_in_a_spreadsheet(api):
    job = api.run("forecasts", table(), h=1)
    written = api.get(f"/v1/forecasts/{job['id']}", params={"format": "csv"}).content
    (row,) = csv.DictReader(io.StringIO(written.decode("utf-8-sig")))
    assert row["unique_id"] == "'=1+1"


def test_a_dump_gives_series_and_users(api):
    job = api.run("forecasts", POSTS, tags="c#", end="2024-01-03")
    history = api.json(f"/v1/forecasts/{job['id']}/history", unique_id="c#")
    assert (history["ds"][0], history["y"]) == ("2024-01-01", [1, 0, 1])
    users = api.run("intensities", POSTS, posts="answers")["results"]
    assert [(result["user"], result["events"]) for result in users] == [("7", 2)]


def test_a_clustering_takes_users_or_series(api):
    by_user = api.run("clusterings", user_log(), k=2)["results"]
    assert len({(int(result["user"][1:]) % 2, result["cluster"]) for result in by_user}) == 2
    wide = "day,a,b\n" + "".join(f"2024-01-{d:02},{d},{30 - d}\n" for d in range(1, 29))
    assert [r["unique_id"] for r in api.run("clusterings", wide, k=2)["results"]] == ["a", "b"]
    rows = "name,v1,v2,v3,v4\nup,1,2,4,8\ndown,8,4,2,1\nrising,2,4,8,15\n"
    up, down, rising = (r["cluster"] for r in api.run("clusterings", rows, k=2)["results"])
    assert up == rising != down


def test_a_bad_cell_fails_the_job_with_its_place(api):
    job = api.finish(api.submit("forecasts", "ds,y\n2024-01-01,1\n2024-01-02,2\n2024-01-03,many\n"))
    assert (job["status"], job["error"]["status"]) == ("failed", 422)
    assert "row 4, column 'y': 'many'" in job["error"]["detail"]


@pytest.mark.parametrize(
    ("option", "value"),
    [("date_order", "ydm"), ("encoding", "hex"), ("since", "soon"), ("top", "0"), ("shet", "a")],
)
def test_a_bad_option_is_refused_before_the_file_is_read(api, option, value):
    problem = api.refusal("POST", "/v1/forecasts", 422, content=table(), params={option: value})
    assert problem["errors"][0]["field"] == option

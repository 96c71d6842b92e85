"""The first page: the examples, and a file of one's own."""

import os
import re

from playwright.sync_api import expect

from tests.harness.series import daily

_DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def as_csv(series):
    return "\n".join(["day,posts", *map("{},{}".format, series["ds"], series["y"])])


def choose(visitor, text):
    visitor.open()
    with visitor.page.expect_file_chooser() as chooser:
        visitor.find("button", "Choose a file").click()
    chooser.value.set_files({"name": "posts.csv", "mimeType": "text/csv", "buffer": text.encode()})


def test_each_example_takes_one_click_and_says_that_it_is_simulated(visitor):
    for example, chart in {
        "Forecast four tags": "python",
        "Test the forecast": "python",
        "Model each user": re.compile(r"user-\d+"),
        "Find common behaviours": "Cluster 0",
    }.items():
        visitor.open("#/")
        visitor.page.get_by_role("button", name=example).click()
        visitor.sees_painted(chart, "accent")
        expect(visitor.page.locator("h1")).to_contain_text("Simulated")


def test_a_dropped_file_is_run_with_the_options_given(visitor, api):
    visitor.open()
    visitor.sees("Drop a file here")
    visitor.page.evaluate(_DROP, ["my posts.csv", as_csv(daily())])
    visitor.page.get_by_role("radio", name="Backtest").check()
    visitor.page.get_by_label("Steps ahead").fill("5")
    visitor.page.get_by_label("Holidays of").fill("DE")
    visitor.find("button", "Start").click()
    visitor.sees("Scores on posts")
    options = api.json("/v1/backtests/latest", name="my posts")["options"]
    assert (options["h"], options["country"]) == (5, "DE")


def test_a_refused_option_is_explained_and_focused(visitor):
    visitor.excuse("status of 422")
    choose(visitor, as_csv(daily()))
    visitor.page.get_by_label("Steps ahead").fill("0")
    visitor.find("button", "Start").click()
    expect(visitor.find("alert")).to_contain_text("greater than or equal to 1")
    expect(visitor.page.get_by_label("Steps ahead")).to_be_focused()


def test_an_ambiguous_file_is_mended_without_choosing_it_again(visitor):
    choose(visitor, "day,posts\n" + "".join(f"{day:02}/03/2024,{day}\n" for day in range(1, 13)))
    visitor.find("button", "Start").click()
    expect(visitor.find("alert")).to_contain_text("date_order=dmy")

    visitor.find("link", "Change the options and try again").click()
    visitor.page.get_by_text("More options").click()
    visitor.page.get_by_label("date_order").select_option("dmy")
    visitor.find("button", "Start").click()
    visitor.page.get_by_text("The forecast as a table").click()
    assert visitor.rows("Forecast")[0][0] == "Wed, 13 Mar 2024"


def test_the_readings_that_the_service_offers_take_one_click(visitor, api):
    choose(visitor, "day;posts\n" + "".join(f"{day:02}/03/2024;1.080\n" for day in range(1, 13)))
    visitor.page.get_by_label("Steps ahead").fill("2")
    visitor.find("button", "Start").click()
    visitor.find("button", "The day comes first").click()
    visitor.find("button", "The decimal mark is a comma").click()
    visitor.page.get_by_text("The forecast as a table").click()
    assert [row[0] for row in visitor.rows("Forecast")] == ["Wed, 13 Mar 2024", "Thu, 14 Mar 2024"]
    assert api.json("/v1/forecasts/latest/history", name="posts", unique_id="posts")["y"][0] == 1080


def test_a_file_that_has_changed_must_be_chosen_again(visitor, tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text(as_csv(daily()))
    os.utime(path, (0, 1_000_000_000))
    visitor.open()
    visitor.page.locator("[type=file]").set_input_files(path)
    visitor.sees("Steps ahead")
    path.write_text(as_csv(daily(seed=1)))
    visitor.find("button", "Start").click()
    expect(visitor.find("alert")).to_contain_text("It has changed since you chose it")

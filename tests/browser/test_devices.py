"""The keyboard, a phone, and the dark."""

import re

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}


def tab_to(visitor, control):
    expect(control).to_be_visible()
    for _ in range(30):
        visitor.page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    raise AssertionError(f"Tab does not reach {control}")


def test_the_keyboard_alone_goes_from_the_first_page_to_a_value(visitor):
    keyboard = visitor.page.keyboard
    visitor.open()
    tab_to(visitor, visitor.page.get_by_role("button", name="Forecast four tags"))
    keyboard.press("Enter")
    visitor.chart("python")
    expect(visitor.page.locator("h1")).to_be_focused()
    tab_to(visitor, visitor.find("combobox"))
    keyboard.type("rus")
    keyboard.press("Enter")
    chart = visitor.chart("rust")
    tab_to(visitor, chart)
    keyboard.press("End")
    expect(chart).to_contain_text("Sun, 15 Dec 2024")
    keyboard.press("Shift+ArrowLeft")
    keyboard.press("End")
    expect(chart).to_contain_text("Observed")


def test_a_phone_fits_every_page_and_pinches_to_zoom(arrive, service, forecast):
    visitor = arrive(service, **PHONE)
    job = f"#/forecasts/{forecast['id']}"
    for link, sign in {
        "#/": "Latest jobs",
        "#/jobs": "Delete",
        f"{job}?tab=model": "Hyperparameters",
        f"{job}?tab=components": "Periodogram",
        job: "Expected",
    }.items():
        visitor.open(link)
        visitor.sees(sign)
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 360, link

    chart = visitor.chart("python")
    chart.tap()
    expect(chart).to_contain_text("Observed")
    screen = visitor.page.context.new_cdp_session(visitor.page)
    y = chart.bounding_box()["y"] + 100
    for kind, fingers in {"Start": (180, 220), "Move": (120, 280), "End": ()}.items():
        points = [{"x": x, "y": y} for x in fingers]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(visitor.page).to_have_url(re.compile("zoom="))
    first, last = map(float, visitor.page.url.partition("zoom=")[2].split("_"))
    assert round((last - first) / 86_400) == 15  # a quarter of the 60 days at first in view


def test_the_page_and_its_charts_follow_the_scheme(visitor, forecast):
    visitor.open_job(forecast)
    visitor.sees_painted("python", "accent")
    visitor.page.emulate_media(color_scheme="dark")
    expect(visitor.page.locator("html")).to_have_css("background-color", "rgb(15, 18, 23)")
    visitor.sees_painted("python", "accent")

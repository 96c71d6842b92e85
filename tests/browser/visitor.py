"""One person at the dashboard, who finds things by their roles and names."""

from urllib.parse import urlencode

from playwright.sync_api import expect

_PAINTED = """(chart, name) => {
  const canvas = chart.querySelector("canvas");
  if (!canvas) return false;
  const wanted = getComputedStyle(chart).getPropertyValue(`--${name}`).match(/\\w\\w/g);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const near = (at) => wanted.every((hex, i) => Math.abs(data[at + i] - parseInt(hex, 16)) < 4);
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] > 200 && near(at)) return true;
  return false;
}"""


class Visitor:
    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self._faults, self._excused = [], []
        page.on("pageerror", lambda error: self._faults.append(error.stack))
        page.on("console", self._check_message)
        page.on("request", self._check_request)

    def open(self, link=""):
        self.page.goto(f"{self.origin}/{link}")

    def open_job(self, job, **query):
        self.open(f"#/{job['kind']}/{job['id']}?{urlencode(query)}")

    def excuse(self, *texts):
        """Chromium logs each refused request as an error. Name those that the test brings about."""
        self._excused += map(str, texts)

    def leave(self):
        """Close the page, and return all that went wrong on it."""
        self.page.context.close()
        return [fault for fault in self._faults if not any(map(fault.count, self._excused))]

    def find(self, role, name=None):
        return self.page.get_by_role(role, name=name, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def pick(self, key):
        self.find("combobox").fill(key)
        self.page.keyboard.press("Enter")

    def rows(self, table):
        """The text of each cell in the body of a table."""
        rows = self.find("group", table).locator("tbody tr")
        expect(rows.first).to_be_visible()
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.innerText))")

    def figure(self, label):
        return self.page.locator(f'.figures dt:text-is("{label}") + dd').inner_text()

    def chart(self, label):
        """A chart, once it has been drawn."""
        chart = self.find("application", label)
        chart.scroll_into_view_if_needed()
        expect(chart.locator("canvas")).to_be_visible()
        return chart

    def read(self, label, *keys):
        """Press keys on a chart, and return what it shows at the cursor; the place is `at`."""
        chart = self.chart(label)
        self.page.mouse.move(0, 0)  # over the chart, it would move the cursor too
        for key in keys:
            chart.press(key)
        at, *lines = chart.locator(".readout").inner_text().splitlines()
        return {"at": at} | dict(zip(lines[::2], lines[1::2], strict=True))

    def sees_painted(self, label, colour):
        """Wait for a chart to hold one of the theme's colours."""
        handle = self.chart(label).element_handle()
        self.page.wait_for_function(f"(both) => ({_PAINTED})(...both)", arg=[handle, colour])

    def download(self, control):
        with self.page.expect_download() as started:
            control.click()
        return started.value.path().read_bytes()

    def _check_message(self, message):
        if message.type == "error":
            self._faults.append(message.text)

    def _check_request(self, request):
        if not request.url.removeprefix("blob:").startswith((f"{self.origin}/", "data:")):
            self._faults.append(f"a request to {request.url}")


def figure_of(text):
    return float(text.replace(",", "").removesuffix("%"))

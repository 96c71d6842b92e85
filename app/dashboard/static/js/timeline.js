// From the API's labels to positions on a chart, and back to words. Times are always shown on the
// data's own clock, whatever the reader's time zone.

const OFFSET = /(?:Z|([+-])(\d\d):(\d\d))$/;
const UNITS = { s: "second", min: "minute", h: "hour", D: "day", B: "business day", W: "week" };
const CALENDAR_UNITS = { M: "month", Q: "quarter", Y: "year" };
const DATE = { day: "numeric", month: "short", year: "numeric" };
const MINUTE = { ...DATE, hour: "2-digit", minute: "2-digit" };

/** Seconds since 1970, where a label without an offset counts as UTC; or the number itself. */
export function position(label) {
  if (typeof label === "number") return label;
  return Date.parse(label.length > 10 && !hasOffset(label) ? `${label}Z` : label) / 1000;
}

export function hasOffset(label) {
  return label.length > 10 && OFFSET.test(label);
}

/** The seconds ahead of UTC that a text such as `…+05:30` ends with, or 0. */
export function offsetIn(text) {
  const [, sign, hours, minutes] = text.match(OFFSET) ?? [];
  return sign ? Number(`${sign}1`) * (3600 * hours + 60 * minutes) : 0;
}

/** What one step of a frequency is called: "day" for `D`, and "step" for `15min`. */
export function stepName(freq) {
  const unit = freq?.split("-")[0] ?? "";
  return UNITS[unit] ?? CALENDAR_UNITS[unit.replace(/[SE]$/, "")] ?? "step";
}

/** The index of the last of the ascending `values` that is at most `x`, or 0. */
export function indexAt(values, x) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (values[middle] <= x) low = middle;
    else high = middle - 1;
  }
  return low;
}

export class Timeline {
  #labels;
  #format;
  #withWeekday;

  /** `labels` ascend. They are dates, times or plain numbers. */
  constructor(labels) {
    this.#labels = labels;
    this.x = labels.map(position);
    this.dated = typeof labels[0] === "string";
    this.step = medianStep(this.x);
    const parts = this.#shownParts();
    const weekday = this.step < 5 * 86_400 ? "short" : undefined;
    this.#format = new Intl.DateTimeFormat("en-GB", { ...parts, timeZone: "UTC" });
    this.#withWeekday = new Intl.DateTimeFormat("en-GB", { ...parts, weekday, timeZone: "UTC" });
  }

  /** A date whose UTC fields are what the data's clock shows at `x`. */
  wallClock(x) {
    return new Date(1000 * (x + offsetIn(this.#labels[indexAt(this.x, x)])));
  }

  /** A label or a position in words. */
  name(at, { weekday = false } = {}) {
    const x = position(at);
    if (!this.dated) return String(Number(x.toPrecision(12)));
    return (weekday ? this.#withWeekday : this.#format).format(this.wallClock(x));
  }

  span(first, last) {
    const [from, to] = [first, last].map(position);
    if (from === to) return this.name(from);
    if (!this.dated) return `${this.name(from)} to ${this.name(to)}`;
    return this.#format.formatRange(this.wallClock(from), this.wallClock(to));
  }

  #shownParts() {
    if (this.#labels[0].length > 10) {
      return this.step < 60 ? { ...MINUTE, second: "2-digit" } : MINUTE;
    }
    return this.step >= 28 * 86_400 ? { month: "short", year: "numeric" } : DATE;
  }
}

function medianStep(x) {
  const steps = Float64Array.from(x.slice(1), (each, i) => each - x[i]).filter((step) => step > 0);
  return steps.sort()[(steps.length - 1) >> 1] ?? 1;
}

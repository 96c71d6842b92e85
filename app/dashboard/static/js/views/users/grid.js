// The steps of an intensities job, and laying events on them.

import { Timeline, hasOffset, indexAt, offsetIn, position } from "../../timeline.js";

const QUARTER_HOUR = 900; // clocks change only at multiples of it

export class Grid {
  #isAbsolute; // whether positions are in UTC, and not on the job's clock
  #offsetAt;

  constructor({ ds, window, options: { timezone } }) {
    this.#isAbsolute = hasOffset(ds[0]);
    this.#offsetAt = timezone ? offsetsOf(timezone) : () => 0;
    this.timeline = new Timeline(ds);
    const { x, step } = this.timeline;
    this.edges = [...x, this.place(window.end)];
    const widths = x.map((start, i) => this.edges[i + 1] - start);
    this.middles = x.map((start, i) => start + widths[i] / 2);
    const shortest = widths.slice(0, -1).reduce((a, b) => Math.min(a, b), Infinity);
    this.isCutShort = x.length > 1 && widths.at(-1) < shortest;
    this.lastShare = this.isCutShort ? widths.at(-1) / step : 1;
  }

  /** The position of a timestamp, whose clock may not be the grid's. */
  place(stamp) {
    const x = position(stamp);
    if (hasOffset(stamp) === this.#isAbsolute) return x;
    return this.#isAbsolute ? x - this.#offsetAt(x - this.#offsetAt(x)) : x + this.#offsetAt(x);
  }

  /** The name of the step that holds `x`. */
  name(x) {
    return this.timeline.name(this.edges[indexAt(this.timeline.x, x)], { weekday: true });
  }

  /** How many of the positions fall in each step. */
  count(events) {
    const [first, end] = [this.edges[0], this.edges.at(-1)];
    const counts = this.middles.map(() => 0);
    for (const x of events) if (x >= first && x < end) counts[indexAt(this.edges, x)]++;
    return counts;
  }

  /** A fit's rate and bounds per whole step, so that a short last step looks like no fall. */
  perWholeStep({ rate, lo, hi }) {
    const whole = (values) => values.with(-1, values.at(-1) / this.lastShare);
    const each = (bounds) =>
      Object.entries(bounds).map(([level, values]) => [level, whole(values)]);
    return {
      rate: whole(rate),
      lo: Object.fromEntries(each(lo)),
      hi: Object.fromEntries(each(hi)),
    };
  }
}

function offsetsOf(timeZone) {
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  const known = new Map();
  return (x) => {
    const quarter = Math.floor(x / QUARTER_HOUR);
    if (!known.has(quarter)) known.set(quarter, offsetIn(format.format(1000 * x)));
    return known.get(quarter);
  };
}

// Laying a user's events on the grid, whose clock may not be the one that they were written in.

import { hasOffset, indexAt, offsetIn, position } from "../../timeline.js";

const QUARTER_HOUR = 900; // clocks change only at multiples of it

/** The position of each timestamp along a grid with the labels `ds`, on the clock of `zone`. */
export function placeEvents(timestamps, ds, zone) {
  const offsetAt = zone ? offsetsOf(zone) : () => 0;
  const gridIsAbsolute = hasOffset(ds[0]);
  return timestamps.map((stamp) => {
    const x = position(stamp);
    if (hasOffset(stamp) === gridIsAbsolute) return x;
    return gridIsAbsolute ? x - offsetAt(x - offsetAt(x)) : x + offsetAt(x);
  });
}

/** How many events fall in each of the steps that begin at `starts`. */
export function countPerStep(events, starts, end) {
  const counts = starts.map(() => 0);
  for (const x of events) if (x >= starts[0] && x < end) counts[indexAt(starts, x)]++;
  return counts;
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

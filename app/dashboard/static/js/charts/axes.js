// Axes and their ticks.

import { FONT, colour } from "./theme.js";

const [HOUR, DAY] = [3600, 86_400];
const [MONTH, YEAR] = [30 * DAY, 365 * DAY]; // uPlot takes these for the calendar's
const NEAR_ZERO = 0.4; // an axis that would begin below this share of its top begins at zero
const CHARACTER = 7.5; // pixels
const DATE = "\n{D} {MMM}";
// By the least step between ticks: the label, and what it gains in a new year, month or day.
const TIME_TICKS = [
  [YEAR, "{YYYY}", null, null, null, null, null, null, 1],
  [MONTH, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [DAY, "{D} {MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [60, "{HH}:{mm}", `${DATE} {YYYY}`, DATE, DATE, null, null, null, 1],
  [1, "{HH}:{mm}:{ss}", `${DATE} {YYYY}`, DATE, DATE, null, null, null, 1],
  [0.001, "{mm}:{ss}.{fff}", `${DATE} {HH}h`, null, null, null, null, null, 1],
];
const TIME_STEPS = [
  [0.001, [1, 10, 100]],
  [1, [1, 5, 15, 30]],
  [60, [1, 5, 15, 30]],
  [HOUR, [1, 3, 6, 12]],
  [DAY, [1, 2, 4, 7, 14]],
  [MONTH, [1, 2, 3, 6]],
  [YEAR, [1, 2, 5, 10, 20, 50, 100, 500]],
].flatMap(([unit, multiples]) => multiples.map((multiple) => multiple * unit));
const WHOLE_STEPS = [1, 2, 5, 10, 20, 50, 100];

const style = { font: FONT, stroke: colour("muted"), ticks: { show: false } };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 12 });
const percents = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 12 });
const grouped = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 });

/** Options: `title`, `log`, `whole` (ticks only at whole numbers) and `range`. */
export function xAxis(timeline, { title, log, whole }) {
  const axis = {
    ...style,
    ...(title && { label: title, labelFont: FONT, labelSize: 20 }),
    grid: { show: false },
    border: { show: true, stroke: colour("edge"), width: 1 },
    ticks: { show: true, stroke: colour("edge"), width: 1, size: 4 },
    gap: 4,
  };
  if (timeline?.dated) {
    const incrs = TIME_STEPS.filter((step) => step >= Math.min(0.95 * timeline.step, YEAR));
    const space = (_plot, _axis, min, max) =>
      max - min > 10 * MONTH ? 44 : max - min > MONTH ? 60 : 80;
    return { ...axis, size: 42, space, incrs, values: TIME_TICKS };
  }
  const plain = (tick) => (tick == null ? "" : String(Number(tick.toPrecision(12))));
  return {
    ...axis,
    ...(whole && { incrs: WHOLE_STEPS }),
    ...(log && { filter: (_, ticks) => ticks.map(keepRound) }),
    size: 28,
    space: (_plot, _axis, _min, max) => 36 + widthOf(max),
    values: (_, ticks) => ticks.map(plain),
  };
}

/** Options: `hidden`, `percent`, `width` (to line charts up). */
export function yAxis({ hidden, percent, width }) {
  const longest = (labels) => Math.max(2, ...(labels ?? []).map((label) => label.length));
  return {
    ...style,
    show: !hidden,
    grid: { stroke: colour("grid"), width: 1 },
    space: (_plot, _axis, _min, _max, height) => Math.min(40, height / 5),
    gap: 8,
    size: (_, labels) => Math.max(width ?? 0, 12 + CHARACTER * longest(labels)),
    values: (_, ticks) => (percent ? ticks.map(percents.format) : tickLabels(ticks)),
  };
}

/** Options: `zero`, to include it, and `footroom`, a share of the height to keep for marks. */
export function yRange(min, max, { zero, footroom = 0 }) {
  if (min == null) return [0, 1];
  const low = zero || min < NEAR_ZERO * max ? Math.min(0, min) : min;
  const spread = max - low || Math.abs(max) || 1;
  const bottom = low >= 0 ? Math.max(0, low - 0.06 * spread) : low - 0.06 * spread;
  return [bottom - footroom * spread, max + 0.06 * spread];
}

/** The pixels by which the label of a tick at either end may stick out. */
export function labelOverhang(timeline) {
  return Math.max(18, timeline?.dated === false ? widthOf(timeline.x.at(-1)) / 2 : 0);
}

/** uPlot reads a date's local fields, so these are set to what the data's clock shows. */
export function localDate(timeline, x) {
  return new Date(timeline.wallClock(x).toISOString().slice(0, -1));
}

function widthOf(value) {
  return CHARACTER * (1 + Math.max(1, Math.log10(Math.abs(value))));
}

function tickLabels(ticks) {
  const step = Math.abs(ticks[1] - ticks[0]);
  const largest = Math.max(...ticks.map(Math.abs));
  if (largest < 1e-4 || largest >= 1e15) {
    return ticks.map((tick) => (tick ? Number(tick.toPrecision(6)).toExponential() : "0"));
  }
  return ticks.map((tick) => (step >= 5000 ? compact : grouped).format(tick + 0));
}

function keepRound(tick, _, ticks) {
  const leading = tick.toExponential(0)[0];
  return (ticks.length > 24 ? "1" : "125").includes(leading) ? tick : null;
}

// Numbers and names as a reader wants them.

const MISSING = "–";
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const scientific = new Intl.NumberFormat("en", {
  notation: "scientific",
  maximumFractionDigits: 2,
});
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const sizes = ["bytes", "kB", "MB", "GB"];

export function number(value) {
  if (value == null) return MISSING;
  const size = Math.abs(value);
  if (size >= 1e15 || (size < 1e-4 && size > 0)) return scientific.format(value).replace("E", "e");
  return (size >= 1000 ? whole : size >= 10 ? precise : rounded).format(value);
}

/** As "25.4M" from a million on, where a column must stay narrow. */
export function brief(value) {
  return value >= 1e6 && value < 1e15 ? compact.format(value) : number(value);
}

/** With the same decimals in every row, for a column of scores. */
export function fixed(value, decimals) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value?.toLocaleString("en", digits) ?? MISSING;
}

export function interval(lo, hi) {
  return `${number(lo)} to ${number(hi)}`;
}

export function percent(share, decimals = 0) {
  return share == null ? MISSING : `${fixed(100 * share, decimals)}%`;
}

/** A probability, which rounding must not turn into a certainty. */
export function chance(probability) {
  if (probability < 0.01) return "under 1%";
  return probability > 0.99 ? "over 99%" : percent(probability);
}

export function count(amount, noun) {
  return `${number(amount)} ${amount === 1 ? noun : plural(noun)}`;
}

/** "next 28 days", or "next day". */
export function next(steps, unit) {
  return `next ${steps === 1 ? unit : count(steps, unit)}`;
}

export function plural(noun) {
  return noun.endsWith("s") ? noun : `${noun}s`;
}

export function bytes(size) {
  const power = Math.min(sizes.length - 1, Math.floor(Math.log10(size || 1) / 3));
  return `${rounded.format(size / 1000 ** power)} ${sizes[power]}`;
}

export function duration(seconds) {
  if (seconds < 0.1) return "under\u00a00.1\u00a0s";
  if (seconds < 60) return `${fixed(seconds, seconds < 10 ? 1 : 0)}\u00a0s`;
  return seconds < 3600
    ? `${fixed(seconds / 60, 0)}\u00a0min`
    : `${fixed(seconds / 3600, 1)}\u00a0h`;
}

/** A moment in the reader's own time zone. */
export function moment(text) {
  return new Date(text).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

/** `short_term` as "Short term". */
export function words(name) {
  return name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** The levels of a result's `lo` or `hi`, narrowest first. */
export function levelsOf(bounds) {
  return Object.keys(bounds).sort((a, b) => a - b);
}

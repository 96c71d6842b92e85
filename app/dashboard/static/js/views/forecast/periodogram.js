// Which periods repeat in a series.

import { dots, line } from "../../charts/layers.js";
import { chartCard } from "../../charts/panel.js";
import { number, plural } from "../../format.js";

const PEAKS = 3;
const LEAST_SHARE_OF_STRONGEST = 0.1;
const NEAREST_PEAK = 1.15; // as a ratio of periods

export async function periodogramCard(series) {
  const { periods, power } = await series.ask("periodogram");
  if (periods.length < 2) return null;
  const unit = series.result.freq ? plural(series.unit) : "units of x";
  const peaks = strongest(periods, power);
  const named = peaks.map((i) => number(Number(periods[i].toPrecision(3))));
  const inOrder = peaks.toSorted((a, b) => a - b);
  const marked = [inOrder.map((i) => periods[i]), inOrder.map((i) => power[i])];
  return chartCard({
    title: "Periodogram",
    about: peaks.length
      ? `The strongest periods, in ${unit}: ${named.join(" · ")}`
      : "No period stands out.",
    size: "medium",
    nameX: (period) => `Every ${number(period)} ${unit}`,
    x: { log: true, title: `Period, in ${unit}` },
    y: { zero: true },
    layers: [
      { ...dots("Peak", ...marked, { tone: "accent", size: 10, ring: true }), text: null },
      line("Power", periods, power, { width: 1.25, area: true }),
    ],
  });
}

/** The indices of the highest peaks, highest first, without the ripples beside each. */
function strongest(periods, power) {
  const summits = [...power.keys()]
    .filter((i) => power[i] > power[i - 1] && power[i] >= power[i + 1])
    .sort((a, b) => power[b] - power[a]);
  const isNear = (a, b) => Math.abs(Math.log(periods[a] / periods[b])) < Math.log(NEAREST_PEAK);
  const kept = [];
  for (const i of summits) {
    if (kept.length === PEAKS || power[i] < LEAST_SHARE_OF_STRONGEST * power[summits[0]]) break;
    if (!kept.some((peak) => isNear(peak, i))) kept.push(i);
  }
  return kept;
}

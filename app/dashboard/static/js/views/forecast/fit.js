// The layers that show the observations, and what the model makes of them.

import { bands, dots, line } from "../../charts/layers.js";
import { position } from "../../timeline.js";

/** Of a longer history, the model is asked only about its end: the rest would take seconds. */
export const RECENT_OBSERVATIONS = 5_000;

const CURVE_POINTS = 400;

export function observedLayer(history, timeline) {
  const x = timeline.x.slice(0, history.ds.length);
  if (!timeline.dated) return dots("Observed", x, history.y);
  return line("Observed", x, history.y, { tone: "ink", width: 1.25, step: timeline.step });
}

/** The mean and the bands of a result. */
export function predictedLayers(name, result) {
  const x = result.ds.map(position);
  return [...bands(x, result), line(name, x, result.mean)];
}

/** Evenly spaced numbers, for a smooth curve over a numeric axis. */
export function evenly(first, last) {
  const step = (last - first) / (CURVE_POINTS - 1);
  return Array.from({ length: CURVE_POINTS }, (_, i) => first + i * step);
}

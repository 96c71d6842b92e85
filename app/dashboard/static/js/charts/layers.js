// What a chart is made of. A layer has some of:
// - `series`: each with `x` (ascending), `y`, and its `style` for uPlot;
// - `name` and `swatch`, for the legend, and `text`, which words the series' values at the cursor;
// - `fill`, between its two series; `drawBelow` or `drawAbove`, which paint on the canvas.

import { interval, levelsOf, number } from "../format.js";
import { colour } from "./theme.js";

const NO_PATH = () => null;
const NO_POINTS = { show: false };
const STEPS_IN_A_GAP = 4.5; // a weekend is none

/** With `step`, the line breaks where several steps in a row are missing. */
export function line(name, x, y, { tone = "accent", width = 2, step, area, text = number } = {}) {
  const points = step ? withGaps(x, y, STEPS_IN_A_GAP * step) : { x, y };
  const stroke = colour(tone);
  const style = {
    stroke,
    width,
    fill: area ? colour(tone, 0.14) : undefined,
    points: { show: false, filter: lonePoints(points), size: 5, width: 0, fill: stroke },
  };
  return { name, text, swatch: `line.${tone}`, series: [{ ...points, style, marked: true }] };
}

export function dots(name, x, y, { tone = "ink", size = 5, ring, text = number } = {}) {
  const paint = ring
    ? { width: 2, stroke: colour(tone), fill: colour(tone, 0.15) }
    : { width: 0, fill: colour(tone, 0.8) };
  const style = { paths: NO_PATH, points: { show: true, size, ...paint } };
  const swatch = `${ring ? "ring" : "dot"}.${tone}`;
  return { name, text, swatch, series: [{ x, y, style, marked: !ring }] };
}

/** A layer for each level of `lo` and `hi`, widest first. Where they overlap they darken. */
export function bands(x, { lo, hi }) {
  const levels = levelsOf(lo).reverse();
  const fill = colour("accent", Math.min(0.18, 0.5 / levels.length));
  const edge = (y) => ({ x, y, style: { width: 0, points: NO_POINTS } });
  return levels.map((level, depth) => ({
    name: `${level}% interval`,
    text: (high, low) => interval(low, high),
    swatch: `${depth ? "inner" : "outer"}.accent`,
    series: [edge(hi[level]), edge(lo[level])],
    fill,
    drawBelow: x.length === 1 ? whisker(x[0], lo[level][0], hi[level][0], fill) : undefined,
  }));
}

/** Values that appear only at the cursor. */
export function hidden(name, x, y) {
  const style = { paths: NO_PATH, points: NO_POINTS, auto: false };
  return { name, text: number, series: [{ x, y, style }] };
}

function withGaps(x, y, longest) {
  const points = { x: [], y: [] };
  x.forEach((at, i) => {
    if (at - x[i - 1] > longest) {
      points.x.push((at + x[i - 1]) / 2);
      points.y.push(null);
    }
    points.x.push(at);
    points.y.push(y[i]);
  });
  return points;
}

// A point between two gaps makes no line, so it gets a dot.
function lonePoints({ x, y }) {
  const lone = x.filter((_, i) => y[i] != null && y[i - 1] == null && y[i + 1] == null);
  return (plot) => {
    const shown = lone.filter((at) => at >= plot.scales.x.min && at <= plot.scales.x.max);
    return shown.length ? shown.map((at) => plot.valToIdx(at)) : null;
  };
}

// A band of one step has no width.
function whisker(x, low, high, fill) {
  return (plot) => {
    if (x < plot.scales.x.min || x > plot.scales.x.max) return;
    const [top, bottom] = [high, low].map((y) => plot.valToPos(y, "y", true));
    const half = 5 * uPlot.pxRatio;
    plot.ctx.save();
    plot.ctx.fillStyle = fill();
    plot.ctx.fillRect(plot.valToPos(x, "x", true) - half, top, 2 * half, bottom - top);
    plot.ctx.restore();
  };
}

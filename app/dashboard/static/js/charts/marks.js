// Layers that mark places on the x axis, and have no y.

import { colour } from "./theme.js";

/** Dashed vertical lines. */
export function rules(name, x) {
  const drawBelow = atEach(x, (ctx, at, { top, bottom }, pixel) => {
    ctx.strokeStyle = colour("muted", 0.7)();
    ctx.lineWidth = pixel;
    ctx.setLineDash([4 * pixel, 4 * pixel]);
    ctx.beginPath();
    ctx.moveTo(at + pixel / 2, top);
    ctx.lineTo(at + pixel / 2, bottom);
    ctx.stroke();
  });
  return { name, swatch: "rule.muted", drawBelow };
}

/** A tick for each event along the bottom. Ticks that share a pixel are darker. */
export function rug(name, x) {
  const ink = colour("ink");
  const drawAbove = atEach(x, (ctx, at, { bottom }, pixel, count) => {
    ctx.fillStyle = ink();
    ctx.globalAlpha = 1 - 0.5 ** count;
    ctx.fillRect(at, bottom - 17 * pixel, Math.round(1.4 * pixel), 13 * pixel);
  });
  return { name, swatch: "tick.ink", drawAbove };
}

/** Triangles along the bottom. */
export function pointers(name, x) {
  const drawAbove = atEach(x, (ctx, at, { bottom }, pixel) => {
    ctx.fillStyle = colour("alert")();
    ctx.beginPath();
    ctx.moveTo(at, bottom - 8 * pixel);
    ctx.lineTo(at + 4.5 * pixel, bottom);
    ctx.lineTo(at - 4.5 * pixel, bottom);
    ctx.fill();
  });
  return x.length > 0 && { name, swatch: "pointer.alert", drawAbove };
}

/** A hook that paints once in each column of pixels that holds any of `x`. */
function atEach(x, paint) {
  return ({ ctx, bbox, scales }) => {
    const { min, max } = scales.x;
    const counts = new Uint32Array(Math.ceil(bbox.width) + 1);
    for (const at of x) {
      if (at >= min && at <= max) counts[Math.round(((at - min) / (max - min)) * bbox.width)]++;
    }
    const edges = { top: bbox.top, bottom: bbox.top + bbox.height };
    ctx.save();
    counts.forEach((count, i) => count && paint(ctx, bbox.left + i, edges, uPlot.pxRatio, count));
    ctx.restore();
  };
}

// A chart's legend, and its values at the cursor.

import { el, fill } from "../dom.js";

const MARGIN = 14; // pixels between the cursor and the values
const SAMPLES = 50;

export function legend(layers) {
  const named = layers.flat().filter((layer) => layer && layer.name && layer.swatch);
  return el(
    "ul.legend",
    named.reverse().map((layer) => el("li", swatch(layer), layer.name)),
  );
}

/** uPlot's `setCursor` hook. `valueOf(series, index)` gives a series' value at the cursor. */
export function readout(element, { layers, timeline, nameX }, valueOf) {
  const box = el("div.readout", { "aria-live": "polite" });
  const worded = layers.filter((layer) => layer.text).reverse();
  const title = nameX ?? ((x) => timeline.name(x, { weekday: true }));
  fill(element, box);

  const row = (layer, index) => {
    const values = layer.series.map((series) => valueOf(series, index));
    if (values.some((value) => value == null)) return [];
    return el("div", swatch(layer), el("span", layer.name), el("b", layer.text(...values)));
  };

  return (plot) => {
    const { idx, left } = plot.cursor;
    const rows = idx == null ? [] : worded.flatMap((layer) => row(layer, idx));
    fill(box, rows.length > 0 && [el("strong", title(plot.data[0][idx])), rows]);
    const cursor = plot.over.offsetLeft + left;
    const fitsRight = cursor + MARGIN + box.offsetWidth <= element.clientWidth;
    const place = fitsRight ? cursor + MARGIN : cursor - MARGIN - box.offsetWidth;
    box.style.left = `${Math.max(0, place)}px`;
    const lowest = plot.over.offsetTop + plot.over.clientHeight - box.offsetHeight - MARGIN / 2;
    box.style.top = `${isTopHeavy(plot) ? Math.max(0, lowest) : MARGIN / 2}px`;
  };
}

/** Whether most of what is in view lies in the upper half, so that there is more room below. */
function isTopHeavy({ data, series, scales }) {
  const [first, last] = series[0].idxs;
  const stride = Math.ceil((last - first + 1) / SAMPLES);
  const middle = (scales.y.min + scales.y.max) / 2;
  let balance = 0;
  for (let i = first; i <= last; i += stride) {
    for (const y of data.slice(1)) if (y[i] != null) balance += Math.sign(y[i] - middle);
  }
  return balance > 0;
}

function swatch(layer) {
  return el(`i.swatch.${layer.swatch ?? "blank"}`);
}

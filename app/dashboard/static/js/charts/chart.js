// A chart: layers over one x axis, drawn by uPlot while the element is in view and on the page.

import { el } from "../dom.js";
import { align } from "./align.js";
import { labelOverhang, localDate, xAxis, yAxis, yRange } from "./axes.js";
import { gestures } from "./gestures.js";
import { readout } from "./readout.js";
import { colour, darkScheme } from "./theme.js";

/**
 * - `label`: what the chart shows, for a screen reader.
 * - `layers`: see layers.js. The last is on top.
 * - `timeline`: names the positions. Without one, x is a plain number, named by `nameX`.
 * - `zoom`: a Zoom, which charts may share. Without one the chart is fixed.
 * - `size`: `large`, `medium` or `small`.
 * - `x`, `y`: options of the axes; see axes.js.
 */
export function chart(options) {
  const { label, size = "medium" } = options;
  const attributes = { tabindex: 0, role: "application", "aria-roledescription": "chart" };
  const element = el(`tide-chart.${size}`, { ...attributes, "aria-label": label });
  element.options = { x: {}, y: {}, ...options, layers: options.layers.flat().filter(Boolean) };
  return element;
}

class Chart extends HTMLElement {
  #plot = null;
  #connection;

  connectedCallback() {
    this.#connection = new AbortController();
    const sized = new ResizeObserver(() => this.#plot?.setSize(this.#size));
    // A page of 150 clusters draws only those that are near the screen.
    const seen = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && !this.#plot && this.#draw(),
      { rootMargin: "1200px" },
    );
    for (const observer of [sized, seen]) {
      observer.observe(this);
      this.#connection.signal.addEventListener("abort", () => observer.disconnect());
    }
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#plot?.destroy();
    this.#plot = null;
  }

  get #size() {
    return { width: this.clientWidth, height: this.clientHeight };
  }

  #draw() {
    const { layers, timeline, zoom, x, y } = this.options;
    const { signal } = this.#connection;
    const series = layers.flatMap((layer) => layer.series ?? []);
    const data = align(series);
    const column = (each) => series.indexOf(each) + 1;
    const bands = layers.filter((layer) => layer.fill);
    const tips = readout(this, this.options, (each, index) => data[column(each)][index]);
    const margin = labelOverhang(timeline);
    const plot = new uPlot(
      {
        ...this.#size,
        tzDate: (at) => localDate(timeline, at),
        padding: [10, margin, 0, y.hidden ? margin : 0],
        pxAlign: 0, // lines that snap to pixels look jagged
        legend: { show: false },
        scales: {
          x: {
            time: timeline?.dated ?? false,
            distr: x.log ? 3 : 1,
            range: (_, min, max) => zoom?.range ?? x.range ?? [min, max],
          },
          y: { range: (_, min, max) => yRange(min, max, y) },
        },
        axes: [xAxis(timeline, x), yAxis(y)],
        series: [{}, ...series.map((each) => each.style)],
        bands: bands.map((band) => ({ series: band.series.map(column), fill: band.fill })),
        cursor: {
          y: false,
          dataIdx: (_plot, _series, index) => index, // and not each series' nearest point
          drag: { x: Boolean(zoom), y: false, setScale: false, dist: 6 },
          bind: { dblclick: () => null },
          points: { size: (_, i) => (series[i - 1].marked ? 7 : 0), width: 0, fill: colour("ink") },
        },
        hooks: {
          drawAxes: layers.flatMap((layer) => layer.drawBelow ?? []),
          draw: layers.flatMap((layer) => layer.drawAbove ?? []),
          setCursor: [tips],
        },
      },
      data,
      this,
    );
    this.#plot = plot;
    gestures(this, plot, zoom, signal);
    zoom?.addEventListener("change", () => plot.setScale("x", zoom.scale), { signal });
    darkScheme.addEventListener("change", () => plot.redraw(), { signal });
  }
}

customElements.define("tide-chart", Chart);

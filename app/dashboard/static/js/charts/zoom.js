// The part of the x axis that one or more charts show. It is kept in the page's link.

import { el } from "../dom.js";
import { currentRoute, rememberOnceSettled } from "../route.js";

const FEWEST_STEPS = 4;

export class Zoom extends EventTarget {
  #whole;
  #narrowest;

  /** It starts as the link says, or else with the `recent` last units, or else with everything. */
  constructor({ x, step }, recent = Infinity) {
    super();
    this.#whole = [x[0] - step / 2, x.at(-1) + step / 2];
    this.#narrowest = FEWEST_STEPS * step;
    const linked = currentRoute().query.zoom?.split("_").map(Number);
    const [first, last] = this.#whole;
    const initial = linked?.[0] < linked?.[1] ? linked : [last - recent, last];
    this.range = this.#within(Math.max(first, initial[0]), Math.min(last, initial[1]));
  }

  get scale() {
    return { min: this.range[0], max: this.range[1] };
  }

  show(min, max) {
    this.range = this.#within(min, max);
    this.dispatchEvent(new Event("change"));
    rememberOnceSettled({ zoom: this.range.map((x) => Number(x.toPrecision(13))).join("_") });
  }

  showAll() {
    this.show(...this.#whole);
  }

  /** Magnify about `x`. By default the latest end stays in view if it is, and else the middle. */
  magnify(factor, x) {
    const [min, max] = this.range;
    x ??= max >= this.#whole[1] ? max : (min + max) / 2;
    this.show(x - (x - min) / factor, x + (max - x) / factor);
  }

  /** Move by a share of what is shown. */
  pan(share) {
    const [min, max] = this.range;
    this.show(min + share * (max - min), max + share * (max - min));
  }

  buttons() {
    const button = (label, text, onclick) =>
      el("button", { "aria-label": label, title: label, onclick }, text);
    return el(
      "div.joined",
      { role: "group", "aria-label": "Zoom" },
      button("Earlier", "←", () => this.pan(-0.5)),
      button("Later", "→", () => this.pan(0.5)),
      button("Zoom out", "−", () => this.magnify(0.5)),
      button("Zoom in", "+", () => this.magnify(2)),
      button("Show all", "All", () => this.showAll()),
    );
  }

  #within(min, max) {
    const [first, last] = this.#whole;
    const width = Math.min(Math.max(max - min, this.#narrowest), last - first);
    const start = Math.min(Math.max(min, first), last - width);
    return [start, start + width];
  }
}

// A card that holds one zoomable chart, with its legend.

import { card } from "../ui/cards.js";
import { chart } from "./chart.js";
import { legend } from "./readout.js";

/** `options` are a chart's, with its card's `title` and `about`. */
export function chartCard({ title, about, ...options }, ...below) {
  return card(
    { title, about, controls: options.zoom?.buttons() },
    chart({ label: title, size: "large", ...options }),
    legend(options.layers),
    below,
  );
}

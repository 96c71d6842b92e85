// The observations that surprised the model.

import { el } from "../../dom.js";
import { number } from "../../format.js";
import { card, empty } from "../../ui/cards.js";
import { table } from "../../ui/table.js";

const LISTED = 200;

/** `reveal` shows a time on the chart. */
export function anomaliesCard(anomalies, timeline, reveal) {
  const when = ({ ds }) => {
    const attributes = { title: "Show on the chart", onclick: () => reveal(ds) };
    return el("button.link", attributes, timeline.name(ds, { weekday: true }));
  };
  const columns = [
    [timeline.dated ? "When" : "x", when],
    ["Observed", ({ y }) => number(y)],
    ["Expected", ({ expected }) => number(expected)],
    ["In the fit", ({ outlier }) => (outlier ? "Set aside" : "Kept")],
  ];
  const part =
    anomalies.length > LISTED ? `: the last ${LISTED} of ${number(anomalies.length)}` : "";
  return card(
    { title: "Anomalies", about: `Observations far from what was expected${part}` },
    anomalies.length
      ? table("Anomalies", columns, anomalies.slice(-LISTED).reverse())
      : empty("Nothing in the history surprised the model."),
  );
}

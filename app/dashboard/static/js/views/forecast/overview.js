// The forecast itself: history, bands and anomalies, with totals.

import { dots } from "../../charts/layers.js";
import { rules } from "../../charts/marks.js";
import { chartCard } from "../../charts/panel.js";
import { Zoom } from "../../charts/zoom.js";
import { el } from "../../dom.js";
import { interval, levelsOf, next, number } from "../../format.js";
import { Timeline, position } from "../../timeline.js";
import { disclosure } from "../../ui/cards.js";
import { table } from "../../ui/table.js";
import { anomaliesCard } from "./anomalies.js";
import { evenly, observedLayer, predictedLayers } from "./fit.js";
import { totalsCard } from "./totals.js";

const HORIZONS_IN_VIEW = 4;
const FEWEST_STEPS_IN_VIEW = 60;

export async function overviewTab(series, query) {
  const { result, unit } = series;
  const { ds } = result;
  const [history, { anomalies }] = await Promise.all(
    ["history", "anomalies"].map((q) => series.ask(q)),
  );
  const timeline = new Timeline([...history.ds, ...ds]);
  const { dated, x } = timeline;
  // Along plain numbers the fit between the observations matters as much as what follows them.
  const predicted = dated ? result : await series.predict(evenly(x[0], x.at(-1)));
  const stepsInView = Math.max(HORIZONS_IN_VIEW * ds.length, FEWEST_STEPS_IN_VIEW);
  const zoom = new Zoom(timeline, dated ? x.at(-1) - (x.at(-stepsInView) ?? -Infinity) : Infinity);
  const odd = [anomalies.map((each) => position(each.ds)), anomalies.map((each) => each.y)];
  const forecast = chartCard(
    {
      title: result.unique_id,
      about: dated
        ? `The ${next(ds.length, unit)}: ${timeline.span(ds[0], ds.at(-1))}`
        : `Fitted by ${result.model}, and forecast to ${timeline.name(ds.at(-1))}`,
      timeline,
      zoom,
      layers: [
        rules(null, [position(history.ds.at(-1))]),
        anomalies.length > 0 && dots("Anomaly", ...odd, { tone: "alert", size: 11, ring: true }),
        predictedLayers(dated ? "Forecast" : "Mean", predicted),
        observedLayer(history, timeline),
      ],
    },
    disclosure("The forecast as a table", () => forecastTable(result, timeline)),
  );
  const reveal = (at) => {
    const reach = (FEWEST_STEPS_IN_VIEW / 2) * timeline.step;
    zoom.show(position(at) - reach, position(at) + reach);
    forecast.scrollIntoView({ block: "nearest" });
  };
  const totals = dated && totalsCard(series, timeline, query);
  return [forecast, el("div.columns", totals, anomaliesCard(anomalies, timeline, reveal))];
}

function forecastTable({ ds, mean, median, lo, hi }, timeline) {
  const bounds = (level) => [`${level}% interval`, (_, i) => interval(lo[level][i], hi[level][i])];
  const columns = [
    [timeline.dated ? "When" : "x", (at) => timeline.name(at, { weekday: true })],
    ["Mean", (_, i) => number(mean[i])],
    ["Median", (_, i) => number(median[i])],
    ...levelsOf(lo).map(bounds),
  ];
  return table("Forecast", columns, ds);
}

// The parts that add up to a series, and the periods in it.

import { chart } from "../../charts/chart.js";
import { bands, line } from "../../charts/layers.js";
import { rules } from "../../charts/marks.js";
import { Zoom } from "../../charts/zoom.js";
import { el } from "../../dom.js";
import { number, words } from "../../format.js";
import { linkWith } from "../../route.js";
import { Timeline } from "../../timeline.js";
import { card, later } from "../../ui/cards.js";
import { RECENT_OBSERVATIONS } from "./fit.js";
import { periodogramCard } from "./periodogram.js";

const SUMS = {
  none: "They add up to the series.",
  sqrt: "They add up to the square root of the series.",
  log: "They add up to the logarithm of the series, so 0.1 is about 10% more.",
};
const AXIS_WIDTH = 52;
const PIXELS_PER_STEP = 1.6; // with fewer, a season is a blur
const WIDEST_PAGE = 1_200;

export async function componentsTab(series, query) {
  const last = query.history === "all" ? null : RECENT_OBSERVATIONS;
  const spectrum = later(periodogramCard(series));
  const { ds, scale, components } = await series.ask("components", { last });
  const horizon = series.result.ds.length;
  const whole = el("a", { href: linkWith({ history: "all" }) }, "Load the whole history");
  const rest =
    ds.length - horizon === last &&
    el("p.muted", `These are the last ${number(last)} observations. `, whole);
  const timeline = new Timeline(ds);
  const steps = Math.min(innerWidth, WIDEST_PAGE) / PIXELS_PER_STEP;
  const zoom = new Zoom(timeline, steps * timeline.step);
  const now = rules(null, [timeline.x.at(-horizon - 1)]);
  const panel = (part) => {
    const label = words(part.name.replace(":", ": "));
    const layers = [
      now,
      bands(timeline.x, part),
      line(label, timeline.x, part.mean, { width: 1.25 }),
    ];
    const drawn = chart({ label, layers, timeline, zoom, size: "small", y: { width: AXIS_WIDTH } });
    return el("figure", el("figcaption", label), drawn);
  };
  const about = `Each part with its 95% interval, forecast after the dashes. ${SUMS[scale]}`;
  const parts = card(
    { title: "Components", about, controls: zoom.buttons() },
    components.map(panel),
    rest,
  );
  return [parts, spectrum];
}

// A user's rate and band above their events, and the rate of their sittings.

import { get } from "../../api.js";
import { bands, hidden, line } from "../../charts/layers.js";
import { pointers, rug } from "../../charts/marks.js";
import { chartCard } from "../../charts/panel.js";
import { Zoom } from "../../charts/zoom.js";
import { el } from "../../dom.js";
import { number } from "../../format.js";
import { stepName } from "../../timeline.js";
import { disclosure, facts } from "../../ui/cards.js";
import { Grid } from "./grid.js";

const RUG_ROOM = 0.08;

export async function curveCards({ job, path, result, signal }) {
  const { user, sittings } = result;
  const { timestamps } = await get(`${path}/history`, { user }, signal);
  const grid = new Grid(job);
  const events = timestamps.map((stamp) => grid.place(stamp));
  const zoom = new Zoom({ x: grid.middles, step: grid.timeline.step });
  const unit = stepName(job.options.freq);
  const caveat = grid.isCutShort
    ? `. The last ${unit} is unfinished, and its rate is scaled up`
    : "";
  return [
    rateCard(
      result,
      grid,
      [hidden("Events", grid.middles, grid.count(events)), rug("Event", events)],
      {
        title: /^\d+$/.test(user) ? `User ${user}` : user,
        about: `Expected events per ${unit}, above the events themselves${caveat}`,
        zoom,
      },
    ),
    sittings &&
      rateCard(sittings, grid, [], {
        title: "Sittings",
        about: `How often they turn up, per ${unit}`,
        size: "medium",
        zoom,
      }),
  ];
}

function rateCard(fit, grid, marks, options) {
  const curves = grid.perWholeStep(fit);
  const inducing = fit.inducing_points?.map((stamp) => grid.place(stamp)) ?? [];
  const layers = [
    pointers("Inducing point", inducing),
    ...marks,
    bands(grid.middles, curves),
    line("Rate", grid.middles, curves.rate),
  ];
  const axes = {
    timeline: grid.timeline,
    nameX: (x) => grid.name(x),
    y: { zero: true, footroom: RUG_ROOM },
  };
  const details = disclosure("What was learned", () => learned(fit));
  return chartCard({ ...options, ...axes, layers }, details);
}

function learned({ hyperparameters, diagnostics }) {
  const worded = (value) => (typeof value === "boolean" ? String(value) : number(value));
  const entries = Object.entries({ ...hyperparameters, ...diagnostics });
  return facts(entries.map(([name, value]) => [el("code", name), worded(value)]));
}

// An intensities job: one user's events under their rate.

import { get, post } from "../../api.js";
import { bands, hidden, line } from "../../charts/layers.js";
import { pointers, rug } from "../../charts/marks.js";
import { chartCard } from "../../charts/panel.js";
import { Zoom } from "../../charts/zoom.js";
import { el } from "../../dom.js";
import { chance, count, interval, levelsOf, number } from "../../format.js";
import { go, linkToJob } from "../../route.js";
import { Timeline, stepName } from "../../timeline.js";
import { attempting } from "../../ui/buttons.js";
import { disclosure, facts, figures } from "../../ui/cards.js";
import { notes } from "../../ui/notices.js";
import { failure, subjectBar } from "../jobs/subject.js";
import { countPerStep, placeEvents } from "./events.js";

const RUG_ROOM = 0.08;

export default async function ratesView(shown) {
  const { job, result } = shown;
  const bar = subjectBar(shown, job.progress.total > 1 && clusterButton(job));
  return [bar, failure(shown) ?? [headline(shown), await charts(shown)], notes(result.notes)];
}

function clusterButton({ id, name }) {
  const request = { intensities: id, name: name && `${name}, clustered`.slice(0, 500) };
  const start = async () => go(linkToJob(await post("v1/clusterings", request)));
  return el("button.last", { onclick: attempting(start) }, "Cluster these users");
}

function headline({ job, result: { events, sittings, outlook } }) {
  const unit = stepName(job.options.freq);
  const ahead = outlook && `next ${count(job.options.h, unit)}`;
  const level = outlook && levelsOf(outlook.lo).at(-1);
  return figures(
    ["Events", number(events), `in ${count(job.ds.length, unit)}`],
    ["Average rate", number(events / job.ds.length), `events per ${unit}`],
    sittings && [
      "Sittings",
      number(sittings.count),
      sittings.count > 0 && `of ${count(sittings.mean_events, "event")} on average`,
    ],
    outlook && [
      `Expected, ${ahead}`,
      number(outlook.expected),
      level && `${level}% interval: ${interval(outlook.lo[level], outlook.hi[level])}`,
    ],
    outlook && ["Chance of none", chance(outlook.chance_of_none), `in the ${ahead}`],
  );
}

async function charts({ job, path, result, signal }) {
  const { user, sittings } = result;
  const { timestamps } = await get(`${path}/history`, { user }, signal);
  const place = (stamps) => placeEvents(stamps, job.ds, job.options.timezone);
  const timeline = new Timeline(job.ds);
  const { x, step } = timeline;
  const events = place(timestamps);
  const unit = stepName(job.options.freq);
  const shared = { timeline, zoom: new Zoom({ x: [x[0] + step / 2, x.at(-1) + step / 2], step }) };
  // A rate is drawn in the middle of its step, above that step's events.
  const middles = x.map((start) => start + step / 2);
  const nameX = (middle) => timeline.name(middle - step / 2, { weekday: true });

  const rateCard = (fit, heading, ...marks) => {
    const layers = [
      pointers("Inducing point", place(fit.inducing_points ?? [])),
      ...marks,
      bands(middles, fit),
      line("Rate", middles, fit.rate),
    ];
    const options = { ...shared, ...heading, nameX, layers, y: { zero: true, footroom: RUG_ROOM } };
    return chartCard(
      options,
      disclosure("What was learned", () => learned(fit)),
    );
  };
  return [
    rateCard(
      result,
      {
        title: /^\d+$/.test(user) ? `User ${user}` : user,
        about: `Expected events per ${unit}, above the events themselves`,
      },
      hidden("Events", middles, countPerStep(events, x, x.at(-1) + step)),
      rug("Event", events),
    ),
    sittings &&
      rateCard(sittings, {
        title: "Sittings",
        about: `How often they turn up, per ${unit}`,
        size: "medium",
      }),
  ];
}

function learned({ hyperparameters, diagnostics }) {
  const worded = (value) => (typeof value === "boolean" ? String(value) : number(value));
  const entries = Object.entries({ ...hyperparameters, ...diagnostics });
  return facts(entries.map(([name, value]) => [el("code", name), worded(value)]));
}

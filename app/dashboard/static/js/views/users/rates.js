// An intensities job: one user at a time.

import { post } from "../../api.js";
import { el } from "../../dom.js";
import { chance, count, interval, levelsOf, next, number } from "../../format.js";
import { go, linkToJob } from "../../route.js";
import { stepName } from "../../timeline.js";
import { attempting } from "../../ui/buttons.js";
import { figures } from "../../ui/cards.js";
import { allNotes } from "../jobs/provenance.js";
import { failure, subjectBar } from "../jobs/subject.js";
import { curveCards } from "./curves.js";

export default async function ratesView(shown) {
  const { job, result } = shown;
  const bar = subjectBar(shown, job.progress.total > 1 && clusterButton(job));
  return [bar, failure(shown) ?? [headline(shown), await curveCards(shown)], allNotes(job, result)];
}

function clusterButton({ id, name }) {
  const request = { intensities: id, name: name && `${name}, clustered`.slice(0, 500) };
  const start = async () => go(linkToJob(await post("v1/clusterings", request)));
  return el("button.last", { onclick: attempting(start) }, "Cluster these users");
}

function headline({ job, result: { events, sittings, outlook } }) {
  const unit = stepName(job.options.freq);
  const ahead = outlook && next(job.options.h, unit);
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

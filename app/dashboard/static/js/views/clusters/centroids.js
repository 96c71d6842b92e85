// Each cluster's shape, side by side.

import { chart } from "../../charts/chart.js";
import { line } from "../../charts/layers.js";
import { el } from "../../dom.js";
import { count, percent } from "../../format.js";
import { subjectOf } from "../jobs/subject.js";
import { linkToCluster, memberLink, shareText, timing } from "./cluster.js";

const TYPICAL_SHOWN = 3;

export function centroids(job, timeline) {
  const { field, noun } = subjectOf(job);
  const tile = (each) => {
    const { cluster, size, share, centroid, typical } = each;
    const title = `Cluster ${cluster}`;
    const shape = line("Share", timeline.x, centroid, { area: true, width: 1.75, text: shareText });
    const members = typical.slice(0, TYPICAL_SHOWN).map((key) => memberLink(field, key));
    return el(
      "li.card",
      el(
        "header",
        el("h2", el("a", { href: linkToCluster({ cluster }) }, title)),
        el("span.muted", `${count(size, noun)} · ${percent(share, share < 0.095 ? 1 : 0)}`),
      ),
      chart({
        label: title,
        layers: [shape],
        timeline,
        size: "small",
        y: { hidden: true, zero: true },
      }),
      el("p", timing(each, job, timeline)),
      members.length > 0 && el("p.members", el("span.muted", "Typical"), members),
    );
  };
  return el("ul.multiples", { "aria-label": "Clusters" }, job.clusters.map(tile));
}

// A clustering: all its clusters, or the one that the link names or whose member it names.

import { el } from "../../dom.js";
import { fixed, number } from "../../format.js";
import { Timeline } from "../../timeline.js";
import { empty, figures } from "../../ui/cards.js";
import { notes } from "../../ui/notices.js";
import { allNotes } from "../jobs/provenance.js";
import { failure, subjectBar, subjectOf } from "../jobs/subject.js";
import { centroids } from "./centroids.js";
import { clusterPage, linkToCluster } from "./cluster.js";
import { silhouetteCard } from "./silhouette.js";

export default async function clustersView(shown) {
  const { job, query } = shown;
  const member = query[subjectOf(job).field] ? shown.result : null;
  const asked = member ? member.cluster : query.cluster;
  const cluster = job.clusters.find((each) => String(each.cluster) === String(asked));
  const timeline = new Timeline(job.ds);
  const back = cluster && el("a.button.last", { href: linkToCluster() }, "All clusters");
  return [
    subjectBar({ ...shown, result: member }, back),
    member && [failure(shown), notes(member.notes)],
    cluster ? await clusterPage(shown, cluster, member, timeline) : overview(job, timeline),
    allNotes(job),
  ];
}

function overview(job, timeline) {
  if (!job.clusters.length) return empty("Nothing could be placed in a cluster.");
  const { clusters, silhouettes = {}, progress } = job;
  const placed = clusters.reduce((sum, { size }) => sum + size, 0);
  const tried = Object.keys(silhouettes).length;
  const leftOut = progress.total - placed;
  const why =
    subjectOf(job).field === "user" && `such as those with under ${job.options.min_events} events`;
  return [
    figures(
      ["Clusters", number(clusters.length), tried > 1 && `chosen from ${tried} numbers tried`],
      ["Placed", number(placed), timeline.dated && timeline.span(job.ds[0], job.ds.at(-1))],
      ["Left out", number(leftOut), leftOut > 0 && why],
      job.k in silhouettes && [
        "Silhouette",
        fixed(silhouettes[job.k], 2),
        "from −1, mixed up, to 1, distinct",
      ],
    ),
    centroids(job, timeline),
    tried > 1 && silhouetteCard(job),
  ];
}

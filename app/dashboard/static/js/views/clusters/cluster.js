// One cluster: its shape beside a member's, and who is in it.

import { get } from "../../api.js";
import { line } from "../../charts/layers.js";
import { chartCard } from "../../charts/panel.js";
import { Zoom } from "../../charts/zoom.js";
import { el, fill } from "../../dom.js";
import { count, fixed, number } from "../../format.js";
import { linkWith } from "../../route.js";
import { stepName } from "../../timeline.js";
import { attempting, downloadButton } from "../../ui/buttons.js";
import { card, later } from "../../ui/cards.js";
import { table } from "../../ui/table.js";
import { subjectOf } from "../jobs/subject.js";

const PAGE = 50;

export function linkToCluster(selection) {
  return linkWith({ cluster: null, user: null, unique_id: null, ...selection });
}

export function memberLink(field, key, attributes = {}) {
  return el("a", { href: linkToCluster({ [field]: key }), ...attributes }, key);
}

export function shareText(share) {
  return `${number(100 * share)}%`;
}

/** When a cluster is active, in a few words. */
export function timing({ peak, spells, active_steps: steps }, job, timeline) {
  const isSteady = spells[0]?.first === job.ds[0] && spells[0].last === job.ds.at(-1);
  if (isSteady) return "Active throughout";
  const when = timeline.dated ? timeline.name(peak) : `at ${timeline.name(peak)}`;
  const unit = timeline.dated ? stepName(job.options.freq) : "step";
  return [`Peaks ${when}`, steps != null && el("span.muted", ` · active ${count(steps, unit)}`)];
}

export async function clusterPage(shown, cluster, member, timeline) {
  const { job, path, signal } = shown;
  const { field } = subjectOf(job);
  const key = member?.[field] ?? cluster.typical[0];
  const curve = key && (await get(`${path}/curve`, { [field]: key }, signal)).curve;
  const choice = (each, i) =>
    memberLink(field, each, { id: `typical-${i}`, "aria-current": each === key && "true" });
  const shape = chartCard(
    {
      title: `Cluster ${cluster.cluster}`,
      about: cluster.description,
      timeline,
      zoom: new Zoom(timeline),
      y: { zero: true, percent: true },
      layers: [
        curve && line(key, timeline.x, curve, { tone: "ink", width: 1.25, text: shareText }),
        line("Centroid", timeline.x, cluster.centroid, { area: true, text: shareText }),
      ],
    },
    el("p.members", el("span.muted", "Typical members"), cluster.typical.map(choice)),
  );
  return [shape, membersCard(shown, cluster)];
}

function membersCard({ job, path, signal }, { cluster, size }) {
  const { field } = subjectOf(job);
  const columns = [
    ["Member", (member) => memberLink(field, member[field])],
    field === "user" && ["Events", ({ events }) => number(events)],
    ["Distance", ({ distance }) => fixed(distance, 3)],
  ];
  const [members, place] = [[], el("div")];
  let offset = 0;
  async function extend() {
    const { results, next } = await get(path, { cluster, offset, limit: PAGE }, signal);
    const scrolled = place.firstChild?.scrollTop ?? 0;
    members.push(...results);
    fill(place, table("Members", columns, members)).firstChild.scrollTop = scrolled;
    offset = next && new URL(next, location).searchParams.get("offset");
    more.hidden = !next;
  }
  const more = el("button", { onclick: attempting(extend) }, "Show more");
  const csv = `${path}?cluster=${cluster}&format=csv`;
  return card(
    {
      title: count(size, "member"),
      about: "A distance of 0 is the centroid's own shape, and 1 is nothing in common",
      controls: downloadButton("Download members", csv, `cluster-${cluster}.csv`),
    },
    later(extend().then(() => el("div.stack", place, el("div", more)))),
  );
}

// `#/{kind}/{id}`: one job, as it runs, or with its results.

import { get } from "../../api.js";
import { el, fill } from "../../dom.js";
import { count, moment } from "../../format.js";
import { KINDS, isActive, jobTitle } from "../../kinds.js";
import { poll } from "../../polling.js";
import { go, refresh } from "../../route.js";
import { downloadButton } from "../../ui/buttons.js";
import { empty } from "../../ui/cards.js";
import { problemNotice, toast } from "../../ui/notices.js";
import { retryButtons } from "../start/retry.js";
import { provenance } from "./provenance.js";
import { endButton, progress, timeTaken } from "./status.js";
import { subjectOf } from "./subject.js";

const WAIT_SECONDS = 0.5;

/**
 * Each kind's view is given the `job`, its `path` in the API, the one `result` that the link names
 * or else the first, and the route's `query` and `signal`.
 */
export default async function jobView({ path: [kind, id], query, signal }) {
  const { name, unique_id, user } = query;
  const [job, view] = await Promise.all([
    get(`v1/${kind}/${id}`, { name, unique_id, user, limit: 1 }, signal),
    KINDS[kind].view(),
  ]);
  if (job.status !== "succeeded") return [header(job), unfinished(job, signal)];
  const path = `v1/${kind}/${job.id}`;
  const results = await view.default({ job, path, result: job.results[0], query, signal });
  const download = downloadButton("Download CSV", `${path}?format=csv`, `${jobTitle(job)}.csv`);
  return [header(job, download), results, provenance(job)];
}

function header(job, download) {
  const about = [
    KINDS[job.kind].name,
    job.status === "succeeded" && count(job.progress.total, subjectOf(job).noun),
    moment(job.created_at),
    job.status === "succeeded" && `took\u00a0${timeTaken(job)}`,
  ];
  // Browsers offer the clipboard only on HTTPS and localhost.
  const copy = navigator.clipboard && el("button", { onclick: copyLink }, "Copy link");
  const end = endButton(job, { onCancelled: refresh, onDeleted: () => go("#/jobs") });
  return el(
    "header.page",
    el("div", el("h1", jobTitle(job)), el("p.muted", about.filter(Boolean).join(" · "))),
    el("div.actions", download, copy, end),
  );
}

function copyLink() {
  navigator.clipboard.writeText(location.href).then(
    () => toast("Copied a link to this view."),
    () => toast("The browser did not allow it. Copy the link from the address bar."),
  );
}

function unfinished(job, signal) {
  if (isActive(job)) return running(job, signal);
  return [
    job.error ? problemNotice(job.error, "This job failed") : empty("This job was cancelled."),
    retryButtons(job),
  ];
}

function running(job, signal) {
  const [place, trouble] = [el("div", progress(job)), el("div")];
  const follow = async () => {
    const now = await get(`v1/jobs/${job.id}`, { wait: WAIT_SECONDS }, signal);
    // A large request gets its name only once it has been read.
    if (!isActive(now) || now.name !== job.name) return refresh();
    fill(place, progress(now));
    return 0;
  };
  poll(follow, trouble, signal);
  const hint = "You can leave this page: the job goes on, and its results appear at this link.";
  return [trouble, el("section.card.waiting", place, el("p.muted", hint))];
}

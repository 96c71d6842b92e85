// A job's state, and what can be done to it, as both the list and the job's page show them.

import { post, remove } from "../../api.js";
import { el } from "../../dom.js";
import { duration, number, words } from "../../format.js";
import { isActive, jobTitle } from "../../kinds.js";
import { attempting } from "../../ui/buttons.js";
import { confirmed } from "../../ui/dialog.js";
import { toast } from "../../ui/notices.js";

const STAGES = { read: "Reading the data", score: "Scoring", cluster: "Finding clusters" };

export function badge({ status }) {
  return el(`span.badge.${status}`, words(status));
}

export function progress(job) {
  const { done, total } = job.progress;
  const isCounting = job.status === "running" && done < total && !STAGES[job.stage];
  const bar = el("progress", {
    "aria-label": "Progress",
    ...(isCounting && { value: done, max: total }),
  });
  const doing = job.status === "pending" ? "Waiting for a worker" : STAGES[job.stage];
  const text = doing ?? `${number(done)} of ${number(total)} fitted`;
  return el("div.progress", bar, el("span.muted", text));
}

export function timeTaken({ started_at, finished_at }) {
  if (!started_at || !finished_at) return null;
  return duration((Date.parse(finished_at) - Date.parse(started_at)) / 1000);
}

/** Cancel for a job that is active, and Delete for one that has ended. */
export function endButton(job, { onCancelled, onDeleted }) {
  const cancel = async () => onCancelled(await post(`v1/jobs/${job.id}/cancel`));
  const erase = async () => {
    const consequence = "Its data, fits and results are removed for good.";
    if (!(await confirmed(`Delete “${jobTitle(job)}”?`, consequence, "Delete"))) return;
    await remove(`v1/jobs/${job.id}`);
    toast(`Deleted “${jobTitle(job)}”.`);
    await onDeleted();
  };
  const [label, action] = isActive(job) ? ["Cancel", cancel] : ["Delete", erase];
  const attributes = { id: `end-${job.id}`, "aria-label": `${label} ${jobTitle(job)}` };
  return el("button.end", { ...attributes, onclick: attempting(action) }, label);
}

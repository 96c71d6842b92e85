// A list of jobs that keeps itself up to date.

import { get } from "../../api.js";
import { el, fill, keepingFocus } from "../../dom.js";
import { moment } from "../../format.js";
import { KINDS, isActive, jobTitle } from "../../kinds.js";
import { poll } from "../../polling.js";
import { linkToJob } from "../../route.js";
import { badge, endButton, progress, timeTaken } from "./status.js";

const BUSY_SECONDS = 0.7;
const IDLE_SECONDS = 4;

/** The list for a query of `/v1/jobs`. `onPage` is told of each answer. */
export function jobList(query, signal, onPage) {
  const [list, trouble] = [el("ul.jobs"), el("div")];
  let shown = null;

  async function update() {
    const page = await get("v1/jobs", query, signal);
    // While only progress moves, links and buttons stay in place, so that no click is lost.
    const outline = JSON.stringify(page.jobs.map(({ id, name, status }) => [id, name, status]));
    if (outline !== shown)
      keepingFocus(() =>
        fill(
          list,
          page.jobs.map((job) => row(job, update)),
        ),
      );
    shown = outline;
    page.jobs.forEach((job, i) => fill(list.children[i].querySelector(".state"), state(job)));
    onPage(page);
    return page.jobs.some(isActive) ? BUSY_SECONDS : IDLE_SECONDS;
  }

  poll(update, trouble, signal);
  return el("div.stack", trouble, list);
}

function row(job, update) {
  const about = [KINDS[job.kind].name, moment(job.created_at), timeTaken(job)];
  const link = el("a", { id: `open-${job.id}`, href: linkToJob(job) }, jobTitle(job));
  return el(
    "li",
    el("div.what", link, el("p.muted", about.filter(Boolean).join(" · "))),
    el("div.state"),
    endButton(job, { onCancelled: update, onDeleted: update }),
  );
}

function state(job) {
  return isActive(job) ? progress(job) : badge(job);
}

// Which series or user of a job is shown.

import { get } from "../../api.js";
import { el } from "../../dom.js";
import { number } from "../../format.js";
import { go, linkWith } from "../../route.js";
import { later } from "../../ui/cards.js";
import { problemNotice } from "../../ui/notices.js";
import { picker } from "../../ui/picker.js";

/** The `field` that names each of a job's results, and the `noun` for what it names. */
export function subjectOf(job) {
  const isUser = "user" in job.results[0];
  return isUser ? { field: "user", noun: "user" } : { field: "unique_id", noun: "series" };
}

/** The picker, how many failed, and what else belongs on that line. */
export function subjectBar({ job, path, result, signal }, ...beside) {
  const { field, noun } = subjectOf(job);
  const onPick = (key) => go(linkWith({ [field]: key }));
  const { element, browse } = picker({ path, noun, value: result?.[field] ?? "", onPick });
  const failures = get(`${path}/keys`, { status: "failed", limit: 1 }, signal).then(({ total }) => {
    const text = `${number(total)} of ${number(job.progress.total)} failed`;
    return total > 0 && el("button.warning", { onclick: () => browse("failed") }, text);
  });
  return el("div.toolbar", element, later(failures), beside);
}

/** Why a series or user has no result, or null if it has one. */
export function failure({ job, result }) {
  const title = `No result for ${result[subjectOf(job).field]}`;
  return result.error && problemNotice(result.error, title);
}

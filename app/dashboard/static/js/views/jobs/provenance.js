// How a job's results came about: its options, and how its file was read.

import { el } from "../../dom.js";
import { disclosure, facts } from "../../ui/cards.js";
import { notes } from "../../ui/notices.js";

/** What was assumed or left out: for a result if one is given, for the job, and in its file. */
export function allNotes(job, result) {
  return notes([...new Set([result, job, job.file].flatMap((each) => each?.notes ?? []))]);
}

export function provenance(job) {
  const section = (title, values) => el("div", el("h3", title), facts(stated(values)));
  const details = () =>
    el(
      "div.columns",
      section("Options", { ...job.options, job: job.id, version: job.version }),
      job.file && section("How the file was read", { ...job.file, notes: null }),
    );
  return el("footer.card", disclosure("About this job", details));
}

function stated(values) {
  return Object.entries(values)
    .map(([name, value]) => [el("code", name), asText(value)])
    .filter(([, text]) => text);
}

function asText(value) {
  if (Array.isArray(value)) return value.join(", ");
  if (value?.constructor !== Object) return String(value ?? "");
  return Object.keys(value).length ? JSON.stringify(value) : "";
}

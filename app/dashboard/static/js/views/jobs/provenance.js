// How a job's results came about: its options, and how its file was read.

import { el } from "../../dom.js";
import { disclosure, facts } from "../../ui/cards.js";
import { notes } from "../../ui/notices.js";

export function provenance(job) {
  const { notes: fileNotes = [], ...reading } = job.file ?? {};
  const section = (title, values) => el("div", el("h3", title), facts(stated(values)));
  const details = () =>
    el(
      "div.columns",
      section("Options", { ...job.options, job: job.id, version: job.version }),
      job.file && section("How the file was read", reading),
    );
  const summary = job.file ? "Options, and how the file was read" : "Options";
  return [notes(fileNotes), el("footer.card", disclosure(summary, details))];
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

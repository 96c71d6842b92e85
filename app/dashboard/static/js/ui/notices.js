// Errors, notes and passing messages.

import { el, fill } from "../dom.js";

const TOAST_SECONDS = 5;
let toastTimer;

/** A problem document, or any other error, in words. */
export function problemNotice(problem, title = problem.title ?? "Something went wrong") {
  const faults = problem.errors?.length > 1 ? problem.errors : [];
  return el(
    "div.problem",
    { role: "alert" },
    el("strong", title),
    faults.length
      ? el(
          "ul",
          faults.map(({ field, detail }) => el("li", el("code", field), ": ", detail)),
        )
      : el("p", withCode(problem.detail ?? problem.message)),
  );
}

/** What the service assumed or left out. */
export function notes(lines) {
  return (
    lines.length > 0 &&
    el(
      "ul.notes",
      lines.map((line) => el("li", line)),
    )
  );
}

/** The service's text, with what it puts between backticks set as code. */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? el("code", part) : part));
}

export function toast(...content) {
  const place = fill(document.getElementById("toast"), el("div", content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(place), 1000 * TOAST_SECONDS);
}

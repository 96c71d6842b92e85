// The boxes that views are made of.

import { el, fill } from "../dom.js";
import { problemNotice } from "./notices.js";

export function card({ title, about, controls }, ...content) {
  const heading = el("div", el("h2", title), about && el("p.muted", about));
  return el("section.card", { "aria-label": title }, el("header", heading, controls), content);
}

/** A place for content that is still on its way, and for the problem if it fails to come. */
export function later(promise) {
  const place = el("div.later", { "aria-busy": "true" });
  promise
    .then((content) => fill(place, content))
    .catch((error) => error.name !== "AbortError" && fill(place, problemNotice(error)))
    .finally(() => (place.ariaBusy = null));
  return place;
}

/** Headline figures, each as `[label, value, detail]`. */
export function figures(...entries) {
  const figure = ([label, value, detail]) =>
    el("div", el("dt", label), el("dd.value", value), detail && el("dd.muted", detail));
  return el("dl.figures", entries.filter(Boolean).map(figure));
}

/** Names and values, as `[name, value]`. */
export function facts(entries) {
  return el(
    "dl.facts",
    entries.map(([name, value]) => el("div", el("dt", name), el("dd", value))),
  );
}

/** Content that is built when it is first opened. */
export function disclosure(summary, build) {
  const details = el("details", el("summary", summary));
  details.addEventListener("toggle", () => details.append(build()), { once: true });
  return details;
}

export function empty(text) {
  return el("p.empty", text);
}

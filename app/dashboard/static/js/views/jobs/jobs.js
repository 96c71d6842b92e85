// `#/jobs`: all jobs, newest first.

import { el } from "../../dom.js";
import { KINDS } from "../../kinds.js";
import { linkWith, withQuery } from "../../route.js";
import { empty } from "../../ui/cards.js";
import { jobList } from "./list.js";

const PAGE = 25;

export default function jobsView({ query: { kind, before }, signal }) {
  const none = empty(["No jobs here. ", el("a", { href: "#/" }, "Start one")]);
  const older = el("a.button", "Older");
  const newest = before && el("a.button", { href: linkWith({ before: null }) }, "Newest");
  none.hidden = older.hidden = true;
  const list = jobList({ kind, before, limit: PAGE }, signal, ({ jobs, next }) => {
    none.hidden = jobs.length > 0;
    older.hidden = !next;
    older.href = linkWith({ before: jobs.at(-1)?.id });
  });
  return [el("h1", "Jobs"), kindFilter(kind), list, none, el("div.actions", newest, older)];
}

function kindFilter(chosen) {
  const link = (kind, label) => {
    const href = withQuery("#/jobs", { kind });
    return el("a", { id: `kind-${kind}`, href, "aria-current": kind === chosen && "page" }, label);
  };
  const kinds = Object.entries(KINDS).map(([kind, { name }]) => link(kind, name));
  return el("nav.tabs", { "aria-label": "Kinds of job" }, link(undefined, "All"), kinds);
}

// `#/`: a file to analyse, the examples, and the latest jobs.

import { el } from "../../dom.js";
import { jobList } from "../jobs/list.js";
import { examples } from "./examples.js";
import { fileCard } from "./file.js";

const RECENT = 4;

export default function startView({ signal }) {
  const all = el("a", { href: "#/jobs" }, "All jobs");
  const recent = el("section.stack", el("header", { hidden: true }, el("h2", "Latest jobs"), all));
  const onPage = ({ jobs }) => (recent.firstChild.hidden = jobs.length === 0);
  recent.append(jobList({ limit: RECENT }, signal, onPage));
  return [
    el(
      "header.welcome",
      el("h1", "Where is your community heading?"),
      el("p.muted", "Forecast its activity, and find how its members behave."),
    ),
    fileCard(signal),
    examples(),
    recent,
  ];
}

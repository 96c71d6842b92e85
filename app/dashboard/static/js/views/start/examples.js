// Jobs on the shipped files, one click each.

import { getFile, upload } from "../../api.js";
import { el } from "../../dom.js";
import { go, linkToJob } from "../../route.js";
import { attempting } from "../../ui/buttons.js";

const EXAMPLES = [
  {
    title: "Forecast four tags",
    about: "Two years of daily questions, with US holidays",
    kind: "forecasts",
    file: "simulated_tags.csv",
    options: { name: "Simulated tags", country: "US" },
  },
  {
    title: "Test the forecast",
    about: "Three past fortnights, against a naive guess",
    kind: "backtests",
    file: "simulated_tags.csv",
    options: { name: "Simulated tags, backtested", country: "US", h: 14 },
  },
  {
    title: "Model each user",
    about: "A year of posts by 120 users, and their next month",
    kind: "intensities",
    file: "simulated_users.csv",
    options: { name: "Simulated users", h: 30 },
  },
  {
    title: "Find common behaviours",
    about: "The same users, grouped by when they are active",
    kind: "clusterings",
    file: "simulated_users.csv",
    options: { name: "Simulated users, clustered" },
  },
];

export function examples() {
  return el(
    "section.stack",
    el("header", el("h2", "Or try an example"), el("span.muted", "The data is simulated")),
    el("div.examples", EXAMPLES.map(example)),
  );
}

function example({ title, about, kind, file, options }) {
  const run = async () => {
    go(linkToJob(await upload(kind, await getFile(`static/examples/${file}`), options)));
  };
  const picture = el("img", { src: `static/pictures/${kind}.svg`, alt: "" });
  const text = [el("strong", title), el("span.muted", about)];
  return el("button.card", { onclick: attempting(run) }, picture, text);
}

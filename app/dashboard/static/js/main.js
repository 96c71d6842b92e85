// Shows the view that the URL names. A view is a function of `{path, query, signal}` that gives its
// elements; `signal` aborts when another view takes its place.

import { Problem } from "./api.js";
import { el, fill, keepingFocus } from "./dom.js";
import { KINDS } from "./kinds.js";
import { currentRoute } from "./route.js";
import { problemNotice } from "./ui/notices.js";

const main = document.querySelector("main");
let showing = new AbortController();
let shownPath = null;

function viewAt([first, id, ...rest]) {
  if (!first) return import("./views/start/start.js");
  if (first === "jobs" && !id) return import("./views/jobs/jobs.js");
  if (Object.hasOwn(KINDS, first) && /^\w+$/.test(id ?? "") && !rest.length) {
    return import("./views/jobs/job.js");
  }
  throw new Problem({ title: "No such page", detail: "The link may have been cut short." });
}

async function render(route) {
  try {
    return await (await viewAt(route.path)).default(route);
  } catch (error) {
    const back = el("a", { href: "#/jobs" }, "See all jobs");
    return [el("h1", "This page cannot be shown"), problemNotice(error), el("p", back)];
  }
}

async function show() {
  showing.abort();
  showing = new AbortController();
  const route = { ...currentRoute(), signal: showing.signal };
  main.ariaBusy = "true";
  const content = await render(route);
  if (route.signal.aborted) return;
  keepingFocus(() => fill(main, content));
  main.ariaBusy = null;
  announce(route.path.join("/"));
}

/** Do for the keyboard, the screen reader and the tab's title what loading a page would. */
function announce(path) {
  const heading = main.querySelector("h1");
  document.title = path ? `${heading.textContent} · tagtide` : "tagtide";
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.hash === `#/${path}` ? "page" : null;
  }
  if (shownPath !== null && (path !== shownPath || document.activeElement === document.body)) {
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shownPath = path;
}

addEventListener("hashchange", show);
show();

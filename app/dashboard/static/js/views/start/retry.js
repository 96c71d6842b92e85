// Ways on from a job that failed, while its file is still chosen.

import { el } from "../../dom.js";
import { go, linkToJob } from "../../route.js";
import { attempting } from "../../ui/buttons.js";
import { draft, sendDraft } from "./draft.js";

// The readings between which the service may ask to choose.
const READINGS = {
  "date_order=dmy": "The day comes first",
  "date_order=mdy": "The month comes first",
  "date_order=ymd": "The year comes first",
  "decimal=.": "The decimal mark is a point",
  "decimal=,": "The decimal mark is a comma",
  "layout=log": "Each row is an event",
  "layout=table": "The rows hold values",
  "layout=rows": "Each row is a series",
};

export function retryButtons({ id, error }) {
  if (draft.sent?.id !== id) return null;
  const offered = Object.keys(READINGS).filter((setting) => error?.detail.includes(setting));
  const back = el("a.button", { href: "#/" }, "Change the options and try again");
  back.classList.toggle("primary", offered.length === 0);
  return el("div.actions", offered.map(readingButton), back);
}

function readingButton(setting) {
  const send = async () => {
    const [name, value] = setting.split("=");
    const { kind, options } = draft.sent;
    draft.options[name] = value;
    go(linkToJob(await sendDraft(kind, { ...options, [name]: value })));
  };
  return el("button.primary", { onclick: attempting(send) }, READINGS[setting]);
}

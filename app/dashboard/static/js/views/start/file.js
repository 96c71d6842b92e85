// Choosing a file, by dialog or by dropping it anywhere on the page.

import { el, fill } from "../../dom.js";
import { bytes } from "../../format.js";
import { later } from "../../ui/cards.js";
import { draft } from "./draft.js";
import { jobForm } from "./form.js";

const FORMATS =
  "CSV, Excel, Parquet, JSON Lines or a Stack Exchange Posts.xml, plain or zipped. " +
  "It may hold values by date, or one row for each event.";

export function fileCard(signal) {
  const card = el("section.card.file", { "aria-label": "Your file" });
  const input = el("input", { type: "file", hidden: true, onchange: () => choose(input.files[0]) });
  const browse = (selector, label) =>
    el(selector, { id: "browse", onclick: () => input.click() }, label);

  function show() {
    const { file } = draft;
    card.classList.toggle("vacant", !file);
    if (!file) {
      const button = browse("button.primary", "Choose a file");
      return fill(card, input, el("h2", "Drop a file here"), el("p.muted", FORMATS), button);
    }
    const heading = el("div", el("h2", file.name), el("p.muted", bytes(file.size)));
    const header = el("header", heading, browse("button", "Choose another"));
    return fill(card, input, header, later(jobForm(signal)));
  }

  function choose(file) {
    if (!file) return;
    const name = file.name.replace(/(\.\w+)?(\.gz|\.zip)?$/, "");
    Object.assign(draft, { file, options: { name }, sent: null });
    input.value = ""; // so that choosing the same file again, once mended, counts as a change
    show().querySelector("#browse").focus();
  }

  acceptDrops(card, choose, signal);
  return show();
}

function acceptDrops(card, choose, signal) {
  const on = (type, listener) => {
    const forFiles = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      card.classList.toggle("offered", type === "dragover");
      listener?.(event.dataTransfer);
    };
    addEventListener(type, forFiles, { signal });
  };
  on("dragover");
  on("dragleave");
  on("drop", ({ files }) => choose(files[0]));
}

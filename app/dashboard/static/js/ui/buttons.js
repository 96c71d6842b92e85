// Buttons that call the service.

import { getFile } from "../api.js";
import { el } from "../dom.js";
import { storedKey } from "../key.js";
import { modal } from "./dialog.js";
import { problemNotice } from "./notices.js";

/** A click handler that ignores clicks while `action` runs, and tells of its failure. */
export function attempting(action) {
  return async (event) => {
    const control = event.currentTarget;
    event.preventDefault();
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      if (error.name === "AbortError") return; // the view has been left
      modal("That did not work", {}, [
        problemNotice(error),
        el("div.actions", el("button", "Close")),
      ]);
    } finally {
      control.ariaBusy = null;
    }
  };
}

export function downloadButton(label, path, name) {
  // A plain link streams to disk, but cannot carry a key.
  if (!storedKey()) return el("a.button", { href: path, download: name }, label);
  const save = async () => {
    const href = URL.createObjectURL(await getFile(path));
    el("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  };
  return el("button", { onclick: attempting(save) }, label);
}

// Modal dialogs.

import { el } from "../dom.js";

/** Show a form, and give the `value` of the button that closed it; "" if it was dismissed. */
export function modal(title, { dismissible = true }, content) {
  const form = el("form", { method: "dialog" }, el("h2", title), content);
  const closedby = dismissible ? "any" : "none";
  const dialog = el("dialog", { "aria-label": title, closedby }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/** Ask before something that cannot be undone. */
export async function confirmed(question, consequence, action) {
  const buttons = [el("button", "Keep it"), el("button.danger", { value: "yes" }, action)];
  const content = [el("p.muted", consequence), el("div.actions", buttons)];
  return (await modal(question, {}, content)) === "yes";
}

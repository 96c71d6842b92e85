// The API key: kept in this tab, or on this device if the user asks, and never in a URL.

import { el } from "./dom.js";
import { modal } from "./ui/dialog.js";

const NAME = "tagtide-key";
const forget = document.getElementById("forget-key");
let asking = null;

export function storedKey() {
  return sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);
}

/** Ask for a key in place of the `refused` one. Requests that fail together share one question. */
export async function replaceKey(refused) {
  if (storedKey() !== refused) return;
  asking ??= ask(refused !== null).finally(() => (asking = null));
  await asking;
}

async function ask(wasWrong) {
  store(null);
  const key = el("input", {
    type: "password",
    required: true,
    pattern: "[ -~\\u00a0-\\u00ff]+", // all that a header can carry
    autocomplete: "current-password",
  });
  const keep = el("input", { type: "checkbox" });
  await modal("This service needs a key", { dismissible: false }, [
    el("p.muted", "Whoever runs it can give you one. A read key is enough to look at results."),
    wasWrong && el("p.problem", { role: "alert" }, "That key was not accepted."),
    el("label.field", el("span", "Key"), key),
    el("label.check", keep, "Remember it on this device"),
    el("div.actions", el("button.primary", "Continue")),
  ]);
  store(key.value.trim(), keep.checked ? localStorage : sessionStorage);
}

function store(key, storage) {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
  if (key) storage.setItem(NAME, key);
  forget.hidden = !key;
}

forget.hidden = !storedKey();
forget.addEventListener("click", () => {
  store(null);
  location.reload();
});

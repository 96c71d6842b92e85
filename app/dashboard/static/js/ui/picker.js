// Picks one series or user out of any number: a combobox that searches on the server.

import { get } from "../api.js";
import { el, fill } from "../dom.js";
import { number, plural } from "../format.js";

const LISTED = 50;

/** Gives the `element`, and `browse`, which opens the list with the ids of one status. */
export function picker({ path, noun, value, onPick }) {
  let keys = [];
  let active = -1;
  let searching = new AbortController();
  let found = Promise.resolve();

  const input = el("input", {
    id: "picker",
    role: "combobox",
    value,
    placeholder: `Search ${plural(noun)}`,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    "aria-autocomplete": "list",
    "aria-controls": "picker-options",
    "aria-expanded": "false",
    onfocus: () => input.select(),
    onclick: () => popup.hidden && open(),
    oninput: () => open(input.value),
    onkeydown,
    onblur: close,
  });
  const list = el("ul", { id: "picker-options", role: "listbox", tabindex: -1 });
  const footer = el("p.muted", { role: "status" });
  // Without this, pressing an option would blur the input and close the list before the click.
  const onmousedown = (event) => event.preventDefault();
  const popup = el("div.popup", { hidden: true, onmousedown }, list, footer);

  function open(search, status) {
    searching.abort();
    searching = new AbortController();
    found = get(`${path}/keys`, { search, status, limit: LISTED }, searching.signal).then(
      (page) => showKeys(page, search),
      (error) => error.name !== "AbortError" && show([], error.message),
    );
  }

  function showKeys(page, search) {
    const more = `${page.keys.length} of ${number(page.total)}. Type to narrow them down.`;
    const none = `No ${noun} matches.`;
    show(page.keys, page.total > page.keys.length ? more : page.total ? "" : none);
    activate(
      Math.max(
        0,
        keys.findIndex(({ key }) => key === (search ?? value)),
      ),
    );
  }

  function show(shown, message) {
    keys = shown;
    fill(list, keys.map(option));
    fill(footer, message);
    popup.hidden = false;
    input.ariaExpanded = "true";
  }

  function option({ key, status }, i) {
    const attributes = { id: `picker-${i}`, role: "option", onclick: () => pick(key) };
    const failed = status === "failed" && el("span.badge.failed", "Failed");
    return el("li", attributes, el("span", key), failed);
  }

  function activate(index) {
    if (!keys.length) return;
    active = (index + keys.length) % keys.length;
    for (const [i, item] of [...list.children].entries()) item.ariaSelected = String(i === active);
    list.children[active].scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", `picker-${active}`);
  }

  function close() {
    searching.abort();
    popup.hidden = true;
    input.value = value;
    input.ariaExpanded = "false";
    input.removeAttribute("aria-activedescendant");
  }

  function pick(key) {
    value = key;
    close();
    if (matchMedia("(pointer: coarse)").matches) input.blur(); // or the keys would cover the chart
    onPick(key);
  }

  async function onkeydown(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) {
      event.preventDefault();
      if (popup.hidden) open();
      else activate(active + move);
    } else if (event.key === "Escape") {
      close();
    } else if (event.key === "Enter") {
      await found; // a fast typist is ahead of the list
      if (!popup.hidden && keys.length) pick(keys[active].key);
    }
  }

  function browse(status) {
    input.focus();
    open(undefined, status);
  }

  const label = el("label", { for: "picker" }, noun);
  return { element: el("div.picker", label, input, popup), browse };
}

// Choosing one of a few: between pages by link, and within a page by radio button.

import { el } from "../dom.js";
import { linkWith } from "../route.js";

/** Links that set `parameter` to each key of `labels`. The first is the default. */
export function tabs(parameter, labels, chosen) {
  const link = ([value, label], i) => {
    const attributes = {
      id: `${parameter}-${value}`,
      href: linkWith({ [parameter]: i ? value : null }),
      "aria-current": value === chosen && "page",
    };
    return el("a", attributes, label);
  };
  return el("nav.tabs", { "aria-label": "Views" }, Object.entries(labels).map(link));
}

export function switcher(name, labels, chosen, onChoose) {
  const option = ([value, label]) => {
    const onchange = () => onChoose(value);
    const radio = el("input", { type: "radio", name, checked: value === chosen, onchange });
    return el("label", radio, el("span", label));
  };
  const options = Object.entries(labels).map(option);
  return el("div.switcher", { role: "radiogroup", "aria-label": name }, options);
}

/** The value that a link asks for if it is among the keys of `choices`, and otherwise the first. */
export function oneOf(choices, asked) {
  return Object.hasOwn(choices, asked) ? asked : Object.keys(choices)[0];
}

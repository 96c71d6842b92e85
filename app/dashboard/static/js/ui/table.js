// Tables of results.

import { el } from "../dom.js";

/**
 * Each column is `[title, cell]`, where `cell` gives a row's content. The first column names the
 * row, and the others hold figures, unless a column ends with `"text"`.
 */
export function table(label, columns, rows) {
  const shown = columns.filter(Boolean);
  const heads = shown.map(([title, , style]) => el("th", { scope: "col", class: style }, title));
  const cells = (row, index) =>
    shown.map(([, cell, style], i) =>
      el(i ? "td" : "th", { scope: !i && "row", class: style }, cell(row, index)),
    );
  const body = el(
    "tbody",
    rows.map((row, index) => el("tr", cells(row, index))),
  );
  return el(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": label },
    el("table.figures-table", el("thead", el("tr", heads)), body),
  );
}

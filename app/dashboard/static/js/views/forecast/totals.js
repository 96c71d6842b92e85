// Sums of the forecast, and the chance that they pass a threshold.

import { el, fill } from "../../dom.js";
import { chance, interval, levelsOf, number } from "../../format.js";
import { remember } from "../../route.js";
import { card, later } from "../../ui/cards.js";
import { oneOf, switcher } from "../../ui/choices.js";
import { table } from "../../ui/table.js";

const DAY = 86_400;

export function totalsCard(series, timeline, query) {
  const periods = {
    ...(timeline.step < 7 * DAY && { week: "Weeks" }),
    ...(timeline.step < 28 * DAY && { month: "Months" }),
    horizon: "All",
  };
  const isUnderAWeek = series.result.ds.length * timeline.step < 7 * DAY;
  const by = oneOf(periods, query.by ?? (isUnderAWeek && "horizon"));
  const asked = { by, threshold: query.threshold };
  const place = el("div");
  const show = () => {
    const answer = series.ask("totals", asked);
    fill(place, later(answer.then((found) => totalsTable(found, timeline))));
  };
  const change = (changes) => {
    remember(Object.assign(asked, changes));
    show();
  };
  const threshold = el("input", {
    type: "number",
    step: "any",
    placeholder: "A number",
    value: asked.threshold,
    onchange: () => change({ threshold: threshold.value }),
  });
  const controls =
    Object.keys(periods).length > 1 &&
    switcher("Sum by", periods, asked.by, (chosen) => change({ by: chosen }));
  show();
  return card(
    { title: "Totals", about: "The forecast, added up", controls },
    place,
    el("label.inline", "Chance of a total above", threshold),
  );
}

function totalsTable({ by, totals }, timeline) {
  const level = levelsOf(totals[0].lo).at(-1);
  const period = ({ start, end, observed, complete }) => [
    timeline.span(start, end),
    observed !== 0 && el("small.muted", `with ${number(observed)} seen earlier that ${by}`),
    !complete && el("small.muted", "cut short by the horizon"),
  ];
  const columns = [
    ["Period", period],
    ["Expected", ({ mean }) => number(mean)],
    level && [`${level}% interval`, ({ lo, hi }) => interval(lo[level], hi[level])],
    totals[0].chance_above != null && ["Chance", (total) => chance(total.chance_above)],
  ];
  return table("Totals", columns, totals);
}

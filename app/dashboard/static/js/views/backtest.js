// A backtest: the models' scores, and each one's forecasts beside what came.

import { dots } from "../charts/layers.js";
import { rules } from "../charts/marks.js";
import { chartCard } from "../charts/panel.js";
import { Zoom } from "../charts/zoom.js";
import { el } from "../dom.js";
import { brief, count, fixed, levelsOf, percent } from "../format.js";
import { Timeline, position } from "../timeline.js";
import { card } from "../ui/cards.js";
import { oneOf, tabs } from "../ui/choices.js";
import { table } from "../ui/table.js";
import { predictedLayers } from "./forecast/fit.js";
import { allNotes } from "./jobs/provenance.js";
import { failure, subjectBar } from "./jobs/subject.js";

const score = (value) => fixed(value, 3);
const LOSSES = [
  ["mase", "MASE", "The median's absolute error, over seasonal naive's in the past", score],
  ["quantile_loss", "Quantile loss", "The error of the median and the bounds, scaled alike", score],
  ["nlpd", "NLPD", "The negative log of the predictive density", score],
  ["mse", "MSE", "The mean's squared error", brief],
];
const HOW_TO_READ = "Lower is better, and the best is bold. An interval should hold its share.";

export default function backtestView(shown) {
  const { job, result, query } = shown;
  const models = Object.fromEntries(Object.keys(job.scores ?? {}).map((name) => [name, name]));
  const model = oneOf(models, query.model);
  const overall =
    model && job.progress.total > 1 && scoresCard("Scores over all series", job.scores);
  return [
    overall,
    subjectBar(shown, !result.error && tabs("model", models, model)),
    failure(shown) ?? [
      windowsCard(result, model),
      scoresCard(`Scores on ${result.unique_id}`, result.scores),
    ],
    allNotes(job, result),
  ];
}

function scoresCard(title, scores) {
  const all = Object.values(scores);
  const loss = ([field, name, meaning, format]) => {
    const best = Math.min(...all.map((each) => each[field] ?? Infinity));
    const cell = ([, { [field]: value }]) => el(value === best ? "strong" : "span", format(value));
    return [el("abbr", { title: meaning }, name), cell];
  };
  const held = (level) => [`Inside ${level}%`, ([, { coverage }]) => percent(coverage[level])];
  const levels = levelsOf(all[0].coverage);
  const columns = [["Model", ([model]) => model], ...LOSSES.map(loss), ...levels.map(held)];
  return card({ title, about: HOW_TO_READ }, table(title, columns, Object.entries(scores)));
}

function windowsCard({ unique_id, windows }, model) {
  // Where windows overlap, each gives way to the next, whose forecast is the more recent.
  const lengths = windows.map(({ ds }, i) => {
    const next = windows[i + 1] ? position(windows[i + 1].cutoff) : Infinity;
    return ds.filter((at) => position(at) <= next).length;
  });
  const joined = (pick) => windows.flatMap((window, i) => pick(window).slice(0, lengths[i]));
  const bounds = (side) => {
    const levels = Object.keys(windows[0].forecasts[model][side]);
    const along = (level) => [level, joined(({ forecasts }) => forecasts[model][side][level])];
    return Object.fromEntries(levels.map(along));
  };
  const ds = joined((window) => window.ds);
  const mean = joined(({ forecasts }) => forecasts[model].mean);
  const timeline = new Timeline([windows[0].cutoff, ...ds]);
  return chartCard({
    title: unique_id,
    about: `What ${model} forecast after each of ${count(windows.length, "cut")}, and what came`,
    timeline,
    zoom: new Zoom(timeline),
    layers: [
      rules(
        "Cut",
        windows.map(({ cutoff }) => position(cutoff)),
      ),
      predictedLayers("Forecast", { ds, mean, lo: bounds("lo"), hi: bounds("hi") }),
      dots(
        "Observed",
        timeline.x.slice(1),
        joined(({ y }) => y),
        { size: 6 },
      ),
    ],
  });
}

// What the model learned: its fit to the history, pseudo-inputs, hyperparameters and rivals.

import { dots } from "../../charts/layers.js";
import { pointers } from "../../charts/marks.js";
import { chartCard } from "../../charts/panel.js";
import { Zoom } from "../../charts/zoom.js";
import { el } from "../../dom.js";
import { count, fixed, number } from "../../format.js";
import { Timeline, position } from "../../timeline.js";
import { card, figures } from "../../ui/cards.js";
import { table } from "../../ui/table.js";
import { RECENT_OBSERVATIONS, evenly, predictedLayers } from "./fit.js";

const STEPS_IN_VIEW = 200;
const SCALES = { none: "As given", sqrt: "Square root", log: "Logarithm" };

export async function modelTab(series) {
  const [model, history] = await Promise.all([series.ask("model"), series.ask("history")]);
  return [
    figures(
      ["Model", model.model],
      ["Scale", SCALES[model.transform]],
      ["Log marginal likelihood", fixed(model.log_marginal_likelihood, 1)],
      ["AIC", fixed(model.aic, 1)],
    ),
    await fitCard(series, model, history),
    el(
      "div.columns",
      hyperparametersCard(model),
      pseudoInputsCard(model, new Timeline(history.ds)),
    ),
    model.candidates.length > 1 && candidatesCard(model),
  ];
}

async function fitCard(series, model, history) {
  const isDated = typeof history.ds[0] === "string";
  const [ds, y] = [history.ds, history.y].map((all) =>
    isDated ? all.slice(-RECENT_OBSERVATIONS) : all,
  );
  const timeline = new Timeline([...ds, ...series.result.ds]);
  const times = isDated ? [...ds, ...series.result.ds] : evenly(ds[0], timeline.x.at(-1));
  const places = model.pseudo_inputs.map((input) => position(input.ds));
  const part =
    ds.length < history.ds.length ? `the last ${count(ds.length, "observation")}` : "the history";
  return chartCard({
    title: "The fit",
    about: `What the model makes of ${part}, having seen it, and what follows`,
    timeline,
    zoom: new Zoom(timeline, isDated ? STEPS_IN_VIEW * timeline.step : Infinity),
    y: { footroom: places.length ? 0.03 : 0 },
    layers: [
      pointers("Pseudo-input", places),
      predictedLayers("Mean", await series.predict(times)),
      dots("Observed", timeline.x.slice(0, ds.length), y, { size: 4 }),
    ],
  });
}

function hyperparametersCard({ hyperparameters }) {
  const columns = [
    ["Name", ([name]) => el("code", name)],
    ["Value", ([, value]) => number(value)],
  ];
  const rows = table("Hyperparameters", columns, Object.entries(hyperparameters));
  return card({ title: "Hyperparameters", about: "What was learned from this series" }, rows);
}

function pseudoInputsCard({ pseudo_inputs: inputs }, timeline) {
  const columns = [
    ["Place", ({ ds }) => (timeline.dated ? timeline.name(ds) : number(ds))],
    ["Uncertainty", ({ uncertainty }) => number(uncertainty)],
  ];
  const about = `The ${count(inputs.length, "place")} through which the sparse model sees the data`;
  return (
    inputs.length > 0 &&
    card({ title: "Pseudo-inputs", about }, table("Pseudo-inputs", columns, inputs))
  );
}

function candidatesCard({ model: chosen, candidates }) {
  const columns = [
    ["Model", ({ model }) => [model, model === chosen && el("span.badge.succeeded", "Chosen")]],
    ["Parameters", ({ parameters }) => number(parameters)],
    ["Log marginal likelihood", (each) => fixed(each.log_marginal_likelihood, 1)],
    ["AIC", ({ aic }) => fixed(aic, 1)],
  ];
  const heading = { title: "Candidates", about: "The one with the lowest AIC is chosen" };
  return card(heading, table("Candidates", columns, candidates));
}

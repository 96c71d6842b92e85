// A forecast job: one series at a time, under three tabs.

import { get, post } from "../../api.js";
import { stepName } from "../../timeline.js";
import { oneOf, tabs } from "../../ui/choices.js";
import { allNotes } from "../jobs/provenance.js";
import { failure, subjectBar } from "../jobs/subject.js";
import { componentsTab } from "./components.js";
import { modelTab } from "./model.js";
import { overviewTab } from "./overview.js";

const LABELS = { forecast: "Forecast", components: "Components", model: "Model" };
const TABS = { forecast: overviewTab, components: componentsTab, model: modelTab };

export default async function forecastView(shown) {
  const { job, path, result, query, signal } = shown;
  const { unique_id } = result;
  const tab = oneOf(TABS, query.tab);
  const series = {
    result,
    unit: stepName(result.freq),
    ask: (question, options) => get(`${path}/${question}`, { unique_id, ...options }, signal),
    predict: (ds) => post(`${path}/predict`, { unique_id, ds }, signal),
  };
  const bar = subjectBar(shown, tabs("tab", LABELS, tab));
  return [bar, failure(shown) ?? (await TABS[tab](series, query)), allNotes(job, result)];
}

// A field for each option that may go with a file. The OpenAPI document says which there are.

import { get } from "../../api.js";
import { el } from "../../dom.js";
import { withCode } from "../../ui/notices.js";

const ONLY_WITH_A_FILE = "With a file only. ";

// The few that matter, each as its label and what leaving it empty means.
const NAME = { name: ["Name", "None"] };
const SERIES = {
  ...NAME,
  h: ["Steps ahead", "Automatic"],
  country: ["Holidays of", "A code such as US"],
  freq: ["Step", "Automatic, or D, W…"],
};
const WINDOW = { ...NAME, start: ["From", "YYYY-MM-DD"], end: ["Until", "YYYY-MM-DD"] };
const MAIN = {
  forecasts: SERIES,
  backtests: {
    ...SERIES,
    models: ["Models", "auto, or auto,spgp"],
    windows: ["Periods to test", "3"],
  },
  intensities: { ...WINDOW, freq: ["Step", "D, or h, W, MS"], h: ["Steps of outlook", "None"] },
  clusterings: { ...WINDOW, freq: ["Step", "D, or h, W, MS"], k: ["Clusters", "Automatic"] },
};

let described;

/** A function that gives a kind's `main` and `other` fields, filled in with `values`. */
export async function loadFields() {
  described ??= await get("openapi.json");
  return (kind, values) => {
    const { parameters } = described.paths[`/v1/${kind}`].post;
    const options = parameters.filter((each) => each.description?.startsWith(ONLY_WITH_A_FILE));
    const main = Object.entries(MAIN[kind]).map(([name, [label, placeholder]]) =>
      el("label.field", el("span", label), el("input", { name, value: values[name], placeholder })),
    );
    const other = options.filter(({ name }) => !MAIN[kind][name]);
    return { main, other: other.map((option) => field(option, values[option.name])) };
  };
}

// These keep the API's names, by which its messages ask for them.
function field({ name, description, schema }, value) {
  const choices = choicesOf(schema.anyOf?.[0] ?? schema);
  const choice = (each) => el("option", { value: each, selected: each === value }, each);
  const control = choices
    ? el("select", { name }, el("option", { value: "" }, "Default"), choices.map(choice))
    : el("input", { name, value, autocapitalize: "off", spellcheck: "false" });
  const help = el("small.muted", withCode(description.slice(ONLY_WITH_A_FILE.length)));
  return el("label.field", el("code", name), control, help);
}

function choicesOf(schema) {
  return schema.type === "boolean" ? ["true", "false"] : schema.enum;
}

// What to do with the chosen file, and sending it.

import { el, fill } from "../../dom.js";
import { KINDS } from "../../kinds.js";
import { go, linkToJob } from "../../route.js";
import { problemNotice, toast } from "../../ui/notices.js";
import { draft, sendDraft } from "./draft.js";
import { loadFields } from "./fields.js";

export async function jobForm(signal) {
  const fieldsOf = await loadFields();
  const [main, other, outcome] = [el("div.fields"), el("div.fields"), el("div.outcome")];
  const more = el("details", el("summary", "More options"), other);
  const start = el("button.primary", "Start");
  const options = el("form.stack", { onsubmit, oninput }, main, more, outcome, el("div", start));

  function showFields(kind) {
    draft.kind = kind;
    const fields = fieldsOf(kind, draft.options);
    fill(main, fields.main);
    fill(other, fields.other);
    more.open ||= [...other.querySelectorAll("[name]")].some((control) => control.value);
  }

  function oninput({ target }) {
    draft.options[target.name] = target.value;
    target.ariaInvalid = null;
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (start.ariaBusy) return;
    start.ariaBusy = "true";
    const bar = el("progress", { "aria-label": "Upload" });
    fill(outcome, el("div.progress", bar, el("span.muted", "Sending the file")));
    const values = [...new FormData(options)].map(([name, value]) => [name, value.trim()]);
    try {
      const onProgress = (share) => (bar.value = share);
      const job = await sendDraft(draft.kind, Object.fromEntries(values), onProgress);
      if (signal.aborted)
        toast("Your file has been sent. ", el("a", { href: linkToJob(job) }, "Open"));
      else go(linkToJob(job));
    } catch (error) {
      if (signal.aborted) toast(`Your file was not sent. ${error.message}`);
      fill(outcome, problemNotice(error));
      error.errors?.toReversed().forEach(({ field }) => flag(field));
    }
    start.ariaBusy = null;
  }

  function flag(field) {
    const control = options.elements.namedItem(field.match(/^\w*/)[0]);
    if (!control) return;
    more.open ||= more.contains(control);
    control.ariaInvalid = "true";
    control.focus();
  }

  showFields(draft.kind);
  return el("div.stack", kindChoice(showFields), options);
}

function kindChoice(onChoose) {
  const choice = ([kind, { name, purpose }]) => {
    const radio = { type: "radio", name: "kind", checked: kind === draft.kind };
    const input = el("input", { ...radio, onchange: () => onChoose(kind) });
    return el("label", input, el("strong", name), el("span.muted", purpose));
  };
  const choices = Object.entries(KINDS).map(choice);
  return el("div.kinds", { role: "radiogroup", "aria-label": "What to do" }, choices);
}

// The file that was last chosen, with its options. It outlives the form, so that a job that failed
// for want of an option can be sent again without starting over.

import { upload } from "../../api.js";

export const draft = { file: null, kind: "forecasts", options: {}, sent: null };

export async function sendDraft(kind, options, onProgress) {
  const job = await upload(kind, draft.file, options, onProgress);
  draft.sent = { id: job.id, kind, options };
  return job;
}

// Asking again and again, for as long as a view is shown.

import { fill } from "./dom.js";
import { problemNotice } from "./ui/notices.js";

const RETRY_SECONDS = 2;

/**
 * Call `step` until it returns nothing; otherwise it returns the seconds to pause for. A failure
 * is shown in the element `trouble`, and polling goes on if it may pass.
 */
export async function poll(step, trouble, signal) {
  while (!signal.aborted) {
    let seconds;
    try {
      seconds = await step();
      fill(trouble);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error.isPassing && trouble.firstChild)) fill(trouble, problemNotice(error));
      if (error.isPassing) seconds = RETRY_SECONDS;
    }
    if (seconds === undefined) return;
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    await new Promise(requestAnimationFrame); // which does not come while the tab is hidden
  }
}

// Fetching a page again, for `morph`. A page that is slow to draw is asked for less often.

import { ask } from "./network.js";

const RETRY_MS = 2000;
const PATIENCE_MS = 120_000; // A very long story takes a while.

/**
 * Return a function that has `address()` fetched soon, unless that is empty by then, and passes the
 * reply to `apply`.
 */
export function refresher(address, apply, restMs = 200) {
  let isWanted = false;
  let isBusy = false;

  return async function refresh() {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    while (isWanted && address()) {
      isWanted = false;
      const [asked, began] = [address(), performance.now()];
      const reply = await ask(asked, undefined, PATIENCE_MS);
      const hasFailed = !reply || reply.status === 429 || reply.status >= 500;
      if (hasFailed) isWanted = true;
      else if (asked === address()) apply(reply);
      const rest = Math.max(hasFailed ? RETRY_MS : restMs, performance.now() - began);
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    isBusy = false;
  };
}

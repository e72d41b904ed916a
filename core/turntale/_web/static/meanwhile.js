// What has changed on the sheets while this player was away. It shows below the news, until they
// put it away or make a move.

import { make } from "./dom.js";
import { refresher } from "./refreshing.js";
import { settleAfter } from "./taps.js";

const box = document.getElementById("meanwhile");
let address;

export function showChanges(since, until) {
  address = `${document.body.dataset.here}?open=changes&since=${since}&until=${until}`;
  refreshChanges();
}

export function hideChanges() {
  address = undefined;
  box.replaceChildren();
}

/** The span is fixed, but a text in it can still be amended or struck. */
export const refreshChanges = refresher(
  () => address,
  ({ page }) => {
    const [changes, shown] = [page?.querySelector(".deltas"), box.querySelector(".deltas")];
    if (!changes) return hideChanges();
    if (shown) return shown.isEqualNode(changes) || shown.replaceWith(changes);
    const seen = make("button", { type: "button", class: "plain" }, "Got it");
    seen.addEventListener("click", hideChanges);
    const head = make("div", { class: "remark" }, make("h2", { class: "label" }, page.querySelector("h1").textContent), seen);
    settleAfter(() => box.append(make("div", { class: "card" }, head, changes)));
  },
);

// Keeps any page but the table's own live, by fetching it again and merging that in. A page of a
// table does so when the table's stream has news. Any other looks every two seconds.

import { all } from "./dom.js";
import { follow } from "./live.js";
import { adopt, keep, morph } from "./morph.js";
import { refresher } from "./refreshing.js";
import { showSketches } from "./sketch.js";
import { settleAfter } from "./taps.js";

const LOOK_MS = 2000;
const { body } = document;
const address = location.href.split("#")[0];
const reload = () => location.replace(address);

// The reply to a refused form has the refusal and what was typed, which a fresh page lacks.
const refusals = all("[data-code]");
for (const box of refusals.length ? all("input:not([type], [readonly])") : []) {
  Object.assign(box, { defaultValue: "", value: box.value });
}
adopt(body);
refusals.forEach(keep);
showSketches(body);

const refresh = refresher(
  () => address,
  ({ page, movedTo }) => {
    if (movedTo) return location.replace(movedTo);
    if (!page) return reload();
    document.title = page.title;
    settleAfter(() => morph(body, page.body));
    showSketches(body);
    document.dispatchEvent(new Event("refreshed"));
  },
  Number(body.dataset.restMs) || undefined,
);

if (body.dataset.here) {
  let last;
  follow(({ move, edition }) => {
    if (move !== Number(body.dataset.move) || (last && last !== edition)) refresh();
    last = edition;
  }, reload);
} else {
  setInterval(() => document.hidden || refresh(), LOOK_MS);
  document.addEventListener("visibilitychange", refresh);
}

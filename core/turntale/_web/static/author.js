// Keeps an author's row of seats up to date. After a move made here, it turns to whoever is asked.

import { adopt, morph } from "./morph.js";
import { refresher } from "./refreshing.js";

const desk = adopt(document.getElementById("author"));
let movedAt = Infinity;

const refresh = refresher(
  () => `${document.body.dataset.here}?open=author`,
  ({ page }) => {
    const fresh = page?.getElementById("author");
    if (!fresh) return;
    morph(desk, fresh);
    if (document.querySelector(".refusal")) movedAt = Infinity; // Turning away would hide it.
    if (Number(fresh.dataset.at) <= movedAt) return;
    movedAt = Infinity;
    if (!desk.querySelector(".asked[aria-current]")) desk.querySelector(".asked")?.click();
  },
);

document.addEventListener("updated", refresh);
document.addEventListener("submit", ({ target }) => {
  movedAt = target.matches(".prompt, #author *") ? Number(document.body.dataset.move) : Infinity;
});

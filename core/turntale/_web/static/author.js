// Keeps an author's row of seats up to date. After a move made here, it turns to whoever is asked.

import { adopt, morph } from "./morph.js";
import { ask } from "./network.js";
import { refresher } from "./refreshing.js";
import { whenAccepted } from "./sending.js";

const GOAL = "turntale.goal";
const desk = adopt(document.getElementById("author"));
const address = `${document.body.dataset.here}?open=author`;
const { goal } = desk.querySelector("form").elements;

/** How far the stand-ins go outlasts a change of seat, and a save that leaves no phases to list. */
function recallGoal() {
  for (const option of goal.options) if (option.value === sessionStorage.getItem(GOAL)) option.selected = true;
}

const refresh = refresher(
  () => address,
  ({ page }) => {
    const fresh = page?.getElementById("author");
    if (fresh) morph(desk, fresh);
    recallGoal();
    desk.querySelector(".refusal")?.scrollIntoView({ block: "center" }); // New lines push it down.
  },
);

document.addEventListener("updated", refresh);
goal.addEventListener("change", () => sessionStorage.setItem(GOAL, goal.value));

// Not before the reply: stand-ins make many moves, and turning away would hide a refusal of the last.
whenAccepted(async (form) => {
  if (!form.matches(".prompt, #author *")) return;
  const { page } = (await ask(address)) ?? {};
  const next = page?.querySelector(".asked[aria-current]") ? null : page?.querySelector(".asked");
  if (next) location.assign(next.getAttribute("href"));
});

recallGoal();

// A tap lands a moment after it was aimed. So whatever has just appeared or moved is `settling`,
// and takes no tap until the finger has had time to notice. Pause is never held back.

import { showPassing } from "./alerts.js";
import { all, make } from "./dom.js";

const SETTLING_MS = 500;
const NOTICEABLE_PX = 12;
const MOST_TAPS_HELD = 1;
const SAY_MS = 2500;
const timers = new WeakMap();
let tapsHeld = 0;

const targets = () => all("#feed, main form, .actions, #tools > *, #unsent > *, #out-of-sight, #panel, #panel form, .steps");
const topOf = (target) => (target.querySelector(".buttons") ?? target).getBoundingClientRect().top;

export function settle(elements = targets()) {
  for (const element of elements) {
    element.classList.add("settling");
    clearTimeout(timers.get(element));
    timers.set(element, setTimeout(() => element.classList.remove("settling"), SETTLING_MS));
  }
}

/** Run `change`, and let whatever it brings or moves settle. */
export function settleAfter(change) {
  const before = new Map(targets().map((target) => [target, topOf(target)]));
  change();
  settle(targets().filter((target) => !(Math.abs(topOf(target) - before.get(target)) < NOTICEABLE_PX)));
}

// Someone who taps again has not noticed yet. Someone who keeps on means it.
document.addEventListener("pointerdown", ({ target, clientX: x, clientY: y }) => {
  const held = target.matches("input, textarea") ? [] : all(".settling").filter((each) => each.contains(target));
  tapsHeld = held.length ? tapsHeld + 1 : 0;
  if (tapsHeld <= MOST_TAPS_HELD) settle(held);
  const controls = held.flatMap((each) => all("button, a, summary, label, select", each));
  const isHit = ({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom;
  if (!target.closest(".pause") && !document.querySelector(".held-tap") && controls.some((each) => isHit(each.getBoundingClientRect()))) {
    showPassing(make("p", { class: "held-tap", role: "status" }, "The page had just changed. Look, and tap again."), SAY_MS);
  }
});

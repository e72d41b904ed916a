// The strip under the bar. It says what is wrong with the connection, and points to each notice
// with `data-alert` that is off the screen or on the other tab.

import { all, make } from "./dom.js";

const PASSING_MS = 10_000;
const pointers = document.getElementById("out-of-sight");
let reveal;

/** Show a message that has no room beside its form. Several taps may all have the same one. */
export function showPassing(message, ms = PASSING_MS) {
  const place = document.querySelector("dialog[open] .head") ?? document.getElementById("alerts");
  for (const each of all(".passing", place)) if (each.textContent === message.textContent) each.remove();
  message.classList.add("passing");
  place.append(message);
  setTimeout(() => message.remove(), ms);
}

function isInSight(notice) {
  const { top, bottom, height } = notice.getBoundingClientRect();
  const [bar, tabs] = all(".bar, .tabs").map((each) => each.offsetHeight);
  return height > 0 && bottom > bar + Math.min(height, 60) && top + Math.min(height, 60) < innerHeight - tabs;
}

export function pointToNotices() {
  const texts = new Set(all("[data-alert]").filter((each) => !isInSight(each)).map((each) => each.dataset.alert));
  if (pointers.textContent === [...texts].join("")) return;
  pointers.replaceChildren(...[...texts].map((text) => make("button", { type: "button", dir: "auto" }, text)));
}

/** `show(notice)` brings a notice on to the screen. */
export function watchNotices(show) {
  reveal = show;
  for (const event of ["scroll", "resize"]) addEventListener(event, pointToNotices, { passive: true });
}

pointers.addEventListener("click", ({ target }) => {
  const notice = all("[data-alert]").find((each) => each.dataset.alert === target.textContent);
  if (notice) reveal(notice);
});

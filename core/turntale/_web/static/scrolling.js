// Keeping the question and the newest line in view, and what is under a finger where it is.

import { all } from "./dom.js";

const GAP_PX = 10;
const story = document.getElementById("story");
const now = document.getElementById("now");
const rectOf = (element) => element.getBoundingClientRect();

/** Return the top and the bottom of what the bar and the tabs leave of the screen. */
export function bounds() {
  const [bar, tabs] = all(".bar, .tabs").map((each) => each.offsetHeight);
  return { top: bar, bottom: innerHeight - tabs };
}

export function isOnScreen(element) {
  const { top, bottom, height } = rectOf(element);
  return height > 0 && bottom > 0 && top < innerHeight;
}

/** Say whether the player has scrolled down to what is wanted now. */
export const isAtTheEnd = () => story.offsetHeight > 0 && rectOf(now).top < innerHeight;

/** Scroll by so much, even if the page has to grow for that. */
export function holdStill(shift) {
  const lacking = scrollY + shift + innerHeight - document.documentElement.scrollHeight;
  if (lacking > 0) story.style.minHeight = `${scrollY + shift + bounds().bottom - story.offsetTop + 1}px`;
  scrollBy(0, shift);
}

const toTop = (element) => rectOf(element).top - bounds().top - GAP_PX;
const toBottom = (element) => rectOf(element).bottom - bounds().bottom + GAP_PX;

export function showFrom(element) {
  scrollBy(0, toTop(element));
}

/**
 * Show the question, the newest line of the story above it, and as much of the form as then fits.
 * With no question, go no further than the start of `firstNew`.
 */
export function showLatest(firstNew) {
  story.style.minHeight = "";
  const form = now.querySelector(".first");
  const question = form?.querySelector("h2");
  // From move to move on a board, the board and its button stay where they are.
  const board = form?.querySelector(".board") ? form.querySelector(".buttons") : now.querySelector(".card .board");
  if (board) return scrollBy(0, toBottom(board));
  const lines = all("#feed .passage:not(details *)");
  const newest = lines.findLast((line) => line.querySelector(".prose, .talk, .referee")) ?? lines.at(-1);
  const composer = all(".composer").find((each) => each.offsetHeight); // A seat's rights can hide it.
  const end = form && !form.matches(".invitation") ? form : (composer ?? now);
  const shift = Math.min(toBottom(end), toTop(newest ?? now), firstNew && !question ? toTop(firstNew) : Infinity);
  const typing = end.contains(document.activeElement) && document.activeElement.matches("textarea, input");
  scrollBy(0, Math.max(shift, question ? toBottom(question) : shift, typing ? toBottom(document.activeElement) : shift));
}

const hasOriginalOnScreen = (copy) => all(`#feed [data-move="${copy.dataset.copies}"] .roll`).some(isOnScreen);

/** Recent rolls are repeated above the question only if `scroll` leaves them off the screen. */
export function keepInView(scroll) {
  scroll();
  for (const copy of all(".last-rolls > *")) copy.hidden = hasOriginalOnScreen(copy);
  scroll();
}

// Under a scrolling finger, a copy keeps its room.
addEventListener("scroll", () => {
  for (const copy of all(".last-rolls > *")) copy.style.visibility = hasOriginalOnScreen(copy) ? "hidden" : "";
}, { passive: true });

// A keyboard that opens takes half of the screen.
let height = innerHeight;
addEventListener("resize", () => {
  const hasKeyboard = innerHeight < height * 0.8 && document.activeElement.closest("#now .first, .composer");
  height = innerHeight;
  if (hasKeyboard) showLatest();
});

// How far this player has read, and the mark on what is new since.

import { all, make } from "./dom.js";
import { recall, remember } from "./memory.js";

const { dataset: page } = document.body;
const feed = document.getElementById("feed");
let wasAway = false;

export const isFirstVisit = () => !recall("read") && !Number(page.ownMove) && feed.querySelector(".title-page");

export function noteReading() {
  if (wasAway) markWhatIsNew();
  wasAway = document.hidden;
  if (!wasAway) remember("read", Number(page.move));
}

/** On a device that has not been here before, what is new is what followed the seat's last move. */
export function markWhatIsNew() {
  const read = recall("read") ?? Number(page.ownMove);
  const unread = all("[data-move]", feed).find((each) => each.dataset.move > read);
  const first = read ? (linkToMissed(read) ?? unread?.parentElement) : undefined;
  if (first) feed.querySelector(".first-new")?.classList.remove("first-new");
  first?.classList.add("first-new");
  return first;
}

/** The page holds only the last moves. If more than those are new, lead to the rest. */
function linkToMissed(read) {
  const earlier = feed.querySelector("[data-window]");
  const missed = page.move - earlier?.dataset.window - read;
  if (!(missed > 0)) return undefined;
  const text = `Read the first ${missed === 1 ? "move" : `${missed} moves`} that you missed`;
  earlier.replaceChildren(make("a", { href: `?open=missed&since=${read}`, "data-panel": "" }, text));
  return earlier.parentElement;
}

document.addEventListener("visibilitychange", () => (wasAway ||= document.hidden));

// How far this player has read, the mark on what is new since, and a sign of lines out of sight.
//
// A line is read once it has been on the screen. The mark moves up to the first line that has not.

import { all, make } from "./dom.js";
import { showChanges } from "./meanwhile.js";
import { recall, remember } from "./memory.js";
import { bounds } from "./scrolling.js";

const { dataset: page } = document.body;
const feed = document.getElementById("feed");
const sign = document.getElementById("unread");
const loadedAt = Number(page.move);
const seen = new Set();
let below = new Set();
let wasAway = document.hidden;

const moveOf = (line) => Number(line.dataset.move);
const lastOffThePage = () => page.move - (feed.querySelector("[data-window]")?.dataset.window ?? page.move);

/** List others' words and rolls, since the player last spoke. Whoever speaks has read what they want to. */
function linesIn(root) {
  const lines = all(".passage[data-seat]:not(details *)", root);
  const own = root === feed ? lines.findLastIndex((line) => line.matches(".spoken") && line.dataset.seat === page.seat) : -1;
  return lines.slice(own + 1).filter((line) => line.dataset.seat !== page.seat);
}

// Someone who has never been here has missed nothing.
remember("read", Math.min(Math.max(recall("read") ?? 0, Number(page.read)) || (lastOffThePage() && loadedAt), loadedAt));

export const hasReadNothing = () => !recall("read");

export function noteUpdate() {
  if (wasAway) markWhatIsNew();
  wasAway = document.hidden;
  noteReading();
}

export function noteReading() {
  if (!wasAway) advance();
  linkToMissed();
  showSign();
}

/** The server keeps the mark too, for another device, and since browsers forget after a week away. */
function keepBookmark() {
  if (page.seat) navigator.sendBeacon(`${page.here}/bookmark`, new URLSearchParams({ read: recall("read") }));
}

function advance() {
  const [dialog, read] = [document.querySelector("dialog[open]"), recall("read")];
  const missed = dialog?.querySelector("[data-since]");
  if (dialog && !missed) return;
  const lines = linesIn(missed ?? feed).filter((line) => moveOf(line) > read);
  const [wasBelow, screen] = [below, bounds()];
  below = new Set();
  for (const line of lines) {
    const { top, bottom, height } = line.getBoundingClientRect();
    if (top > screen.bottom - 20) below.add(line);
    else if (height && (bottom > screen.top + 20 || wasBelow.has(line))) seen.add(moveOf(line));
  }
  const [since, until] = missed ? [missed.dataset.since, missed.dataset.until] : [lastOffThePage(), page.move];
  const next = lines.find((line) => !seen.has(moveOf(line)));
  if (read >= since) remember("read", Math.max(read, next ? moveOf(next) - 1 : Number(until)));
}

/** Put the mark on the first part that is unread, and return that. */
export function markWhatIsNew() {
  const read = recall("read");
  const first = read ? (linkToMissed() ?? all("[data-move]", feed).find((each) => moveOf(each) > read)?.closest("[data-key]")) : undefined;
  if (first) feed.querySelector(".first-new")?.classList.remove("first-new");
  first?.classList.add("first-new");
  if (read && read < page.move) showChanges(read, page.move);
  return first;
}

/** The page holds only the last moves. If more than those are unread, lead to the rest. */
function linkToMissed() {
  const [earlier, read] = [feed.querySelector("[data-window]"), recall("read")];
  const missed = lastOffThePage() - read;
  if (!(missed > 0)) return earlier?.querySelector(".missed")?.remove();
  if (!earlier.querySelector(".missed")) {
    const skip = make("button", { type: "button", class: "plain" }, "Skip them");
    skip.addEventListener("click", () => (remember("read", lastOffThePage()), noteReading()));
    earlier.prepend(make("span", { class: "missed" }, make("a", { "data-panel": "" }), skip));
  }
  const link = earlier.querySelector(".missed a");
  link.href = `?open=missed&since=${read}`;
  link.textContent = `Read the first ${missed === 1 ? "move" : `${missed} moves`} that you missed`;
  return earlier.parentElement;
}

/** List the lines that have come while the page was open, and have not been on the screen. */
export const unseenLines = () => linesIn(feed).filter((line) => moveOf(line) > Math.max(loadedAt, recall("read")) && !seen.has(moveOf(line)));

function showSign() {
  const lines = unseenLines();
  sign.hidden = !lines.length;
  if (sign.hidden) return sign.replaceChildren();
  const [line, count] = [lines.at(-1), lines.length > 1 ? `${lines.length} new · ` : ""];
  const who = line.matches(".spoken") && line.parentElement.querySelector(".teller bdi").textContent;
  const words = line.querySelector(":scope > :is(p, div):not(.teller)");
  const how = line.querySelector(".secret") ? ", in secret" : "";
  sign.textContent = count + (who ? `${who}${how}: ${words.firstChild?.textContent ?? ""}` : words.textContent);
}

addEventListener("pagehide", keepBookmark);
addEventListener("scroll", noteReading, { capture: true, passive: true });
document.addEventListener("visibilitychange", () => {
  wasAway ||= document.hidden;
  if (document.hidden) keepBookmark();
});

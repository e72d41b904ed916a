// A table's page works without this script. With it, the page is live.
//
// An update lists by key the parts of each region that has changed. A part that is already there is left alone, and so
// are the caret, the focus and the half-written sentence inside it.

import { pointToNotices, watchNotices } from "./alerts.js";
import { markBoards } from "./board.js";
import { showCountdowns } from "./countdown.js";
import { all } from "./dom.js";
import { allDrafts, dropStruck, formOf, hasWords, restoreDrafts, setDraft, whenDraftsChange } from "./drafts.js";
import { follow } from "./live.js";
import { closePanel, dialog, whenPanelsChange } from "./panels.js";
import { isFirstVisit, markWhatIsNew, noteReading } from "./reading.js";
import { askForReceipts, dropAnsweredElsewhere, dropOutdatedRefusals, isOnItsWay, takeOverForms } from "./sending.js";
import { settle, settleAfter } from "./taps.js";
import { tagForms } from "./tagging.js";
import { placeOf, showUnsent } from "./unsent.js";

const { body } = document;
const feed = document.getElementById("feed");
const now = document.getElementById("now");
const title = document.title;
let lastCall;

function apply(update) {
  settleAfter(() => redraw(update));
  announce(update.call);
  noteReading();
  dropOutdatedRefusals();
  askForReceipts();
  pointToNotices();
  // A question with only one answer is not put to the player.
  if (!document.hidden) now.querySelector("[data-forced]:not([aria-busy]) button.primary")?.click();
}

function redraw(update) {
  const focused = document.activeElement;
  // What the player is writing stays where it is on the screen, even if it changes its box.
  const writing = focused.matches("textarea, input") && focused.value && focused.closest("#story") && isOnScreen(focused);
  const anchor = writing ? focused : (now.querySelector(".first") ?? now);
  const before = anchor.getBoundingClientRect().top;
  const wasAtTheEnd = isInSight(now);
  const { added, removed } = reconcile(update);
  Object.assign(body.dataset, { move: update.move, edition: update.edition });
  for (const part of added) enliven(part);
  if ([...added, ...removed].some((part) => part.querySelector("form[data-draft], data, .paused"))) reviewDrafts();
  if (!focused.isConnected) refocus(focused);
  const kept = writing && document.activeElement.matches("textarea, input") ? document.activeElement : anchor;
  if ((writing || wasAtTheEnd) && kept !== now && kept.isConnected) {
    scrollBy(0, kept.getBoundingClientRect().top - before);
  } else if (wasAtTheEnd && added.some((part) => part.closest("#feed, #now"))) {
    showLatest(added.find((part) => feed.contains(part) && part.querySelector("[data-move]")));
  }
}

/** Forms have come or gone, or a text has been struck. */
function reviewDrafts() {
  const struck = document.querySelector("[data-region=struck] data")?.value.split(" ") ?? [];
  dropStruck(struck);
  if (all("[data-quotes]", dialog).some((box) => struck.includes(box.dataset.quotes))) closePanel();
  for (const [id, draft] of allDrafts()) {
    if (formOf(id) || draft.sent || !draft.prompt) continue;
    if (hasWords(draft)) dropAnsweredElsewhere(id);
    else if (!now.querySelector(".paused")) setDraft(id, undefined);
  }
  showCards();
}

function showCards() {
  showUnsent(isOnItsWay);
  pointToNotices();
}

/** The link no longer works. Nothing can be sent, but what was being written is still shown. */
function shut() {
  closePanel();
  for (const part of all("#now > *, #tools > *, #sheets > *, .composer, .pause, .menu")) part.remove();
  announce("");
  showCards();
}

function reconcile(update) {
  const present = [...document.querySelectorAll("[data-key]")];
  const removed = present.filter((part) => part.parentElement.dataset.region in update.regions);
  const added = [];

  function partFor(key) {
    const hasKey = (part) => part.dataset.key === key;
    if (removed.some(hasKey)) return removed.splice(removed.findIndex(hasKey), 1)[0];
    const template = document.createElement("template");
    template.innerHTML = update.parts[key] ?? present.find(hasKey).outerHTML;
    added.push(template.content.firstElementChild);
    return added.at(-1);
  }

  const wanted = Object.entries(update.regions).map(([name, keys]) => [name, keys.map(partFor)]);
  for (const part of removed) part.remove();
  for (const [name, parts] of wanted) {
    const region = document.querySelector(`[data-region=${name}]`);
    parts.forEach((part, place) => {
      if (region.children[place] !== part) region.insertBefore(part, region.children[place] ?? null);
    });
  }
  return { added, removed };
}

function enliven(part) {
  part.classList.add("arrived");
  restoreDrafts(part);
  markBoards(part);
  tagForms(part);
  showCountdowns();
}

/** The focus was in a part that has gone. Find the same box again, or else the next prompt. */
function refocus(lost) {
  const { draft, card } = lost.closest("[data-draft], [data-card]")?.dataset ?? {};
  const isBox = lost.matches("textarea, input:not([type])");
  const twin = isBox ? placeOf(draft ?? card, lost.dataset.name ?? lost.name) : document.getElementById(lost.id);
  (twin ?? now.querySelector(".first h2") ?? now).focus({ preventScroll: true });
  if (twin && isBox) twin.setSelectionRange(lost.selectionStart, lost.selectionEnd);
}

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function isInSight(element) {
  const { top, height } = element.getBoundingClientRect();
  return height > 0 && top < innerHeight;
}

/** Scroll towards the end of the page, but not so far that `first` would go unread. */
function showLatest(first) {
  // From move to move on a board, the board and its button stay where they are.
  const board = now.querySelector(".first .board")?.closest("form").querySelector(".buttons") ?? now.querySelector(".card .board");
  if (board) return scrollBy(0, board.getBoundingClientRect().bottom - innerHeight + document.querySelector(".tabs").offsetHeight + 12);
  const margin = document.querySelector(".bar").offsetHeight + 16;
  const start = first ?? now.querySelector(".first") ?? now;
  scrollBy(0, start.getBoundingClientRect().top - margin - (first ? 0 : innerHeight / 5));
}

function announce(call) {
  body.classList.toggle("called", Boolean(call));
  document.title = call ? `● Your move · ${title}` : title;
  if (call !== lastCall) document.getElementById("announcer").textContent = call && `Your move: ${call}`;
  lastCall = call;
}

function showPane(name) {
  body.dataset.pane = name;
  for (const tab of document.querySelectorAll(".tabs a")) {
    if (tab.dataset.pane === name) tab.setAttribute("aria-current", "true");
    else tab.removeAttribute("aria-current");
  }
}

document.querySelector(".tabs").addEventListener("click", (event) => {
  const name = event.target.closest("a")?.dataset.pane;
  if (!name) return;
  event.preventDefault();
  showPane(name);
  if (name === "story") showLatest();
  else scrollTo(0, 0);
  pointToNotices();
});

const onward = document.getElementById("onward");
new IntersectionObserver((seen) => (onward.hidden = seen.at(-1).isIntersecting), {
  rootMargin: "100000px 0px -60px", // Once the prompts have been reached, all the way down counts.
}).observe(now);

history.scrollRestoration = "manual";
showPane("story");
restoreDrafts(document);
markBoards(document);
tagForms(document);
showCountdowns();
whenDraftsChange(showCards);
whenPanelsChange(showCards);
reviewDrafts();
askForReceipts();
const firstNew = markWhatIsNew();
if (!isFirstVisit()) showLatest(firstNew);

watchNotices((notice) => {
  showPane("story");
  notice.scrollIntoView({ block: "center" });
  pointToNotices();
});

const catchUp = follow(apply, shut);
takeOverForms((form) => {
  catchUp();
  settle(); // All of it, since a phone sends a tap that hits nothing to whatever is nearest.
  const showsInPlace = form.matches(".composer, .words, .steps") || form.elements.do?.value === "set" || now.contains(form) || !form.isConnected;
  if (dialog.contains(form)) closePanel();
  if (showsInPlace) return;
  // What comes of a pause, a ruling or an undo shows where the prompts are.
  showPane("story");
  showLatest();
});

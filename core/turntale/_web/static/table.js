// A table's page works without this script. With it, the page is live.
//
// An update lists each region's parts by key. A part that is already there is left alone, and so
// are the caret, the focus and the half-written sentence inside it.

import { markBoards } from "./board.js";
import { offerUnsent, restoreDrafts } from "./drafts.js";
import { follow } from "./live.js";
import { recall, remember } from "./memory.js";
import { takeOverForms } from "./sending.js";

const { body } = document;
const feed = document.getElementById("feed");
const now = document.getElementById("now");
const title = document.title;
let lastCall;
let wasAway = false;

function apply(update) {
  const focused = document.activeElement;
  // What the player is busy with stays where it is on the screen.
  const anchor = (focused.value && focused.closest("#story form")) || now.querySelector(".first") || now;
  const before = anchor.getBoundingClientRect().top;
  const wasAtTheEnd = isInSight(now);
  const { added, removed } = reconcile(update);
  Object.assign(body.dataset, { move: update.move, edition: update.edition });
  for (const part of added) enliven(part);
  offerUnsent(removed);
  if (!focused.isConnected) refocus(focused);
  if (wasAtTheEnd && anchor !== now && anchor.isConnected) {
    scrollBy(0, anchor.getBoundingClientRect().top - before);
  } else if (wasAtTheEnd && added.some((part) => part.closest("#feed, #now"))) {
    showLatest(added.find((part) => feed.contains(part) && part.querySelector("[data-move]")));
  }
  announce(update.call);
  noteReading();
}

function reconcile(update) {
  const present = [...document.querySelectorAll("[data-key]")];
  const removed = [...present];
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
}

/** The focus was in a part that has gone. Find the same input again, or else the next prompt. */
function refocus(lost) {
  const draft = lost.form?.ariaBusy === "true" ? null : lost.form?.dataset.draft;
  const form = draft && document.querySelector(`form[data-draft="${CSS.escape(draft)}"]`);
  const twin = form ? form.elements[lost.name] : document.getElementById(lost.id);
  const next = twin?.focus ? twin : (now.querySelector(".first h2") ?? now);
  next.focus({ preventScroll: true });
  if (next === twin && lost.selectionStart) twin.setSelectionRange(lost.selectionStart, lost.selectionEnd);
}

function isInSight(element) {
  const { top, height } = element.getBoundingClientRect();
  return height > 0 && top < innerHeight;
}

/** Scroll towards the end of the page, but not so far that `first` would go unread. */
function showLatest(first) {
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

function noteReading() {
  if (wasAway) markWhatIsNew();
  wasAway = document.hidden;
  if (!wasAway) remember("read", Number(body.dataset.move));
}

/** On a device that has not been here before, what is new is what followed the seat's last move. */
function markWhatIsNew() {
  const read = recall("read") ?? Number(body.dataset.ownMove);
  const unread = [...feed.querySelectorAll("[data-move]")].find((each) => each.dataset.move > read);
  const first = read ? unread?.parentElement : undefined;
  if (first) feed.querySelector(".first-new")?.classList.remove("first-new");
  first?.classList.add("first-new");
  return first;
}

function showPane(name) {
  body.dataset.pane = name;
  for (const tab of document.querySelectorAll(".tabs a")) {
    if (tab.dataset.pane === name) tab.ariaCurrent = "true";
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
});

document.addEventListener("visibilitychange", () => (wasAway ||= document.hidden));

const onward = document.getElementById("onward");
new IntersectionObserver((seen) => (onward.hidden = seen.at(-1).isIntersecting), {
  rootMargin: "100000px 0px -60px", // Once the prompts have been reached, all the way down counts.
}).observe(now);

history.scrollRestoration = "manual";
showPane("story");
restoreDrafts(document);
markBoards(document);
const firstNew = markWhatIsNew();
const isFirstVisit = !recall("read") && !Number(body.dataset.ownMove) && feed.querySelector(".title-page");
if (!isFirstVisit) showLatest(firstNew);

const catchUp = follow(apply);
takeOverForms((form) => {
  catchUp();
  // What comes of a pause, a ruling or an undo shows where the prompts are.
  if (!form.closest("#now, .composer, .words")) {
    showPane("story");
    showLatest();
  }
});

// A table's page works without this script. With it, the page is live.
//
// An update lists by key the parts of each region that has changed. A part that is already there is
// left alone. One that is a new version of the same question or sheet is changed in place.

import { pointToNotices, watchNotices } from "./alerts.js";
import { showCountdowns } from "./countdown.js";
import { all } from "./dom.js";
import { allDrafts, dropStruck, formOf, hasWords, setDraft, whenDraftsChange } from "./drafts.js";
import { follow } from "./live.js";
import { hideChanges, refreshChanges } from "./meanwhile.js";
import { adopt, morph } from "./morph.js";
import { closePanel, dialog, enliven, refreshPanel, whenPanelsChange } from "./panels.js";
import { hasReadNothing, markWhatIsNew, noteReading, noteUpdate, unseenLines } from "./reading.js";
import { holdStill, isAtTheEnd, isOnScreen, keepInView, showFrom, showLatest } from "./scrolling.js";
import { askForReceipts, dropAnsweredElsewhere, dropOutdatedRefusals, isOnItsWay, takeOverForms, whenAccepted } from "./sending.js";
import { showSketches } from "./sketch.js";
import { settle, settleAfter } from "./taps.js";
import { placeOf, showUnsent } from "./unsent.js";

const { body } = document;
const feed = document.getElementById("feed");
const now = document.getElementById("now");
let lastCall;

function apply(update) {
  settleAfter(() => redraw(update));
  announce(update.call);
  refreshPanel();
  refreshChanges();
  noteUpdate();
  dropOutdatedRefusals();
  askForReceipts();
  pointToNotices();
  document.dispatchEvent(new Event("updated"));
  // A question with only one answer is not put to the player.
  if (!document.hidden) now.querySelector("[data-forced]:not([aria-busy]) button.primary")?.click();
}

function redraw(update) {
  const focused = document.activeElement;
  // What the player is writing stays where it is on the screen, even if it changes its box.
  const writing = focused.matches("textarea, input") && focused.value && focused.closest("#story") && isOnScreen(focused);
  const anchor = writing ? focused : (now.querySelector(".first") ?? now);
  const before = anchor.getBoundingClientRect().top;
  const wasAtTheEnd = isAtTheEnd();
  const { added, removed } = reconcile(update);
  Object.assign(body.dataset, { move: update.move, edition: update.edition });
  for (const part of added) enliven(part);
  showCountdowns();
  if ([...added, ...removed].some((part) => part.querySelector("form[data-draft], data, .paused"))) reviewDrafts();
  if (added.some((part) => part.querySelector(".reloads"))) document.querySelector(".refusal")?.remove();
  if (!focused.isConnected) refocus(focused);
  const kept = writing && document.activeElement.matches("textarea, input") ? document.activeElement : anchor;
  keepInView(() => {
    if ((writing || wasAtTheEnd) && kept !== now && kept.isConnected) {
      holdStill(kept.getBoundingClientRect().top - before);
    } else if (wasAtTheEnd && added.some((part) => part.closest("#feed, #now"))) {
      showLatest(added.find((part) => feed.contains(part) && part.querySelector("[data-move]")));
    }
  });
}

/** Forms have come or gone, or a text has been struck. */
function reviewDrafts() {
  const struck = dropStruck();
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
  hideChanges();
  for (const part of all("#now > *, #later > *, #tools > *, #sheets > *, .composer, .pause, .menu")) part.remove();
  announce("");
  showCards();
}

function reconcile(update) {
  const present = [...document.querySelectorAll("[data-key]")];
  const removed = present.filter((part) => part.parentElement.dataset.region in update.regions);
  const added = [];

  function partFor(key, region) {
    const hasKey = (part) => part.dataset.key === key;
    if (removed.some(hasKey)) return removed.splice(removed.findIndex(hasKey), 1)[0];
    const template = document.createElement("template");
    template.innerHTML = update.parts[key] ?? present.find(hasKey).outerHTML;
    const fresh = template.content.firstElementChild;
    const isEarlier = (part) => part.parentElement.dataset.region === region && !update.regions[region].includes(part.dataset.key) && subjectOf(part) === subjectOf(fresh);
    const earlier = subjectOf(fresh) && removed.find(isEarlier);
    if (earlier) renew(removed.splice(removed.indexOf(earlier), 1)[0], fresh);
    else adopt(fresh).classList.add("arrived");
    added.push(earlier || fresh);
    return added.at(-1);
  }

  const wanted = Object.entries(update.regions).map(([name, keys]) => [name, keys.map((key) => partFor(key, name))]);
  for (const part of removed) part.remove();
  for (const [name, parts] of wanted) {
    const region = document.querySelector(`[data-region=${name}]`);
    parts.forEach((part, place) => {
      if (region.children[place] !== part) region.insertBefore(part, region.children[place] ?? null);
    });
  }
  return { added, removed };
}

const subjectOf = ({ firstElementChild: inner }) => inner?.dataset.draft ?? inner?.dataset.sheet;

function renew(part, fresh) {
  const idOf = (each) => each.querySelector("[name=prompt]")?.value;
  if (idOf(part) !== idOf(fresh)) part.firstElementChild.removeAttribute("aria-busy");
  morph(part, fresh);
}

/** The focus was in a part that has gone. Find the same box again, or else the next prompt. */
function refocus(lost) {
  const { draft, card } = lost.closest("[data-draft], [data-card]")?.dataset ?? {};
  const isBox = lost.matches("textarea, input:not([type])");
  const twin = isBox ? placeOf(draft ?? card, lost.dataset.name ?? lost.name) : document.getElementById(lost.id);
  (twin ?? now.querySelector(".first h2") ?? now).focus({ preventScroll: true });
  if (twin && isBox) twin.setSelectionRange(lost.selectionStart, lost.selectionEnd);
}

function announce(call) {
  body.classList.toggle("called", Boolean(call));
  const { title } = document.querySelector(".titles h1").dataset;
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
  noteReading();
});

document.getElementById("unread").addEventListener("click", () => {
  showPane("story");
  showFrom(unseenLines()[0]);
  noteReading();
});

const onward = document.getElementById("onward");
new IntersectionObserver((seen) => (onward.hidden = seen.at(-1).isIntersecting), {
  rootMargin: "100000px 0px -60px", // Once the prompts have been reached, all the way down counts.
}).observe(now);

history.scrollRestoration = "manual";
showPane("story");
all("[data-key]").forEach(adopt);
enliven(document);
showCountdowns();
whenDraftsChange(showCards);
whenDraftsChange(() => showSketches(document));
whenPanelsChange((lost) => {
  showCards();
  if (lost) refocus(lost);
  noteReading();
});
reviewDrafts();
askForReceipts();
const firstNew = markWhatIsNew();
keepInView(() => {
  if (!hasReadNothing()) showLatest();
  if (firstNew?.getBoundingClientRect().top < 0) showFrom(firstNew);
});
noteReading();

watchNotices((notice) => {
  showPane("story");
  notice.scrollIntoView({ block: "center" });
  pointToNotices();
});

const catchUp = follow(apply, shut);
takeOverForms();
whenAccepted((form) => {
  catchUp();
  hideChanges();
  if (form.matches(".steps")) return; // More taps may be on their way.
  settle(); // All of it, since a phone sends a tap that hits nothing to whatever is nearest.
  const showsInPlace = form.matches(".composer, .words, .prompt") || form.elements.do?.value === "set" || now.contains(form) || !form.isConnected;
  if (dialog.contains(form)) closePanel();
  if (showsInPlace) return;
  // What comes of a pause, a ruling or an undo shows where the prompts are.
  showPane("story");
  showLatest();
});

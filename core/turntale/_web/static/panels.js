// The menu, and the small pages that open in a dialog.

import { markBoards } from "./board.js";
import { restoreDrafts, saveDraft } from "./drafts.js";
import { adopt, morph } from "./morph.js";
import { ask } from "./network.js";
import { refresher } from "./refreshing.js";
import { complain } from "./sending.js";
import { showSketches } from "./sketch.js";
import { tagForms } from "./tagging.js";
import { showTimes } from "./times.js";
import { settle, settleAfter } from "./taps.js";

export const dialog = document.getElementById("dialog");
const menu = document.querySelector(".menu");
const UNREACHABLE = { code: "unreachable", message: "The table cannot be reached. Try again in a moment." };
let changed, address;

/** `then(lost)` is called when a panel has opened, changed or closed. `lost` had the focus, if it has gone. */
export function whenPanelsChange(then) {
  changed = then;
}

/** Bring to life what has come from the server. */
export function enliven(element) {
  restoreDrafts(element);
  markBoards(element);
  showSketches(element);
  tagForms(element);
  showTimes(element);
}

export function closePanel(lost) {
  if (!dialog.firstChild) return;
  address = undefined;
  dialog.close();
  dialog.replaceChildren();
  changed(lost);
  settle();
}

async function openPanel(link) {
  const reply = await ask(link.href);
  if (!reply?.page) return complain(undefined, reply?.error ?? UNREACHABLE);
  address = link.href;
  dialog.close(); // One panel can lead to another, and opening is what moves the focus.
  dialog.replaceChildren(adopt(reply.page.getElementById("panel")));
  enliven(dialog);
  dialog.showModal();
  changed();
  settle([dialog.firstChild]);
  if (reply.page.body.dataset.move !== document.body.dataset.move) refreshPanel();
}

/** A panel whose subject has gone closes, and says why. What was typed in it is kept. */
export const refreshPanel = refresher(
  () => !dialog.querySelector("[aria-busy=true]") && address, // Its own move would close it.
  ({ page, error }) => {
    if (error) {
      const refusal = dialog.querySelector(".refusal");
      closePanel(document.activeElement);
      return complain(undefined, refusal ? { code: refusal.dataset.code, message: refusal.textContent } : error);
    }
    settleAfter(() => morph(dialog.firstChild, page.getElementById("panel")));
    enliven(dialog);
    changed();
  },
);

dialog.addEventListener("refused", refreshPanel);
dialog.addEventListener("close", () => dialog.open || closePanel());

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[data-panel]");
  const idea = target.closest("[data-fills]");
  if (!target.closest(".menu summary")) menu.open = false;
  if (link || target.closest("dialog .close")) event.preventDefault();
  if (link) openPanel(link);
  else if (target.closest("dialog .close")) closePanel();
  else if (idea) {
    // An idea takes the place of another idea, but never of the player's own words.
    const ideas = [...idea.parentElement.children].map((each) => each.textContent);
    fill(document.getElementById(idea.dataset.fills), idea.textContent, idea.dataset.quotes, ideas);
  } else if (target.closest("[data-reuses]")) {
    const { value, dataset } = target.closest("form").elements.text;
    closePanel();
    document.querySelector(".tabs [data-pane=story]").click();
    fill(document.querySelector("#now .first textarea") ?? document.getElementById("say"), value, dataset.quotes);
  }
});

function fill(input, text, quoted, replaceable = []) {
  const own = [input.defaultValue, ...replaceable].includes(input.value) ? "" : input.value.trim();
  input.value = `${own} ${text}`.trim();
  if (quoted) input.dataset.quotes = quoted;
  input.focus();
  saveDraft(input.form);
}

document.addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));

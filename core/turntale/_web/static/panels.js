// The menu, and the small pages that open in a dialog.

import { markBoards } from "./board.js";
import { restoreDrafts, saveDraft } from "./drafts.js";
import { ask } from "./network.js";
import { complain } from "./sending.js";
import { tagForms } from "./tagging.js";
import { settle } from "./taps.js";

export const dialog = document.getElementById("dialog");
const menu = document.querySelector(".menu");
const UNREACHABLE = { code: "unreachable", message: "The table cannot be reached. Try again in a moment." };
let changed;

/** `then` is called when a panel has opened or closed. */
export function whenPanelsChange(then) {
  changed = then;
}

export function closePanel() {
  if (!dialog.firstChild) return;
  dialog.close();
  dialog.replaceChildren();
  changed();
  settle();
}

async function openPanel(link) {
  const reply = await ask(link.href);
  if (!reply?.html) return complain(undefined, reply?.error ?? UNREACHABLE);
  dialog.close(); // One panel can lead to another, and opening is what moves the focus.
  dialog.replaceChildren(new DOMParser().parseFromString(reply.html, "text/html").getElementById("panel"));
  restoreDrafts(dialog);
  markBoards(dialog);
  tagForms(dialog);
  dialog.showModal();
  changed();
  settle([dialog.firstChild]);
}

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
    const input = document.getElementById(idea.dataset.fills);
    const ideas = [...idea.parentElement.children].map((each) => each.textContent);
    const own = [input.defaultValue, ...ideas].includes(input.value) ? "" : input.value.trim();
    input.value = `${own} ${idea.textContent}`.trim();
    if (idea.dataset.quotes) input.dataset.quotes = idea.dataset.quotes;
    input.focus();
    saveDraft(input.form);
  }
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));

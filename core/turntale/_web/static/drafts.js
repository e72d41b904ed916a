// Drafts: whatever has been put into a form with `data-draft`, and has not reached the table.
//
// The stored draft is the truth, and each tab's forms only show it. It is named for one asking of
// one question. It ends in three ways and no other: the table has it, its player discards it, or
// the text that it was made from is struck. While it has no form, `unsent.js` keeps it in sight.
//
// A draft has its form's `title`, `secret`, `opens` and `prompt`; its `hidden` inputs that must last:
// `once`, and `after`, the move that the page showed when it was begun; `boxes`, each text that differs
// from the form's own; `picks`, the other inputs, if any does; and `sent`, what was posted and has
// had no reply.

import { all, make } from "./dom.js";
import { namesUnder, recall, remember, watch } from "./memory.js";

const listeners = [];
let struckBefore = 0;

const isBox = (input) => input.matches("textarea, input:not([type], .faces)");
const isTicked = (input) => input.type === "radio" || input.type === "checkbox";
const inputsOf = (form) => all("[name]:not(button, [type=hidden], [type=file], [name=sure])", form);
const nameOf = (box) => box.dataset.name ?? box.name;

export const formOf = (id) => all("form[data-draft]").find((form) => form.dataset.draft === id);
export const boxOf = (form, name) => inputsOf(form).find((input) => nameOf(input) === name);
export const sketchIn = (draft) => draft.picks?.find(([name, marks]) => name.startsWith("marks.") && marks)?.[1];
export const hasWords = (draft) => draft.boxes.some(({ text }) => text.trim()) || Boolean(sketchIn(draft));
export const allDrafts = () => namesUnder("draft.").filter(draftOf).map((id) => [id, draftOf(id)]);
export const newOnce = () => crypto.getRandomValues(new Uint32Array(4)).join("");
export const whenDraftsChange = (listener) => listeners.push(listener);

/** Whatever else is stored under a draft's name is passed over, so that it cannot break the page. */
export function draftOf(id) {
  const draft = recall(`draft.${id}`);
  return draft?.boxes ? draft : undefined;
}

/** Store a draft, or with none, end it. */
export function setDraft(id, draft) {
  const isEmpty = !draft || !(draft.boxes.length || draft.picks || draft.sent);
  remember(`draft.${id}`, isEmpty ? undefined : draft);
  refresh(id);
}

function refresh(id) {
  const form = formOf(id);
  if (form) show(form, draftOf(id));
  for (const listener of listeners) listener();
}

/** Return the move that a form was made from. The table refuses it if its subject has changed since. */
export function madeFrom(form) {
  return draftOf(form.dataset.draft)?.hidden.after ?? form.elements.after?.value ?? document.body.dataset.move;
}

/** Its player has been told what changed, so the form is now made from the page as it is. */
export function lookAgain(form) {
  const { move } = document.body.dataset;
  const draft = draftOf(form.dataset.draft);
  if (form.elements.after) form.elements.after.value = move;
  if (draft) setDraft(form.dataset.draft, { ...draft, hidden: { ...draft.hidden, after: move } });
}

export function saveDraft(form, changes = {}) {
  const id = form?.dataset.draft;
  if (!id) return;
  const { title, secret, opens } = form.dataset;
  const others = inputsOf(form).filter((input) => !isBox(input));
  const picks = others.filter((input) => !isTicked(input) || input.checked);
  setDraft(id, {
    title,
    opens,
    secret: secret !== undefined,
    prompt: form.elements.prompt?.value,
    hidden: { once: form.elements.once?.value, after: madeFrom(form) },
    boxes: inputsOf(form).filter((input) => isBox(input) && isChanged(input)).map(describe),
    picks: others.some(isChanged) ? picks.map(({ name, value }) => [name, value]) : undefined,
    sent: draftOf(id)?.sent,
    ...changes,
  });
}

function isChanged(input) {
  if (isTicked(input)) return input.checked !== input.defaultChecked;
  return input.value !== startOf(input);
}

function startOf(input) {
  return input.options ? ([...input.options].find((each) => each.defaultSelected)?.value ?? "") : input.defaultValue;
}

function describe(box) {
  const label = box.labels[0]?.firstChild.textContent.trim();
  return { name: nameOf(box), text: box.value, label, quotes: box.dataset.quotes };
}

export function restoreDrafts(root) {
  for (const form of all("form[data-draft]", root)) {
    const draft = draftOf(form.dataset.draft);
    // On a slow connection, writing can begin before this script has come.
    if (!draft && inputsOf(form).some((input) => isBox(input) && isChanged(input))) saveDraft(form);
    if (!draft) continue;
    form.querySelector(":scope > details:not(.quiet)")?.setAttribute("open", "");
    show(form, draft);
  }
}

/** An input that is already right is left alone, and so is the caret in it. */
function show(form, draft) {
  const picks = [...(draft?.picks ?? [])];
  for (const input of inputsOf(form)) {
    const fits = ([name, value]) => name === input.name && (!isTicked(input) || value === input.value);
    const picked = picks.some(fits) ? picks.splice(picks.findIndex(fits), 1)[0][1] : undefined;
    if (isTicked(input)) {
      input.checked = draft?.picks ? picked !== undefined : input.defaultChecked;
    } else {
      const value = draft?.boxes.find(({ name }) => name === nameOf(input))?.text ?? picked ?? startOf(input);
      if (input.value !== value) input.value = value;
    }
  }
  for (const input of all(".gone input:not(:checked)", form)) input.closest(".gone").remove();
  for (const [name, value] of picks) if (value) showGone(form, name, value);
  if (draft?.hidden.once && form.elements.once) form.elements.once.value = draft.hidden.once;
}

/** A choice that is no longer offered stays ticked, so that the form never means something else unseen. */
function showGone(form, name, value) {
  const sibling = inputsOf(form).find((input) => input.name === name);
  const input = make("input", { type: sibling?.type ?? "checkbox", name, value });
  const label = make("label", {}, input, make("span", {}, "What you chose is no longer on offer"));
  (sibling?.closest(".options, .chips") ?? form.querySelector(".buttons")).before(make("div", { class: "options gone" }, label));
  input.checked = true;
}

/** The table has these `texts`. Take them out of the draft, and leave what was typed since. */
export function takeOut(id, texts) {
  const draft = draftOf(id);
  const once = newOnce();
  if (formOf(id)?.elements.once) formOf(id).elements.once.value = once;
  if (id === "say") formOf(id)?.elements.text.removeAttribute("data-quotes");
  if (!draft) return;
  const isAmendment = id.startsWith("amend."); // It replaces a text, so half of one is no use.
  const longestFirst = texts.map((text) => text.trim()).sort((a, b) => b.length - a.length);
  const boxes = draft.boxes.map((box) => {
    const isSent = (text) => box.text.trim() === text || (!isAmendment && box.text.trim().startsWith(text) && !isMidWord(box.text.trim(), text.length));
    const sent = longestFirst.find(isSent) ?? "";
    return { ...box, text: box.text.trimStart().slice(sent.length).trimStart() };
  });
  setDraft(id, { ...draft, hidden: { once }, boxes: boxes.filter(({ text }) => text), picks: undefined, sent: undefined });
}

const isMidWord = (text, place) => /^[\p{L}\p{N}]{2}$/u.test(text.slice(Math.max(place - 1, 0), place + 1));

/** End what was made from texts that the page lists as struck, and return their ids. */
export function dropStruck() {
  const struck = document.querySelector("data.struck")?.value.match(/\S+/g) ?? [];
  if (struck.length > struckBefore) for (const refusal of all(".refusal")) refusal.remove(); // It may quote one.
  struckBefore = struck.length;
  for (const [id, draft] of allDrafts()) {
    const boxes = draft.boxes.filter(({ quotes }) => !struck.includes(quotes));
    if (boxes.length < draft.boxes.length) setDraft(id, { ...draft, boxes, sent: undefined });
  }
  return struck;
}

watch("draft.", refresh);
document.addEventListener("input", ({ target }) => saveDraft(target.form));

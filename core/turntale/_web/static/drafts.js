// Drafts: whatever has been put into a form with `data-draft`, and has not reached the table.
//
// The stored draft is the truth, and each tab's forms only show it. It is named for one asking of
// one question. It ends in three ways and no other: the table has it, its player discards it, or
// the text that it was made from is struck. While it has no form, `unsent.js` keeps it in sight.
//
// A draft has its form's `title`, `secret`, `opens` and `prompt`; its `hidden` inputs that must last;
// `boxes`, each text that differs from the form's own; `picks`, the other inputs, if any does; and
// `sent`, what was posted and has had no reply.

import { all } from "./dom.js";
import { namesUnder, recall, remember, watch } from "./memory.js";

const LASTING = ["once", "after"];
const listeners = [];

const isBox = (input) => input.matches("textarea, input:not([type], .faces)");
const isTicked = (input) => input.type === "radio" || input.type === "checkbox";
const inputsOf = (form) => all("[name]:not(button, [type=hidden], [name=sure])", form);
const nameOf = (box) => box.dataset.name ?? box.name;

export const formOf = (id) => all("form[data-draft]").find((form) => form.dataset.draft === id);
export const boxOf = (form, name) => inputsOf(form).find((input) => nameOf(input) === name);
export const hasWords = (draft) => draft.boxes.some(({ text }) => text.trim());
export const allDrafts = () => namesUnder("draft.").filter(draftOf).map((id) => [id, draftOf(id)]);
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

export function saveDraft(form, changes = {}) {
  const id = form?.dataset.draft;
  if (!id) return;
  const { title, secret, opens } = form.dataset;
  const others = inputsOf(form).filter((input) => !isBox(input));
  const picks = others.filter((input) => !isTicked(input) || input.checked);
  const hidden = LASTING.filter((name) => form.elements[name]).map((name) => [name, form.elements[name].value]);
  setDraft(id, {
    title,
    opens,
    secret: secret !== undefined,
    prompt: form.elements.prompt?.value,
    hidden: Object.fromEntries(hidden),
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
  for (const [name, value] of Object.entries(draft?.hidden ?? {})) form.elements[name].value = value;
}

/** The table has these `texts`. Take them out of the draft, and leave what was typed since. */
export function takeOut(id, texts) {
  const draft = draftOf(id);
  const once = crypto.getRandomValues(new Uint32Array(4)).join("");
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
  const hidden = draft.hidden.once ? { once } : {};
  setDraft(id, { ...draft, hidden, boxes: boxes.filter(({ text }) => text), picks: undefined, sent: undefined });
}

const isMidWord = (text, place) => /^[\p{L}\p{N}]{2}$/u.test(text.slice(Math.max(place - 1, 0), place + 1));

export function dropStruck(struck) {
  for (const [id, draft] of allDrafts()) {
    const boxes = draft.boxes.filter(({ quotes }) => !struck.includes(quotes));
    if (boxes.length < draft.boxes.length) setDraft(id, { ...draft, boxes, sent: undefined });
  }
}

watch("draft.", refresh);
document.addEventListener("input", ({ target }) => saveDraft(target.form));

// A card for each draft that has no form on the page. The player can go on writing in it.

import { all, make } from "./dom.js";
import { allDrafts, boxOf, draftOf, formOf, hasWords, saveDraft, setDraft, sketchIn } from "./drafts.js";

const shelf = document.getElementById("unsent");
const cardOf = (id) => [...shelf.children].find((card) => card.dataset.card === id);
const keyOf = (id) => id.split(".").slice(3).join("."); // The id is `answer.14.1.KEY`.

/** Return the box that holds a draft's text now, in its form or else on its card. */
export function placeOf(id, name) {
  if (formOf(id)) return boxOf(formOf(id), name);
  return cardOf(id) && all("textarea", cardOf(id)).find((box) => box.dataset.name === name);
}

/** `needsNoCard(id)` picks out drafts such as one that is being sent just as it is. */
export function showUnsent(needsNoCard) {
  const isPaused = Boolean(document.querySelector(".paused"));
  const formless = allDrafts().filter(([id]) => !formOf(id));
  const wanted = new Map(formless.filter(([id, draft]) => hasWords(draft) && !needsNoCard(id)));
  for (const card of [...shelf.children]) {
    const isBeingEmptied = card.contains(document.activeElement) && formless.some(([id]) => id === card.dataset.card);
    if (!wanted.has(card.dataset.card) && !isBeingEmptied) card.remove();
  }
  for (const [id, draft] of wanted) fill(cardOf(id) ?? shelf.appendChild(newCard(id)), id, draft, isPaused);
}

function newCard(id) {
  const card = make("section", { class: "notice", "data-card": id, "data-alert": "You have words that are not sent." });
  card.append(make("h2", { dir: "auto" }), make("p"), make("div"), make("div", { class: "buttons" }));
  card.addEventListener("input", ({ target: { dataset, value } }) => {
    const draft = draftOf(id);
    setDraft(id, { ...draft, boxes: draft.boxes.map((box) => (box.name === dataset.name ? { ...box, text: value } : box)) });
  });
  return card;
}

function fill(card, id, draft, isPaused) {
  const [heading, why, fields, buttons] = card.children;
  heading.textContent = `Not sent: ${draft.title}`;
  why.textContent = reasonFor(draft, isPaused) + (sketchIn(draft) ? " It has a sketch." : "");
  for (const box of all("textarea", fields)) {
    if (!draft.boxes.some(({ name }) => name === box.dataset.name)) box.parentElement.remove();
  }
  for (const { name, label, text } of draft.boxes) {
    const box = placeOf(id, name) ?? make("textarea", { "data-name": name, dir: "auto", "aria-label": `Not sent: ${label ?? draft.title}` });
    if (!box.isConnected) fields.append(make("div", { class: "field" }, make("small", {}, label ?? ""), box));
    if (box.value !== text) box.value = text;
  }
  const ways = waysFor(id, draft, isPaused);
  if (buttons.textContent !== ways.map((way) => way.textContent).join("")) buttons.replaceChildren(...ways);
}

function reasonFor(draft, isPaused) {
  if (draft.sent) return "This is not known to have reached the table. It is kept until it is.";
  if (!draft.prompt) return "Your draft is kept.";
  if (isPaused) return "Your draft is kept while the table is paused.";
  return "Its question has closed. Your draft is kept.";
}

function waysFor(id, draft, isPaused) {
  const twin = () => all("form[data-prompt]").find((form) => form.dataset.prompt === keyOf(id));
  const action = () => all(".actions a").find((link) => link.textContent === draft.title);
  const composer = () => formOf("say");
  return [
    draft.opens && make("a", { class: "button", href: draft.opens, ...(draft.opens.includes("open=story") ? {} : { "data-panel": "" }) }, "Go on with it"),
    draft.prompt && twin() && button("Put it in the open question", () => moveTo(twin(), id)),
    draft.prompt && !twin() && action() && button("Go on with it", () => moveToAction(action(), id)),
    !draft.secret && !sketchIn(draft) && !isPaused && composer() && button("Move it to the message box", () => moveTo(composer(), id)),
    button("Discard it", () => setDraft(id, undefined)),
  ].filter(Boolean);
}

function button(text, act) {
  const made = make("button", { type: "button" }, text);
  made.addEventListener("click", act);
  return made;
}

/** An action asks the same as a question that has closed. Open it with that question's draft. */
function moveToAction(link, id) {
  const to = `act.${new URLSearchParams(link.search).get("action")}`;
  if (!draftOf(to)) {
    setDraft(to, { ...draftOf(id), prompt: undefined, opens: link.search, hidden: {} });
    setDraft(id, undefined);
  }
  link.click();
}

/** Add a draft's texts to what another form already holds. */
function moveTo(form, id) {
  let box;
  for (const { name, text } of draftOf(id).boxes) {
    box = boxOf(form, name) ?? form.querySelector("textarea, input:not([type])");
    if (!box) return;
    const held = box.value === box.defaultValue ? "" : box.value;
    box.value = [held, text].filter(Boolean).join(box.type === "text" ? " " : "\n");
  }
  const marks = form.querySelector("[name^='marks.']");
  if (marks && sketchIn(draftOf(id))) marks.value = JSON.stringify([marks.value || "[]", sketchIn(draftOf(id))].flatMap((each) => JSON.parse(each)));
  form.querySelector("details:not(.quiet)")?.setAttribute("open", "");
  saveDraft(form);
  setDraft(id, undefined);
  box?.focus();
}

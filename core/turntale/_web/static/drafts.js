// A form with `data-draft` keeps what was typed into it until it has been sent.

import { recall, remember } from "./memory.js";

const inputsOf = (form) => [...form.querySelectorAll("[name]:not(button, [type=hidden])")];
const isTicked = (input) => input.type === "radio" || input.type === "checkbox";
const nameOf = (form) => `draft.${form.dataset.draft}`;

// The next prompt can arrive before the reply does, and must not inherit the answer just given.
const inFlight = new Set();

/** Run `send`, which resolves to a refusal or to nothing. Only a refused draft is kept. */
export async function sendDraft(form, send) {
  inFlight.add(nameOf(form));
  const refusal = await send();
  inFlight.delete(nameOf(form));
  if (!refusal) remember(nameOf(form), undefined);
  else if (!form.isConnected) {
    restoreDrafts(document.getElementById("now"));
    offerUnsent([form.parentElement]);
  }
  return refusal;
}

export function saveDraft(form) {
  if (!form?.dataset.draft) return;
  const filled = inputsOf(form).filter((input) => !isTicked(input) || input.checked);
  remember(nameOf(form), filled.map((input) => [input.name, input.value]));
}

export function restoreDrafts(root) {
  for (const form of root.querySelectorAll("form[data-draft]")) {
    const draft = [...(recall(nameOf(form)) ?? [])];
    if (inFlight.has(nameOf(form)) || !draft.some(([, value]) => value)) continue;
    form.querySelector("details")?.setAttribute("open", "");
    for (const input of inputsOf(form)) {
      const fits = ([name, value]) => name === input.name && (!isTicked(input) || value === input.value);
      const place = draft.findIndex(fits);
      if (place < 0) continue;
      const [[, value]] = draft.splice(place, 1);
      if (isTicked(input)) input.checked = true;
      else input.value = value;
    }
  }
}

/** Show the prose of any form that has been taken away unsent, and has not come back. */
export function offerUnsent(removed) {
  const shelf = document.getElementById("unsent");
  const isShown = (name) => document.querySelector(`form[data-draft="${CSS.escape(name)}"]`);
  for (const card of [...shelf.children]) if (isShown(card.dataset.of)) card.remove();
  for (const form of removed.flatMap((part) => [...part.querySelectorAll("form[data-draft]")])) {
    const prose = [...form.querySelectorAll("textarea")].map((area) => area.value).join("\n").trim();
    const wasSent = inFlight.has(nameOf(form)) || !recall(nameOf(form));
    if (prose && !wasSent && !isShown(form.dataset.draft)) shelf.append(unsentCard(form, prose));
  }
}

function unsentCard(form, prose) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const card = make("div", { className: "notice" });
  const discard = make("button", { textContent: "Discard it" });
  discard.addEventListener("click", () => (remember(nameOf(form), undefined), card.remove()));
  card.dataset.of = form.dataset.draft;
  card.append(
    make("p", { textContent: "The question closed while you were writing. Your draft is kept:" }),
    make("blockquote", { textContent: prose, dir: "auto" }),
    discard,
  );
  return card;
}

// Sending forms without leaving the page, and showing panels in a dialog.

import { markBoards } from "./board.js";
import { restoreDrafts, saveDraft, sendDraft } from "./drafts.js";

const dialog = document.getElementById("dialog");
const tickedAt = new WeakMap();
const UNREACHABLE = "The table cannot be reached. Nothing you wrote is lost: try again in a moment.";

/** `sent(form)` is called when the table has accepted one. */
export function takeOverForms(sent) {
  document.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    if (form.ariaBusy === "true") return;
    const body = inputsOf(form, event.submitter);
    form.ariaBusy = "true";
    for (const old of document.querySelectorAll(".refusal")) old.remove();
    const refusal = await sendDraft(form, () => post(body));
    if (refusal) {
      form.ariaBusy = "false";
      return complain(form.isConnected ? form : document.getElementById("tools"), refusal);
    }
    // An answered prompt stays busy until the update takes it away.
    if (!form.dataset.prompt) renew(form);
    if (dialog.contains(form)) dialog.close();
    sent(form);
  });
}

/** Options are sent in the order in which they were ticked, which some games care about. */
function inputsOf(form, submitter) {
  const inputs = new URLSearchParams(new FormData(form, submitter));
  const boxes = [...form.querySelectorAll("[type=checkbox]:checked")];
  boxes.sort((a, b) => (tickedAt.get(a) ?? 0) - (tickedAt.get(b) ?? 0));
  for (const { name } of boxes) inputs.delete(name);
  for (const { name, value } of boxes) inputs.append(name, value);
  return inputs;
}

async function post(body) {
  try {
    const response = await fetch(document.body.dataset.here, { method: "POST", body });
    return (await response.json()).error;
  } catch {
    return { code: "unreachable", message: UNREACHABLE };
  }
}

function renew(form) {
  form.ariaBusy = "false";
  form.reset();
  if (form.elements.once) form.elements.once.value = crypto.getRandomValues(new Uint32Array(4)).join("");
}

function complain(place, { code, message, field }) {
  const alert = Object.assign(document.createElement("p"), { className: "refusal", role: "alert" });
  alert.dataset.code = code;
  const buttons = place.querySelector(".buttons");
  if (buttons) buttons.before(alert);
  else place.append(alert);
  alert.textContent = message;
  alert.scrollIntoView({ block: "nearest" });
  const inputs = [...place.querySelectorAll("[name]:not([type=hidden])")];
  inputs.find(({ name }) => name.replace("[]", "") === `field.${field}`)?.focus();
}

async function openPanel(link) {
  try {
    const response = await fetch(link.href);
    if (!response.ok) return complain(document.getElementById("tools"), (await response.json()).error);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    dialog.replaceChildren(page.getElementById("panel"));
  } catch {
    return complain(document.getElementById("tools"), { code: "unreachable", message: UNREACHABLE });
  }
  restoreDrafts(dialog);
  markBoards(dialog);
  dialog.close(); // One panel can lead to another, and opening is what moves the focus.
  dialog.showModal();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[data-panel]");
  const idea = target.closest("[data-fills]");
  if (!target.closest(".menu summary")) document.querySelector(".menu").open = false;
  if (link || target.closest("dialog .close")) event.preventDefault();
  if (link) openPanel(link);
  else if (target.closest("dialog .close")) dialog.close();
  else if (idea) {
    const input = document.getElementById(idea.dataset.fills);
    input.value = idea.textContent;
    input.focus();
    saveDraft(input.form);
  }
});

document.addEventListener("input", ({ target, timeStamp }) => {
  tickedAt.set(target, timeStamp);
  saveDraft(target.form);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".menu").open = false;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    const { form } = event.target;
    form?.requestSubmit(form.querySelector("button:not([type=button])"));
  }
});

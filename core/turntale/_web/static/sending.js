// Sending forms without leaving the page.
//
// A send is accepted, or refused, or gets no reply. In the last case nothing is assumed and nothing
// is sent again unasked: the page asks for a receipt, and again with each update, since a send can
// arrive late. What was posted is kept in the draft meanwhile, so that a reload or another tab can
// ask too.

import { showPassing } from "./alerts.js";
import { all, make } from "./dom.js";
import { allDrafts, draftOf, formOf, lookAgain, madeFrom, newOnce, saveDraft, setDraft, takeOut } from "./drafts.js";
import { ask } from "./network.js";

const SLOW_MS = 600;
const REPEAT_MS = 700;
const RECEIPT_MS = 2000;
const UPLOAD_MS = 300_000;
const LATEST_MS = 60_000; // A send that has no draft is not asked after for ever.
const UNREACHABLE = "The table cannot be reached. Nothing you wrote is lost, and the page will find out whether it arrived.";
const NOT_PAUSED = "The pause has not reached the table. Tell the others some other way, and send it again.";
const NOT_ARRIVED = "That has not reached the table. Nothing you wrote is lost: send it again.";
const SKIP_DROPS = "Skipping would drop what you have chosen. Send that, or tap Skip again.";

const page = document.body.dataset;
const tickedAt = new WeakMap();
const sends = new Set(); // Each has the `id` of its draft, its `body`, and its `form` if it has one.
const listeners = [];
let receiptTimer, lastKey;

const isBusy = (form) => form.getAttribute("aria-busy") === "true";
const sendOf = (id) => [...sends].find((send) => id && send.id === id);
const textsOf = ({ body }) => {
  const inputs = new URLSearchParams(body);
  return ["text", "voice", ...(inputs.get("written") ?? "").split(" ")].flatMap((name) => inputs.getAll(name));
};

/** Say whether a draft is being sent, with nothing typed into it since. */
export function isOnItsWay(id) {
  const send = sendOf(id);
  return Boolean(send?.awaited) && draftOf(id).boxes.every(({ text }) => textsOf(send).includes(text));
}

/** `then(form)` is called when the table has accepted one. */
export const whenAccepted = (then) => listeners.push(then);

export function takeOverForms() {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method === "get") return;
    event.preventDefault();
    // A key that is pressed twice finds the next Undo under it. Pause is never refused.
    const key = event.submitter?.id;
    const isRepeat = key && lastKey?.key === key && event.timeStamp - lastKey.at < REPEAT_MS;
    lastKey = { key, at: event.timeStamp };
    if (form.matches(".steps")) form.elements.once.value = newOnce(); // Each tap is a step of its own.
    if (wouldDropChoice(form, event.submitter)) complain(form, { code: "skip_drops", message: SKIP_DROPS });
    else if (form.matches(".pause, .steps") || !(isBusy(form) || isRepeat)) submit(form, event.submitter);
  });
}

function wouldDropChoice(form, submitter) {
  const isSkip = submitter?.name === "skip" && !submitter.value;
  return isSkip && draftOf(form.dataset.draft)?.picks?.some(([, value]) => value) && !form.querySelector("[data-code=skip_drops]");
}

/** If an earlier send of this draft may have arrived, find out first, so as to send only the rest. */
async function submit(form, submitter) {
  const earlier = draftOf(form.dataset.draft)?.sent;
  if (earlier && earlier !== bodyOf(form, submitter) && !form.dataset.prompt) {
    form.setAttribute("aria-busy", "true");
    const reply = await ask(`${page.here}/receipt`, new URLSearchParams(earlier));
    form.setAttribute("aria-busy", "false");
    if (!reply?.ok) return complain(form, { code: "not_arrived", message: NOT_ARRIVED });
    if (reply.arrived) arrived(sendOf(form.dataset.draft) ?? { id: form.dataset.draft, body: earlier }, textsOf({ body: earlier }));
    if (reply.arrived && !(form.isConnected && draftOf(form.dataset.draft))) return;
  }
  post(form, bodyOf(form, submitter));
}

function bodyOf(form, submitter) {
  const inputs = new URLSearchParams(new FormData(form));
  inputs.set("after", madeFrom(form));
  for (const { name } of all("[type=file]", form)) inputs.delete(name);
  if (submitter?.name) inputs.append(submitter.name, submitter.value);
  // Options are sent in the order in which they were ticked, which some games care about.
  const boxes = all("[type=checkbox]:checked", form);
  boxes.sort((a, b) => (tickedAt.get(a) ?? 0) - (tickedAt.get(b) ?? 0));
  for (const { name } of boxes) inputs.delete(name);
  for (const { name, value } of boxes) inputs.append(name, value);
  // A skip sends no words, so they stay in the draft.
  if (inputs.get("skip") === "") for (const name of inputs.get("written")?.split(" ") ?? []) inputs.delete(name);
  return String(inputs);
}

async function post(form, body) {
  const send = { id: form.dataset.draft, form, body, awaited: true };
  for (const old of sends) if ((old.form === form && !form.matches(".steps")) || old === sendOf(send.id)) sends.delete(old);
  sends.add(send);
  saveDraft(form, { sent: body });
  form.setAttribute("aria-busy", "true");
  for (const old of all(".refusal")) old.remove();
  send.note = make("p", { class: "sending", role: "status" }, "Sending…");
  const slow = setTimeout(() => sends.has(send) && beside(form, send.note), SLOW_MS);
  const reply = await postWithPictures(form, new URLSearchParams(body));
  clearTimeout(slow);
  send.note.remove();
  send.awaited = false;
  if (!sends.has(send)) return; // A receipt was quicker.
  if (reply?.ok) return arrived(send, textsOf(send));
  if (reply?.error) return failed(send, reply.error);
  form.setAttribute("aria-busy", "false");
  send.note = complain(form, { code: "unreachable", message: form.matches(".pause") ? NOT_PAUSED : UNREACHABLE });
  if (draftOf(send.id)) setDraft(send.id, draftOf(send.id));
  askForReceipts();
}

/** A picture is no part of a draft. It stays in its input until the table has it. */
function postWithPictures(form, inputs) {
  const chosen = inputs.has("skip") ? [] : all("[type=file]", form).filter(({ files }) => files.length);
  if (!chosen.length) return ask(page.here, inputs);
  const whole = new FormData();
  for (const [name, value] of inputs) whole.append(name, value);
  for (const { name, files: [file], dataset: { most } } of chosen) {
    if (file.size > most) return { error: { code: "too_long", message: `A picture is at most ${most / 2 ** 20} MiB.` } };
    whole.append(name, file);
  }
  return ask(page.here, whole, UPLOAD_MS);
}

function arrived(send, texts) {
  sends.delete(send);
  send.note?.remove();
  if (send.id && draftOf(send.id)?.sent === send.body) takeOut(send.id, texts);
  if (!send.form) return;
  // An answered prompt stays busy until the update takes it away.
  send.form.setAttribute("aria-busy", Boolean(send.form.dataset.prompt));
  if (send.form.matches(".taps")) send.form.elements.once.value = newOnce();
  for (const then of listeners) then(send.form);
}

function failed(send, error) {
  sends.delete(send);
  send.note?.remove();
  const form = send.form?.isConnected ? send.form : formOf(send.id);
  form?.setAttribute("aria-busy", "false");
  if (draftOf(send.id)) setDraft(send.id, { ...draftOf(send.id), sent: undefined });
  if (error.code === "log_moved" && form) lookAgain(form);
  // A closed question's form is about to go, and would take the refusal with it.
  complain(error.code === "stale_prompt" ? undefined : form, error);
  form?.dispatchEvent(new Event("refused", { bubbles: true }));
}

/** Find out what became of each send that has had no reply, in this tab or before it was opened. */
export function askForReceipts() {
  for (const [id, { sent }] of allDrafts()) if (sent && !sendOf(id)) sends.add({ id, body: sent, isAdopted: true });
  clearTimeout(receiptTimer);
  for (const send of sends) askForReceipt(send);
}

async function askForReceipt(send) {
  const wasAwaited = send.awaited;
  const reply = await ask(`${page.here}/receipt`, new URLSearchParams(send.body));
  if (!sends.has(send)) return;
  if (reply?.arrived && !(send.awaited && !send.id)) return arrived(send, textsThatArrived(send, reply));
  if (wasAwaited) return;
  if (!reply || reply.status === 429 || reply.status >= 500) {
    clearTimeout(receiptTimer);
    receiptTimer = setTimeout(askForReceipts, RECEIPT_MS);
  } else if (send.isAdopted) sends.delete(send); // Another tab may still be sending it.
  else if (reply.error) failed(send, reply.error);
  else if (send.note.dataset.code !== "not_arrived") {
    if (!send.id) setTimeout(() => sends.delete(send), LATEST_MS);
    send.note.remove();
    send.note = complain(send.form, { code: "not_arrived", message: send.form.matches(".pause") ? NOT_PAUSED : NOT_ARRIVED });
  }
}

/** The seat may have answered a prompt on another device, and in other words. */
function textsThatArrived(send, { texts }) {
  return texts && !texts.includes(null) ? texts : textsOf(send);
}

/** End the drafts whose words reached the table from another device, even if they were struck. */
export async function dropAnsweredElsewhere(id) {
  const { prompt, sent } = draftOf(id);
  if (!prompt || sent) return;
  const reply = await ask(`${page.here}/receipt`, new URLSearchParams({ do: "answer", prompt }));
  if (!reply?.texts || formOf(id) || !draftOf(id)) return;
  if (reply.texts.includes(null)) setDraft(id, undefined);
  else takeOut(id, reply.texts);
}

function beside(form, message) {
  const buttons = form?.isConnected && !form.matches(".pause, .taps, .steps, .remark, #tools *, [id^=strike]") && (all(".buttons", form).at(-1) ?? form.lastElementChild);
  if (buttons?.matches?.(".buttons")) buttons.before(message);
  else if (buttons) form.append(message);
  else if (form?.closest("dialog[open]") && !form.matches(".pause")) document.getElementById("panel").append(message);
  else showPassing(message);
}

export function complain(form, { code, message, field }) {
  const alert = make("p", { class: "refusal", role: "alert", "data-code": code, dir: "auto" }, message);
  beside(form, alert);
  // The buttons that follow it come into view too, if there is room.
  if (!alert.matches(".passing")) for (const each of [alert.nextElementSibling, alert]) each?.scrollIntoView({ block: "nearest" });
  const inputs = form ? all("[name]:not([type=hidden])", form) : [];
  inputs.find(({ name }) => name.replace("[]", "") === `field.${field}`)?.focus();
  return alert;
}

/** Take down the refusals that the newest update has made untrue. */
export function dropOutdatedRefusals() {
  const stillTrue = { paused: ".paused", request_waiting: ".consent" };
  for (const refusal of all(".refusal")) {
    const sign = stillTrue[refusal.dataset.code];
    if (sign && !document.querySelector(sign)) refusal.remove();
  }
}

document.addEventListener("input", ({ target, timeStamp }) => {
  tickedAt.set(target, timeStamp);
  target.form?.querySelector("[data-code=not_arrived], [data-code=skip_drops]")?.remove();
});

document.addEventListener("keydown", (event) => {
  const { form } = event.target;
  if (event.key !== "Enter" || event.isComposing || !form) return;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    const narrate = document.querySelector(".invitation") && form.elements.narrate;
    (narrate ?? form.querySelector("button:enabled:not([type=button], [form])"))?.click();
  } else if (event.target.matches(".sift, [name=voice]")) {
    event.preventDefault();
  } else if (event.target.matches("input") && form.querySelector("[data-no-enter]")) {
    // In a long form, Enter goes on to the next field, and from the last to the button.
    event.preventDefault();
    const stops = all("input:not([type=hidden], .sift), textarea, select, button.primary", form);
    const isNext = (stop) => stop.name !== event.target.name || stop.type === "number";
    stops.slice(stops.indexOf(event.target) + 1).find(isNext)?.focus();
  }
});

// Long lists of options: those that the prose mentions come first, and the rest can be searched.

import { all } from "./dom.js";
import { saveDraft } from "./drafts.js";
import { ask } from "./network.js";

const PAUSE_MS = 400;
const MOST_MENTIONS = 4;
const firstOrder = new WeakMap();
const chosenByProse = new WeakSet();
let timer;

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();
const inputOf = (label) => label.querySelector("input");

function entriesOf(list) {
  const isKnown = (entries) => entries?.length === list.children.length && entries.every((each) => each.parentElement === list);
  if (!isKnown(firstOrder.get(list))) firstOrder.set(list, [...list.children]);
  return firstOrder.get(list);
}

export function tagForms(root) {
  for (const form of all("form", root)) if (all("textarea", form).some((box) => box.value)) tag(form);
}

async function tag(form) {
  const text = all("textarea", form).map((box) => box.value).join(" ");
  for (const list of all(".options[role]", form)) {
    const labels = entriesOf(list).filter((entry) => entry.matches("[data-group]"));
    const body = new URLSearchParams([["text", text], ...labels.map((label) => ["label", label.querySelector("span").textContent])]);
    const reply = await ask(`${document.body.dataset.here}/mentions`, body);
    // A list stays as it is under the hand of someone who has begun to choose from it.
    if (!reply?.ranked || list.dataset.touched || form.getAttribute("aria-busy") === "true") continue;
    const first = reply.ranked.slice(0, MOST_MENTIONS).map((place) => labels[place]);
    for (const label of labels) label.classList.toggle("mentioned", first.includes(label));
    list.append(...new Set([...first, ...entriesOf(list)]));
    list.scrollTop = 0;
    if ("byMention" in list.dataset) choose(labels, reply.named.map((place) => labels[place]));
  }
}

function choose(labels, named) {
  const inputs = labels.map(inputOf);
  if (inputs.some((input) => input.checked && !chosenByProse.has(input))) return;
  const wanted = inputs[0].type === "radio" && named.length > 1 ? [] : named.map(inputOf);
  for (const input of inputs) input.checked = wanted.includes(input);
  for (const input of wanted) chosenByProse.add(input);
  saveDraft(inputs[0].form);
}

function sift(box) {
  const list = box.nextElementSibling;
  const words = plain(box.value).split(/\s+/).filter(Boolean);
  for (const entry of list.children) {
    const text = plain(`${entry.textContent} ${entry.dataset.group}`);
    const isOption = entry.matches("label");
    entry.hidden = words.length > 0 && !(isOption && (inputOf(entry).checked || words.every((word) => text.includes(word))));
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".sift")) sift(target);
  else if (target.closest(".options")) target.closest(".options").dataset.touched = "true";
  else if (target.matches("form textarea")) {
    clearTimeout(timer);
    timer = setTimeout(tag, PAUSE_MS, target.form);
  }
});

document.addEventListener("pointerdown", ({ target }) => target.closest(".options")?.setAttribute("data-touched", "true"));

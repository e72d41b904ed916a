// Bringing a piece of the page up to date in place. Only what the server has changed is touched,
// so the focus, a half-typed number, an open list and whatever a script has added all stay.

import { all } from "./dom.js";

const served = new WeakMap(); // Each element that came from the server, and a copy of it as it came.
const LEFT_ALONE = "[name=once], [name=after], noscript"; // A form keeps saying what it was made from.

/** Note an element as the server sent it, before any script changes it. */
export function adopt(element) {
  const copy = element.cloneNode(true);
  const copies = [copy, ...all("*", copy)];
  [element, ...all("*", element)].forEach((each, place) => served.set(each, copies[place]));
  return element;
}

/** Keep an element on the page, though the server will not send it again. */
export const keep = (element) => served.delete(element);

export function morph(element, fresh) {
  const was = served.get(element);
  if (was.isEqualNode(fresh) || element.matches(LEFT_ALONE)) return;
  served.set(element, fresh);
  const isUntouched = element.matches("textarea, input") && element.value === element.defaultValue;
  const { checked, value } = element;
  for (const name of new Set([...was.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (!fresh.hasAttribute(name)) element.removeAttribute(name);
    else if (fresh.getAttribute(name) !== was.getAttribute(name)) element.setAttribute(name, fresh.getAttribute(name));
  }
  morphChildren(element, fresh);
  if (checked !== undefined) element.checked = checked; // Only the player makes a choice.
  if (isUntouched && element.type !== "hidden" && value !== element.defaultValue) startAfresh(element, fresh);
}

/** A box that nobody has typed in shows the newest text, and so its form is now made from that. */
function startAfresh(box, fresh) {
  box.value = box.defaultValue;
  if (box.form?.elements.after) box.form.elements.after.value = fresh.form.elements.after.value;
}

function morphChildren(element, fresh) {
  const isServed = (node) => !(node instanceof Element) || served.has(node);
  const old = [...element.childNodes].filter(isServed);
  const byKey = new Map();
  for (const node of old) {
    const key = keyOf(served.get(node) ?? node);
    (byKey.get(key) ?? byKey.set(key, []).get(key)).push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    if (!(node instanceof Element)) return node.cloneNode();
    const twin = byKey.get(keyOf(node))?.shift();
    if (twin) morph(twin, node);
    return twin ?? adopt(node.cloneNode(true));
  });
  const staying = new Set(wanted);
  for (const node of old) if (!staying.has(node)) element.removeChild(node); // An input called `remove` hides that method.
  let next = element.firstChild;
  for (const node of wanted) {
    while (next && !isServed(next)) next = next.nextSibling;
    if (node === next) next = next.nextSibling;
    else element.insertBefore(node, next);
  }
}

/** Elements with the same key are the same thing. A control is known by what it sends. */
function keyOf(node) {
  if (!(node instanceof Element)) return "";
  const sends = (input) => input.name + (input.matches("button, [type=radio], [type=checkbox]") ? input.value : "");
  const about = node.matches("form") ? all("[type=hidden]:not([name=once], [name=after]), button", node).map(({ value }) => value)
    : node.matches("[name]") ? sends(node)
    : node.matches("label") ? all("[name]", node).map(sends)
    : node.matches(".field") ? node.querySelector("[name]")?.name
    : node.id || node.classList[0];
  return `${node.nodeName} ${node.dataset.draft ?? about}`;
}

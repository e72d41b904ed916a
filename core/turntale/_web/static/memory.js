// What this browser remembers of this seat: drafts, and how far its player has read.

const prefix = `${document.body.dataset.memory}.`;
const fallback = new Map(); // Holds only what the browser has refused to store.

export function recall(name) {
  if (fallback.has(name)) return fallback.get(name);
  try {
    return JSON.parse(localStorage.getItem(prefix + name)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(name, value) {
  fallback.delete(name);
  try {
    if (value === undefined) localStorage.removeItem(prefix + name);
    else localStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    if (value !== undefined) fallback.set(name, value);
  }
}

/** List the names that begin with `start`, without it. */
export function namesUnder(start) {
  const names = [...fallback.keys()].map((name) => prefix + name);
  try {
    names.push(...Object.keys(localStorage));
  } catch {
    // The fallback has them all.
  }
  const ours = [...new Set(names)].filter((name) => name.startsWith(prefix + start));
  return ours.map((name) => name.slice((prefix + start).length)).sort();
}

/** Call `changed` with each name under `start` that another tab changes. */
export function watch(start, changed) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(prefix + start)) changed(key.slice((prefix + start).length));
  });
}

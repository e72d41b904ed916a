// What this browser remembers of this seat: drafts, and how far its player has read.

const prefix = `${document.body.dataset.memory}.`;
const fallback = new Map(); // For a browser that refuses storage.

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(prefix + name)) ?? fallback.get(name);
  } catch {
    return fallback.get(name);
  }
}

export function remember(name, value) {
  fallback.set(name, value);
  try {
    if (value === undefined) localStorage.removeItem(prefix + name);
    else localStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // The fallback has it.
  }
}

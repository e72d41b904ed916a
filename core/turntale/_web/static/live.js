// Keeping up with the table. A visible tab holds a stream. A hidden one asks now and then instead,
// since a browser allows only six connections to a server across all its tabs.

import { ask } from "./network.js";

const HIDDEN_POLL_MS = 20_000;
const SILENCE_MS = 40_000; // The server sends a heartbeat every 15 seconds.
const LONGEST_RETRY_MS = 5_000;
const FOR_GOOD = [404, 410];

const page = document.body.dataset;
const report = (text) => (document.getElementById("connection").textContent = text);

/**
 * Pass each update to `apply`, and call `shut` if the link stops working.
 * Returns a function that makes sure of having the newest.
 */
export function follow(apply, shut) {
  let stream, timer;
  let failures = 0;
  let attempt = 0;
  let edition = page.edition ?? "";

  function take(update) {
    edition = update.edition;
    apply(update);
  }

  function later(delay, action = connect) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function hangUp() {
    clearTimeout(timer);
    stream?.close();
    stream = null;
    return ++attempt;
  }

  function connect() {
    if (document.hidden) return poll();
    hangUp();
    stream = new EventSource(`${page.here}/live?have=${edition}`);
    stream.onerror = () => (failures++, poll());
    stream.addEventListener("heartbeat", () => later(SILENCE_MS));
    stream.onmessage = ({ data }) => {
      failures = 0;
      report("");
      later(SILENCE_MS);
      take(JSON.parse(data));
    };
    later(SILENCE_MS);
  }

  // A stream cannot say why it failed. This can, and it keeps the page current meanwhile.
  async function poll() {
    const mine = hangUp();
    const reply = await askForScene();
    if (mine !== attempt) return;
    if (reply.update) take(reply.update);
    report(reply.trouble ?? (failures > 2 ? "Too many screens are live, so this one lags a little." : ""));
    if (reply.final) return shut();
    later(document.hidden ? HIDDEN_POLL_MS : Math.min(250 * 2 ** failures, LONGEST_RETRY_MS));
  }

  async function askForScene() {
    const reply = await ask(`${page.here}/scene?have=${edition}`);
    if (reply?.regions) return { update: reply };
    if (reply?.error) return { trouble: reply.error.message, final: FOR_GOOD.includes(reply.status) };
    return { trouble: "The table cannot be reached. Trying again…" };
  }

  document.addEventListener("visibilitychange", connect);
  document.addEventListener("resume", connect); // A frozen page's stream may have died unnoticed.
  addEventListener("online", connect);
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
  return () => stream?.readyState === EventSource.OPEN || poll();
}

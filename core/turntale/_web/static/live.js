// Keeping up with the table. A visible window holds a stream. If a proxy or a tunnel holds that
// back, it polls instead, and the server keeps each poll until there is news. A hidden tab, and a
// window that has no connection to spare, only ask now and then.

import { ask } from "./network.js";
import { isCrowded, whenCrowded } from "./windows.js";

const HIDDEN_POLL_MS = 20_000;
const CROWDED_POLL_MS = 1000;
const FIRST_EVENT_MS = 2000; // A stream begins with an update, even if nothing has changed.
const SILENCE_MS = 25_000; // The server sends a heartbeat, or ends a poll, every 15 seconds.
const LEAST_REST_MS = 100;
const LONGEST_RETRY_MS = 5_000;
const FOR_GOOD = [404, 410];

const page = document.body.dataset;
const report = (text) => (document.getElementById("connection").textContent = text);

/**
 * Pass each update to `apply`, and call `shut` if the link stops working.
 * Returns a function that makes sure of having the newest.
 */
export function follow(apply, shut) {
  let stream, waiting, timer;
  let isHeldBack = false;
  let isHearing = false;
  let failures = 0;
  let attempt = 0;
  let edition = page.edition ?? "";

  function take(update) {
    edition = update.edition;
    apply(update);
  }

  function hear(update) {
    failures = 0;
    report("");
    take(update);
  }

  function later(delay, action = connect) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function hangUp() {
    clearTimeout(timer);
    stream?.close();
    waiting?.abort();
    isHearing = false;
    return ++attempt;
  }

  function connect() {
    if (document.hidden || isCrowded()) return poll();
    if (isHeldBack) return longPoll();
    hangUp();
    stream = new EventSource(`${page.here}/live?have=${edition}`);
    stream.onerror = fail;
    stream.addEventListener("heartbeat", () => later(SILENCE_MS));
    stream.onmessage = ({ data }) => {
      isHearing = true;
      later(SILENCE_MS);
      hear(JSON.parse(data));
    };
    later(FIRST_EVENT_MS, () => ((isHeldBack = true), connect()));
  }

  async function longPoll() {
    const mine = hangUp();
    [waiting, isHearing] = [new AbortController(), true];
    const reply = await ask(`${page.here}/scene?have=${edition}&wait`, undefined, SILENCE_MS, waiting);
    if (mine !== attempt) return;
    if (!reply?.regions) return fail();
    later(LEAST_REST_MS);
    hear(reply);
  }

  function fail() {
    failures++;
    poll();
  }

  // A stream cannot say why it failed. This can, and it keeps the page current meanwhile.
  async function poll() {
    const mine = hangUp();
    const reply = await askForScene();
    if (mine !== attempt) return;
    if (reply.update) take(reply.update);
    if (reply.update && failures > 1) isHeldBack = true; // The server is there, and streams fail.
    report(reply.trouble ?? (failures > 3 ? "Too many screens are live, so this one lags a little." : ""));
    if (reply.final) return shut();
    const retryMs = Math.min(250 * 2 ** failures, LONGEST_RETRY_MS);
    later(document.hidden ? HIDDEN_POLL_MS : isCrowded() ? CROWDED_POLL_MS : retryMs);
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
  whenCrowded(connect);
  connect();
  return () => isHearing || poll();
}

// Counting this browser's other live windows on the same server.
//
// A browser allows six connections to a server, and each live window holds one. So only the oldest
// few do, which leaves some free for loading pages and for sending moves.

const MOST_HELD = 4;
const CALL_MS = 2000;

const born = Date.now() + Math.random();
const older = new Map(); // When each was last heard from, by when it was opened.
const channel = window.BroadcastChannel && new BroadcastChannel("turntale.windows");
const call = () => channel?.postMessage({ born, isLive: !document.hidden });

export const isCrowded = () => [...older.values()].filter((at) => Date.now() - at < 3 * CALL_MS).length >= MOST_HELD;

/** `then` is called when this window has to stop holding a connection. */
export function whenCrowded(then) {
  channel?.addEventListener("message", ({ data }) => {
    const wasCrowded = isCrowded();
    if (data.born > born) return data.isNew && call();
    if (data.isLive) older.set(data.born, Date.now());
    else older.delete(data.born);
    if (isCrowded() && !wasCrowded) then();
  });
  channel?.postMessage({ born, isNew: true });
  setInterval(call, CALL_MS);
}

// Asking the server, never for longer than a player would wait.

const PATIENCE_MS = 10_000;

/** Resolve to a reply's status, and its JSON or its `page`; or to nothing if there is no whole one. */
export async function ask(address, body, patienceMs = PATIENCE_MS, controller = new AbortController()) {
  const timer = setTimeout(() => controller.abort(), patienceMs);
  try {
    const response = await fetch(address, { method: body === undefined ? "GET" : "POST", body, signal: controller.signal });
    const isJson = response.headers.get("content-type")?.includes("json");
    if (!isJson && !response.ok) return undefined; // It is a proxy's, and says nothing of the table.
    if (isJson) return { status: response.status, ...(await response.json()) };
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return { status: response.status, page, movedTo: response.redirected && response.url };
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

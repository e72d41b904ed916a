// Asking the server, never for longer than a player would wait.

const PATIENCE_MS = 10_000;

/** Resolve to the status and the body of a reply, or to nothing if there is no whole one. */
export async function ask(address, body) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), PATIENCE_MS);
  try {
    const response = await fetch(address, { method: body === undefined ? "GET" : "POST", body, signal: controller.signal });
    const isJson = response.headers.get("content-type")?.includes("json");
    if (!isJson && !response.ok) return undefined; // It is a proxy's, and says nothing of the table.
    return { status: response.status, ...(isJson ? await response.json() : { html: await response.text() }) };
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

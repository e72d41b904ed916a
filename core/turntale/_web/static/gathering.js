// The pages of an invitation: who has come, going to the table once it starts, and finding one's
// own link again from the shared one.

const LOOK_MS = 2000;
const list = document.getElementById("gathered");

async function look() {
  try {
    const reply = await fetch(location.href, { headers: { accept: "text/html" } });
    if (reply.redirected) return location.replace(reply.url);
    if ([404, 410].includes(reply.status)) return location.reload();
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("gathered");
    if (fresh && fresh.innerHTML !== list.innerHTML) list.replaceChildren(...fresh.childNodes);
  } catch {
    // The network is away. The next look may find it back.
  }
  setTimeout(look, LOOK_MS);
}

try {
  if (list?.dataset.guestOf) localStorage.setItem(`turntale.guest.${list.dataset.guestOf}`, location.pathname);
  const note = document.querySelector("[data-own-link]");
  const own = note && localStorage.getItem(`turntale.guest.${note.dataset.ownLink}`);
  if (own) [note.querySelector("a").href, note.hidden] = [own, false];
} catch {
  // This browser keeps nothing.
}

if (list) setTimeout(look, LOOK_MS);

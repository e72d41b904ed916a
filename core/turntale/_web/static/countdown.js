// Counting down to time limits, by the server's clock, since this device's may be wrong.

import { all } from "./dom.js";

const ahead = Number(document.body.dataset.now) * 1000 - Date.now();
const padded = (number) => String(number).padStart(2, "0");

function spelt(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 48) return `${Math.floor(hours / 24)} days ${hours % 24} h`;
  return hours ? `${hours} h ${padded(minutes)} min` : `${minutes}:${padded(seconds % 60)}`;
}

export function showCountdowns() {
  for (const each of all("[data-due]")) {
    const seconds = Math.max(Math.ceil(each.dataset.due - (Date.now() + ahead) / 1000), 0);
    const text = seconds ? `${spelt(seconds)} left` : "Time is up";
    if (each.textContent !== text) each.textContent = text;
    each.classList.toggle("soon", seconds <= 10);
  }
}

setInterval(showCountdowns, 250);

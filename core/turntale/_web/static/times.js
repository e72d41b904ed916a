// Times, which the server writes in UTC, as they are where the reader is.

export function showTimes(root = document) {
  for (const each of root.querySelectorAll("time[datetime]")) {
    each.textContent = new Date(each.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}

showTimes();
document.addEventListener("refreshed", () => showTimes());

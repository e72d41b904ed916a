// Times, which the server writes in UTC, as they are where the reader is.

function showTimes() {
  for (const each of document.querySelectorAll("time[datetime]")) {
    each.textContent = new Date(each.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}

showTimes();
document.addEventListener("refreshed", showTimes);

// Times, which the server writes in UTC, as they are where the reader is.

function showTimes() {
  for (const each of document.querySelectorAll("time[datetime]")) {
    const time = "dateOnly" in each.dataset ? {} : { timeStyle: "short" };
    each.textContent = new Date(each.dateTime).toLocaleString(undefined, { dateStyle: "medium", ...time });
  }
}

showTimes();
document.addEventListener("refreshed", showTimes);

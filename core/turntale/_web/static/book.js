// Editing on the story's page. Its forms keep drafts and are sent as the table's are.

import { dropStruck, restoreDrafts, whenDraftsChange } from "./drafts.js";
import { askForReceipts, isOnItsWay, takeOverForms, whenAccepted } from "./sending.js";
import { showUnsent } from "./unsent.js";

// An edit whose passage has gone is kept on a card. Any other draft belongs at the table.
const showCards = () => showUnsent((id) => !id.startsWith("edit.") || isOnItsWay(id));

function reviewDrafts() {
  dropStruck();
  restoreDrafts(document);
  askForReceipts();
  showCards();
}

takeOverForms();
whenAccepted((form) => {
  const page = new URL(location);
  page.searchParams.set("edit", "");
  page.hash = `pen-${form.closest(".editor").dataset.passage}`;
  location.replace(page);
});
whenDraftsChange(showCards);
reviewDrafts();
document.addEventListener("refreshed", reviewDrafts);

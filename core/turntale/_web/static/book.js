// Editing on the story's page. Its forms keep drafts and are sent as the table's are.

import { dropStruck, restoreDrafts } from "./drafts.js";
import { askForReceipts, takeOverForms } from "./sending.js";

function reviewDrafts() {
  dropStruck();
  restoreDrafts(document);
  askForReceipts();
}

takeOverForms((form) => {
  const page = new URL(location);
  page.searchParams.set("edit", "");
  page.hash = `pen-${form.closest(".editor").dataset.passage}`;
  location.replace(page);
});
reviewDrafts();
document.addEventListener("refreshed", reviewDrafts);

// The Copy buttons on the owner's pages.

function showButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = false;
}

showButtons();
document.addEventListener("refreshed", showButtons);
document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches("[data-copy]")) return;
  const link = button.parentElement.querySelector("input");
  link.select();
  // Over plain HTTP there is no clipboard API.
  await (navigator.clipboard?.writeText(link.value) ?? document.execCommand("copy"));
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});

// The Copy buttons on the owner's page of links.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const link = button.parentElement.querySelector("input");
    link.select();
    // Over plain HTTP there is no clipboard API.
    await (navigator.clipboard?.writeText(link.value) ?? document.execCommand("copy"));
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// A file that is dropped anywhere on the owner's page, or chosen there, opens at once.

const form = document.querySelector("form.drop");

function over(event, isOver) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.toggle("over", isOver);
}

if (form) {
  form.elements.file.addEventListener("change", () => form.requestSubmit());
  addEventListener("dragover", (event) => over(event, true));
  addEventListener("dragleave", (event) => over(event, false));
  addEventListener("drop", (event) => {
    over(event, false);
    if (!event.dataTransfer.files.length) return;
    form.elements.file.files = event.dataTransfer.files;
    form.requestSubmit();
  });
}

// Enter submits an edited reading, as it does in the one-line boxes.

document.querySelector("#reading")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

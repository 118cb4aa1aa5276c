// Keys and suggestions. Every page also works without them.

// A key presses, follows or focuses the element whose data-key it is.
document.addEventListener("keydown", (event) => {
  const field = event.target.closest("input, textarea, select");
  const hasModifier = event.ctrlKey || event.metaKey;
  if (field) {
    if (event.key === "Escape") field.blur();
    if (event.key === "Enter" && hasModifier) field.form.requestSubmit();
    return;
  }
  // A key that is held down would judge items that nobody has seen.
  if (hasModifier || event.altKey || event.repeat) return;
  const element = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!element) return;
  event.preventDefault();
  if (element.matches("input, textarea")) element.select();
  if (element.matches("a, button")) element.click();
  else element.focus();
});

// A second press, before the next page has come, would be told that the item is judged already.
let isSaving = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (isSaving) event.preventDefault();
  isSaving = true;
});
addEventListener("pageshow", () => (isSaving = false));

document.addEventListener("input", async ({ target: field }) => {
  if (!field.dataset.suggest) return;
  const typed = field.value;
  field.setCustomValidity("");
  const address = new URL(field.dataset.suggest, location);
  address.searchParams.set("q", typed);
  const response = await fetch(address);
  const { names, fault } = response.ok ? await response.json() : { names: [], fault: "" };
  if (field.value !== typed) return;
  field.list.replaceChildren(...names.map((name) => new Option("", name)));
  field.setCustomValidity(fault);
});

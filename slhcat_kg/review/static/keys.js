// Keys and suggestions. Every page also works without them.

// Each tab undoes its own verdicts. A link may bring another tab's name, and Back must bring ours.
const tab = (sessionStorage.tab ??= crypto.randomUUID().slice(0, 8));
function inThisTab(address) {
  const url = new URL(address, location);
  url.searchParams.set("tab", tab);
  return url;
}
if (new URL(location).searchParams.get("tab") !== tab) {
  history.replaceState(null, "", inThisTab(location));
}
addEventListener("DOMContentLoaded", () => {
  if (document.documentElement.dataset.tab === tab) return;
  document.querySelector(".notice.saved")?.remove();
  for (const field of document.querySelectorAll("input[name=tab]")) field.value = tab;
  for (const link of document.querySelectorAll("a[href]")) {
    link.setAttribute("href", inThisTab(link.getAttribute("href")));
  }
});

// A key that is typed while one page gives way to the next was meant for neither. Nor was the
// rest of its word, so keys are ignored until the typing pauses.
const PAUSE = 500; // milliseconds
let shownAt = Infinity;
let isLeaving = false;
let isSaving = false;
const isTypingOn = () => Date.now() - (sessionStorage.ignoredAt ?? 0) < PAUSE;
function resume() {
  isLeaving = false; // after a download, or a load that was stopped
  delete sessionStorage.ignoredAt;
}
addEventListener("DOMContentLoaded", () => (shownAt = performance.now()));
addEventListener("beforeunload", () => (isLeaving = true));
addEventListener("pointerdown", resume);
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A key presses, follows or focuses the element whose data-key it is.
document.addEventListener("keydown", (event) => {
  const field = event.target.closest("input, textarea, select");
  const hasModifier = event.ctrlKey || event.metaKey;
  if (event.key === "Escape") resume();
  if (field) {
    if (event.key === "Escape") field.blur();
    if (event.key === "Enter" && hasModifier) field.form.requestSubmit();
    return;
  }
  if (hasModifier || event.altKey || (event.key.length > 1 && event.key !== "Enter")) return;
  if (isLeaving || event.timeStamp < shownAt || isTypingOn()) {
    sessionStorage.ignoredAt = Date.now();
    event.preventDefault();
    return;
  }
  // A key that is held down would judge items that nobody has seen.
  const element = !event.repeat && document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!element) return;
  event.preventDefault();
  if (element.matches("input, textarea")) element.select();
  if (element.matches("a")) isLeaving = true;
  if (element.matches("a, button")) element.click();
  else element.focus();
});

// A second click, before the next page has come, would be told that the item is judged already.
document.addEventListener("submit", (event) => {
  const saves = event.target.method === "post";
  if (saves && (isSaving || isLeaving)) event.preventDefault();
  isSaving ||= saves && !event.defaultPrevented;
  isLeaving = true;
});

document.addEventListener("input", async ({ target: field }) => {
  if (!field.dataset.suggest) return;
  const typed = field.value;
  field.setCustomValidity("");
  const address = new URL(field.dataset.suggest, location);
  address.searchParams.set("q", typed);
  const response = await fetch(address);
  const { names, fault } = response.ok ? await response.json() : { names: [], fault: "" };
  if (field.value !== typed) return;
  field.list.replaceChildren(...names.map(([name, other]) => new Option(other, name)));
  field.setCustomValidity(fault);
});
